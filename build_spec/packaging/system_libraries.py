"""What a Linux bundle takes from the system, read from its binaries."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from app.qt_check import SYSTEM_LIBRARIES

_C_LIBRARY = re.compile(r"ld-linux|lib(c|m|dl|rt|util|pthread|resolv)\.so")
DEBIAN_PACKAGES = SYSTEM_LIBRARIES | {
    "libgcc_s.so.1": "libgcc-s1",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6",
    "libuuid.so.1": "libuuid1",
    "libXau.so.6": "libxau6",
    "libxcb.so.1": "libxcb1",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}


class Needs(NamedTuple):
    libraries: set[str]  # other than the C library
    glibc: str


def _is_binary(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or path.suffix in (".py", ".pyc"):
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def find_needs(folder: Path) -> Needs:
    files = list(folder.rglob("*"))
    binaries = list(filter(_is_binary, files))
    headers = subprocess.check_output(["objdump", "-p", *binaries], errors="replace") if binaries else ""
    outside = set(re.findall(r"NEEDED\s+(\S+)", headers)) - {path.name for path in files if path.exists()}
    glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)), default=0)
    return Needs({library for library in outside if not _C_LIBRARY.match(library)}, f"2.{glibc}")


def debian_dependencies(needs: Needs) -> list[str]:
    packages = sorted({DEBIAN_PACKAGES[library] for library in needs.libraries})
    return [f"libc6 (>= {needs.glibc})", *packages, "fonts-dejavu-core"]
