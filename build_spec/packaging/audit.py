"""Checks a built folder for what must be in it and what must not.

python -m build_spec.packaging.audit dist/espalier
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from build_spec.packaging import system_libraries
from build_spec.packaging.contents import is_unwanted_qt
from build_spec.packaging.distributions import foreign_modules, runtime_distributions
from parser_core.basics.errors import InputError
from parser_core.formats.table import BRACKETS
from parser_core.models import format as model_format

MOST_UNPACKED, MOST_PACKED = 929, 329  # MB
REQUIRED = (
    "LICENSE",
    "build_spec/train.py",
    "docs/keys.md",
    "resources/licences/LGPL-3.0.txt",
    "resources/licences/Models and corpora.txt",
    "resources/licences/Python.txt",
    "resources/samples/garden.txt",
    f"resources/models/{model_format.DEFAULT_MODEL}/{model_format.WEIGHTS}",
)
_FORBIDDEN = {
    "NLTK's data": r"(^|/)nltk_data/",
    "a GPU library": r"(^|/)nvidia/|(\b|_|lib)(cuda|cudnn|cublas|cufft|nccl|nvrtc|hip)[^/]*\.(so|dll|dylib)",
    "a GPL library": r"(^|/)lib(readline|gdbm)",
    "tests or headers": r"^torch/(test|include)/|^tests/",
    "a training checkpoint": r"checkpoint\.safetensors$",
}


def megabytes(path: Path) -> float:
    files = [path] if path.is_file() else path.rglob("*")
    return sum(file.lstat().st_size for file in files if not file.is_dir()) / 1e6


def report_package(package: Path) -> None:
    print(f"{package}: {megabytes(package):.0f} MB", flush=True)
    if megabytes(package) > MOST_PACKED:
        raise InputError(f"this is over the limit of {MOST_PACKED} MB", package)


def _content_problems(inside: Path) -> Iterator[str]:
    foreign = set(foreign_modules())
    for path in sorted(inside.rglob("*")):
        place = path.relative_to(inside).as_posix()
        if place in foreign:
            yield f"{place}: a package that Espalier does not use"
        if path.is_dir():
            continue
        yield from (f"{place}: {kind}" for kind, pattern in _FORBIDDEN.items() if re.search(pattern, place))
        if not path.exists():
            yield f"{place}: a link to nothing"
        if is_unwanted_qt(place):
            yield f"{place}: a part of Qt that is unused, or only under the GPL"
        if path.suffix.lower() in BRACKETS.endings and not place.startswith("resources/samples/"):
            yield f"{place}: a treebank file"


def required_files() -> list[str]:
    return [*REQUIRED, *(f"resources/licences/{each.name}.txt" for each in runtime_distributions().values())]


def find_problems(folder: Path) -> list[str]:
    inside = folder / "_internal"
    problems = list(_content_problems(inside))
    problems += [f"{place}: missing" for place in required_files() if not (inside / place).is_file()]
    if sys.platform == "linux":
        undeclared = system_libraries.find_needs(folder).libraries - system_libraries.DEBIAN_PACKAGES.keys()
        problems += [f"{library}: needed, but neither bundled nor declared" for library in sorted(undeclared)]
    if (size := megabytes(folder)) > MOST_UNPACKED:
        problems.append(f"{size:.0f} MB unpacked: over the limit of {MOST_UNPACKED} MB")
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(find_problems(Path(sys.argv[1]))) or 0)
