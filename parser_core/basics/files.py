"""Paths and renames that also work on Windows."""

import ntpath
import os
import time
from pathlib import Path

# Windows's limit is 260 characters, and Espalier's own files beside a user's have longer names.
_LONGEST_PLAIN_PATH = 170
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if os.name == "nt" else ()


def extended(path: str) -> str:
    """The spelling of an absolute Windows path to which the limit on length does not apply."""
    path = ntpath.normpath(path)
    if path.startswith(("\\\\?\\", "\\\\.\\")):
        return path
    return f"\\\\?\\UNC{path[1:]}" if path.startswith("\\\\") else f"\\\\?\\{path}"


def reachable(path: str | os.PathLike[str]) -> Path:
    """The path to give to the system. Users are shown the one that they gave."""
    if os.name == "nt" and len(whole := os.path.abspath(path)) > _LONGEST_PLAIN_PATH:
        return Path(extended(whole))
    return Path(path)


def real_path(path: str | os.PathLike[str]) -> Path:
    """With links followed, and with room for longer names beside it."""
    try:
        return reachable(os.path.realpath(path))
    except OSError:  # Windows leaves that to each drive's driver, and Wine cannot do it for a long path.
        return reachable(os.path.abspath(path))


def state_path(treebank: Path) -> Path:
    """Beside the file itself, so that every link to it finds the same state."""
    return Path(f"{real_path(treebank)}.espalier")


def shared_name(path: str) -> str:
    """What a file that people share may say of a path from any system: not its folders, which name the user."""
    return "home" if Path(path) == Path.home() else ntpath.basename(path.rstrip("/\\"))


def is_same_file(path: Path, other: Path | None) -> bool:
    """Also through links, and where the file does not exist yet."""
    try:
        return other is not None and path.samefile(other)
    except OSError:
        return other is not None and real_path(path) == real_path(other)


def rename(source: Path, target: Path) -> None:
    """Over a file that is there. On Windows a virus scanner or an indexer may hold either for a moment."""
    for pause in _PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    os.replace(source, target)
