"""Gathers the licence of everything in the bundle, one file a component. A missing one stops the build."""

import json
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import resources
from build_spec.packaging.contents import Entry
from parser_core.basics.errors import InputError

LICENCES = resources.FOLDER / "licences"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.IGNORECASE)
# Wheels that come without their licence's text.
_SUPPLIED = {
    "pyside6-essentials": ("Qt and PySide.txt", "LGPL-3.0.txt"),
    "shiboken6": ("Qt and PySide.txt", "LGPL-3.0.txt"),
    "tokenizers": ("Apache-2.0.txt",),
}


def _section(title: str, path: Path) -> str:
    return f"---- {title} ----\n\n{path.read_text('utf-8', 'replace').strip()}\n"


def _linked_components(bill: Path) -> str:
    """A compiled wheel's own list of what is linked into it."""
    lines = []
    for part in json.loads(bill.read_bytes()).get("components", []):
        terms = [it.get("expression") or it["license"].get("id", "") for it in part.get("licenses", [])]
        facts = [f"{part['name']} {part.get('version', '')}", *terms, part.get("author", "")]
        lines.append("; ".join(filter(None, facts)))
    return "---- Components ----\n\n" + "\n".join(lines) + "\n"


def distribution_notice(distribution: metadata.Distribution) -> str:
    files = {str(file): Path(str(file.locate())) for file in distribution.files or []}
    sections = [
        _section(name, path)
        for name, path in files.items()
        if ".dist-info/licenses/" in name or _LICENCE_FILE.match(path.name)
    ]
    supplied = _SUPPLIED.get(distribution.name.lower().replace("_", "-"), ())
    sections += [_section(name, LICENCES / name) for name in supplied]
    if not sections:
        raise InputError(
            f"{distribution.name} has no licence text; supply one in build_spec/packaging/notices.py"
        )
    sections += [_linked_components(path) for name, path in files.items() if name.endswith(".cyclonedx.json")]
    addresses = distribution.metadata.get_all("Project-URL", [])
    return "\n".join([f"{distribution.name} {distribution.version}", *addresses, "", *sections])


def _python_notice() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return _section(f"Python {platform.python_version()}", path)
    raise InputError("this Python has no LICENSE.txt to put in the bundle")


def _debian_notice(library: Path) -> tuple[str, str]:
    command = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    package = subprocess.run(command, capture_output=True, text=True, check=False).stdout.partition(":")[0]
    if not (path := Path("/usr/share/doc", package, "copyright")).is_file():
        raise InputError(
            "no Debian package holds this library's licence; build with the system's Python", library
        )
    return package, _section(package, path)


def write_notices(
    distributions: Iterable[metadata.Distribution], system_libraries: Iterable[Entry], work: Path
) -> list[Entry]:
    # PyInstaller's loader is part of each executable.
    bundled = [*distributions, metadata.distribution("pyinstaller")]
    notices = {each.name: distribution_notice(each) for each in bundled} | {"Python": _python_notice()}
    notices |= dict(
        _debian_notice(Path(source)) for place, source, _ in system_libraries if "libpython" not in place
    )
    work.mkdir(parents=True, exist_ok=True)
    for name, text in notices.items():
        (work / f"{name}.txt").write_text(text, "utf-8")
    return [
        (str(Path("resources", "licences", f"{name}.txt")), str(work / f"{name}.txt"), "DATA")
        for name in notices
    ]
