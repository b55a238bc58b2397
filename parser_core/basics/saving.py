"""Atomic writing: a file holds either all of its old bytes or all of its new ones."""

import contextlib
import errno
import glob
import itertools
import os
import re
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from parser_core.basics import disk
from parser_core.basics.errors import InputError
from parser_core.basics.files import reachable, real_path, rename

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EFBIG: "the file would be larger than the system allows",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "there is no permission to write here, or another program holds the file",
    errno.ENOENT: "the folder does not exist",
}


class SaveError(InputError):
    """A file could not be written, and is as it was."""


class FileChangedError(SaveError):
    """Another program has changed the file since it was opened or saved."""


class KeptWarning(UserWarning):
    """What was replaced has been kept under another name."""


def _refusal(cause: str, path: Path) -> SaveError:
    return SaveError(f"cannot save: {cause}; nothing was changed", path)


def check_writable(path: Path) -> None:
    """Renaming would replace a read-only file, and an administrator may write any, so look at the mode."""
    file = reachable(path)
    if file.is_dir():
        raise _refusal("this is a folder", path)
    if file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise _refusal("the file is read-only", path)


def _replace(temporary: Path, target: Path) -> None:
    rename(temporary, target)
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and some disks cannot sync one.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            disk.sync(folder)
        finally:
            os.close(folder)


def _copy_permissions(target: Path, temporary: Path) -> None:
    with contextlib.suppress(OSError):  # A new file, or a disk without permissions.
        old = target.stat()
        if hasattr(os, "chown"):
            with contextlib.suppress(OSError):
                os.chown(temporary, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        os.chmod(temporary, stat.S_IMODE(old.st_mode))


def _temporary_prefix(target: Path) -> str:
    # State that waits has another name at each save, and one search must find what any of them left.
    name = re.sub(r"(?<=\.espalier)-next-\w+$", "", target.name)
    return f".{name[:50]}.espalier-"


def remove_abandoned_writes(path: Path) -> None:
    """Delete the temporary files that killed programs left while writing this file."""
    target = real_path(path)
    prefix = _temporary_prefix(target)
    with contextlib.suppress(OSError, ValueError, OverflowError):
        for left in target.parent.glob(glob.escape(prefix) + "*.tmp"):
            import psutil  # Slow to import, and seldom needed.

            if not psutil.pid_exists(int(left.name.removeprefix(prefix).split("-")[0])):
                left.unlink()


@contextlib.contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error.

    A symbolic link stays a link, and the file keeps its mode. Failure raises SaveError.
    """
    path = Path(path)
    target = real_path(path)
    temporary = target.parent / f"{_temporary_prefix(target)}{os.getpid()}-{secrets.token_hex(4)}.tmp"
    try:
        check_writable(path)
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with open(path, "wb") as device:
                yield device
            return
        with open(temporary, "xb") as file:
            _copy_permissions(target, temporary)
            yield file
            file.flush()
            disk.sync(file.fileno())
        _replace(temporary, target)
    except OSError as error:
        about_another_file = error.filename and Path(error.filename) not in (path, target, temporary)
        if isinstance(error, BrokenPipeError) or about_another_file:
            raise
        raise _refusal(_CAUSES.get(error.errno or 0, error.strerror or str(error)), path) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)


def backup_path(path: Path) -> Path:
    """Where to keep what is about to be replaced. No earlier copy is there."""
    return unused_path(path.with_name(f"{path.name}.bak"))


def unused_path(path: Path) -> Path:
    """`path`, or the same with a number if that is taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(reachable(each)))
