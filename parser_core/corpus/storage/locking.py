"""Locks that the operating system holds for a process, so that none outlives it."""

import contextlib
import hashlib
import os
from pathlib import Path

from parser_core.basics.files import real_path
from parser_core.basics.folders import data_folder


class Lock:
    def __init__(self, lock_file: Path) -> None:
        import filelock  # Slow to import, and the window must open at once.

        self._file = lock_file
        self._lock = filelock.FileLock(lock_file, thread_local=False)

    def acquire(self) -> bool:
        """False if somebody else holds it. Where locks cannot be made at all, nobody does."""
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    def release(self) -> None:
        with contextlib.suppress(OSError):
            self._lock.release(force=True)


def document_lock(path: Path) -> Lock:
    """It lives in the user's own folder, because the treebank's may be read-only or under version control."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(real_path(path)))).hexdigest()[:32]
    return Lock(data_folder() / "locks" / f"{name}.lock")
