"""The project file, espalier.toml: a treebank's own labels and rules, kept beside it and fit for git."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically

PROJECT_FILE = "espalier.toml"
FORMAT_VERSION = 2
SCHEMES = ("current", "ptb1995")
NAME_LISTS = ("labels", "tags", "function_tags", "disabled_labels")
_RULE_TABLES: dict[Literal["tgrep", "tregex"], str] = {"tgrep": "rules", "tregex": "tregex_rules"}


class Rule(NamedTuple):
    """Every node that the pattern matches is reported under the rule's name."""

    name: str
    pattern: str
    language: Literal["tgrep", "tregex"] = "tgrep"


@dataclass(frozen=True)
class Project:
    """`path` is where the file is, or where it would be made. With `closed`, its lists are all there is."""

    path: Path
    labels: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    function_tags: tuple[str, ...] = ()
    disabled_labels: tuple[str, ...] = ()
    closed: bool = False
    rules: tuple[Rule, ...] = ()
    encoding: str | None = None  # of the project's treebanks and texts
    scheme: str | None = None


def find_project(treebank: str | os.PathLike[str]) -> Project:
    """The nearest project file in the treebank's folder or above it; without one, an empty project."""
    place = Path(os.path.abspath(treebank))
    home = place if place.is_dir() else place.parent
    for folder in (home, *home.parents):
        if os.path.isfile(folder / PROJECT_FILE):
            return read_project(folder / PROJECT_FILE)
    return Project(home / PROJECT_FILE)


def read_project(path: Path) -> Project:
    import tomlkit

    try:
        data = tomlkit.parse(_read_text(path)).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"this is not valid TOML: {error}", path, getattr(error, "line", None)) from None
    _check_version(data.pop("format_version", FORMAT_VERSION), path)
    encoding, scheme = data.pop("encoding", None), data.pop("scheme", None)
    try:
        if encoding is not None:
            "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(f'{encoding!r} is not an encoding, such as "utf-8" or "latin-1"', path) from None
    if scheme not in (None, *SCHEMES):
        raise InputError("scheme must be " + " or ".join(f'"{name}"' for name in SCHEMES), path)
    lists: dict[str, Any] = {key: data.pop(key, []) for key in NAME_LISTS}
    closed, rules = data.pop("closed", False), list[Rule]()
    for key, names in lists.items():
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError(f'{key} must be a list of names, such as ["A", "B"]', path)
        lists[key] = tuple(names)
    if not isinstance(closed, bool):
        raise InputError("closed must be true or false", path)
    for language, key in _RULE_TABLES.items():
        table = data.pop(key, {})
        if not isinstance(table, dict) or not all(isinstance(pattern, str) for pattern in table.values()):
            raise InputError(f"each line under [{key}] must be \"name\" = 'pattern'", path)
        rules += [Rule(name, pattern, language) for name, pattern in table.items()]
    if data:
        raise InputError(f"{next(iter(data))} is not a setting of a project", path)
    return Project(path, closed=closed, rules=tuple(rules), encoding=encoding, scheme=scheme, **lists)


def _check_version(written: object, path: Path) -> None:
    """1, "1" and 1.0 all say the same."""
    version = str(written).strip().removesuffix(".0")
    if not version.isdecimal():
        raise InputError(f"format_version must be a whole number, such as {FORMAT_VERSION}", path)
    if float(version) > FORMAT_VERSION:
        cause = f"the file has format {version}, from a newer Espalier; this one reads up to {FORMAT_VERSION}"
        raise InputError(cause, path)


def set_names(project: Project, key: str, names: Iterable[str]) -> Project:
    """Write one of NAME_LISTS to the project file. Its comments and its other settings stay."""
    if key not in NAME_LISTS:
        raise KeyError(key)
    document = _editable(project.path)
    document[key] = list(dict.fromkeys(names))
    return _write(project.path, document)


def set_scheme(project: Project, scheme: str) -> Project:
    document = _editable(project.path)
    document["format_version"], document["scheme"] = FORMAT_VERSION, scheme
    return _write(project.path, document)


def add_rule(project: Project, rule: Rule) -> Project:
    document = _editable(project.path)
    if any(rule.name in document.get(key, ()) for key in _RULE_TABLES.values()):
        raise InputError(f"there is already a rule named “{rule.name}”", project.path)
    document.setdefault(_RULE_TABLES[rule.language], {})[rule.name] = rule.pattern
    if rule.language == "tregex":  # Version 1 has none.
        document["format_version"] = FORMAT_VERSION
    return _write(project.path, document)


def _read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except UnicodeDecodeError:
        raise InputError("a project file must be UTF-8 text", path) from None


def _editable(path: Path) -> Any:
    import tomlkit

    if not path.exists():
        return tomlkit.parse(f"format_version = {FORMAT_VERSION}\n")
    read_project(path)  # A damaged or newer file is refused, not overwritten.
    return tomlkit.parse(_read_text(path))


def _write(path: Path, document: Any) -> Project:
    write_atomically(path, document.as_string().encode())
    return read_project(path)
