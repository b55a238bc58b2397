"""The project file, espalier.toml: a treebank's own scheme and rules, kept beside it and fit for git."""

from __future__ import annotations

import contextlib
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from parser_core.basics.errors import InputError, blaming
from parser_core.basics.saving import write_atomically
from parser_core.trees.scheme import FAMILIES, Names, Scheme
from parser_core.trees.scoring_rules import COLLINS, ScoringRules
from parser_core.upgrades import versions

PROJECT_FILE = "espalier.toml"
EDITIONS = ("current", "ptb1995")  # of Penn's scheme; the file and the commands name one as `scheme`
NAME_LISTS = ("labels", "tags", "function_tags")
_RULE_TABLES: dict[Literal["tgrep", "tregex"], str] = {"tgrep": "rules", "tregex": "tregex_rules"}
_SCHEME_SETTINGS = get_type_hints(Scheme)
_SETTINGS = _SCHEME_SETTINGS | {
    **dict.fromkeys(["scheme", "encoding", "model", "start", "check_queries"], str),
    **dict.fromkeys(_RULE_TABLES.values(), Mapping[str, str]),
    "disabled_labels": Names,
    "closed": bool,
}
_CHOICES = {"scheme": EDITIONS, "family": tuple(FAMILIES), "start": ("multilingual", "scratch")}
_SHAPES = {
    str: "text in quotes",
    bool: "true or false",
    Names: 'a list of names, such as ["A", "B"]',
    tuple[Names, ...]: 'a list of lists of names, such as [["A", "B"], ["C", "D"]]',
    Mapping[str, str]: "a table whose lines are \"name\" = 'text'",
    Mapping[str, Names]: 'a table whose lines are "name" = ["A", "B"]',
}


class Rule(NamedTuple):
    """Every node that the pattern matches is reported under the rule's name."""

    name: str
    pattern: str
    language: Literal["tgrep", "tregex"] = "tgrep"


@dataclass(frozen=True)
class Project:
    """`path` is where the file is, or where it would be made."""

    path: Path
    scheme_settings: Mapping[str, Any] = field(default_factory=dict)  # the fields of a Scheme that it has
    closed: bool = False  # whether each of its NAME_LISTS is all there is
    disabled_labels: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    check_queries: Path | None = None  # a folder of CorpusSearch queries, whose hits are findings
    encoding: str | None = None  # of the project's treebanks and texts
    edition: str | None = None
    model: str | None = None  # a model's name, or its folder
    start: str | None = None  # what the window's learning starts from

    @property
    def scoring_rules(self) -> ScoringRules:
        """Only punctuation that the file lists counts, so that figures do not depend on a guess."""
        punctuation = self.scheme_settings.get("punctuation")
        return COLLINS if punctuation is None else replace(COLLINS, deleted=frozenset({"TOP", *punctuation}))


def find_project(treebank: str | os.PathLike[str]) -> Project:
    """The nearest project file in the treebank's folder or above it; without one, an empty project."""
    place = Path(os.path.abspath(treebank))
    home = place if place.is_dir() else place.parent
    for folder in (home, *home.parents):
        if os.path.isfile(path := folder / PROJECT_FILE):
            return _project(_read_text(path), path)
    return Project(home / PROJECT_FILE)


def _project(text: str, path: Path) -> Project:
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(f"this is not valid TOML: {error}", path, int(line[1]) if line else None) from None
    _check_version(data.pop("format_version", versions.PROJECT.number), path)
    for name, value in data.items():
        _check_setting(name, value, path)
    model, queries = data.get("model"), data.get("check_queries")
    return Project(
        path,
        {name: value for name, value in data.items() if name in _SCHEME_SETTINGS},
        data.get("closed", False),
        tuple(data.get("disabled_labels", ())),
        tuple(
            Rule(name, pattern, language)
            for language, key in _RULE_TABLES.items()
            for name, pattern in data.get(key, {}).items()
        ),
        path.parent / queries if queries else None,
        data.get("encoding"),
        data.get("scheme"),
        str(path.parent / model) if model and ("/" in model or (path.parent / model).is_dir()) else model,
        data.get("start"),
    )


def _has_shape(value: object, shape: Any) -> bool:
    if get_origin(shape) is tuple:
        return isinstance(value, list) and all(_has_shape(each, get_args(shape)[0]) for each in value)
    if get_origin(shape) is Mapping:
        return isinstance(value, dict) and all(
            _has_shape(each, get_args(shape)[1]) for each in value.values()
        )
    return isinstance(value, shape)


def _check_setting(name: str, value: Any, path: Path) -> None:
    if name not in _SETTINGS:
        raise InputError(f"{name} is not a setting of a project", path)
    if name in _CHOICES and value not in _CHOICES[name]:
        raise InputError(f"{name} must be " + " or ".join(f'"{each}"' for each in _CHOICES[name]), path)
    if name == "encoding":
        with contextlib.suppress(LookupError, TypeError, ValueError):
            "".encode(value)
            return
        raise InputError(f'{value!r} is not an encoding, such as "utf-8" or "latin-1"', path)
    if not _has_shape(value, _SETTINGS[name]):
        # In TOML, a line below a [table] belongs to it.
        strays = [key for key in value if key in _SETTINGS] if isinstance(value, dict) else []
        advice = f"; move {strays[0]} above the first [table]" if strays else ""
        raise InputError(f"{name} must be {_SHAPES[_SETTINGS[name]]}{advice}", path)


def _check_version(written: object, path: Path) -> None:
    """1, "1" and 1.0 all say the same."""
    version = str(written).strip().removesuffix(".0")
    if not version.isdecimal():
        raise InputError(f"format_version must be a whole number, such as {versions.PROJECT.number}", path)
    versions.PROJECT.refuse_newer(float(version), path)


def write_settings(project: Project, **settings: Any) -> Project:
    """Sets these in the project file, and removes those that are None. Its comments and all else stay."""
    import tomlkit

    path, text = project.path, ""
    if path.exists():
        _project(text := _read_text(path), path)  # A damaged or newer file is refused, not overwritten.
    document = tomlkit.parse(text)
    _update(document, {"format_version": versions.PROJECT.number, **settings})
    project = _project(text := document.as_string(), path)
    write_atomically(path, text.encode())
    return project


def _update(table: Any, settings: Mapping[str, Any]) -> None:
    """A line that does not change is left as it was written."""
    for name, value in settings.items():
        if value is None:
            table.pop(name, None)
        elif isinstance(value, Mapping):
            inner = table.setdefault(name, {})
            _update(inner, {**dict.fromkeys(inner), **value})
        elif table.get(name) != (value := _listed(value)):
            table[name] = value


def _listed(value: Any) -> Any:
    return list(map(_listed, value)) if isinstance(value, tuple | list) else value


def add_name(project: Project, kind: str, name: str) -> Project:
    """`kind` is one of NAME_LISTS."""
    listed = find_project(project.path).scheme_settings.get(kind, ())
    return write_settings(project, **{kind: list(dict.fromkeys([*listed, name]))})


def add_rule(project: Project, rule: Rule) -> Project:
    rules = find_project(project.path).rules
    if any(rule.name == other.name for other in rules):
        raise InputError(f"there is already a rule named “{rule.name}”", project.path)
    table = {each.name: each.pattern for each in (*rules, rule) if each.language == rule.language}
    return write_settings(project, **{_RULE_TABLES[rule.language]: table})


def _read_text(path: Path) -> str:
    try:
        with blaming(path):
            return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("a project file must be UTF-8 text", path) from None
