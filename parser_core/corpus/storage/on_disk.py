"""Saving a treebank and its state file as a pair, without overwriting what another program wrote."""

import contextlib
import glob
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import reachable, real_path, rename, state_path
from parser_core.basics.saving import (
    FileChangedError,
    SaveError,
    backup_path,
    check_writable,
    remove_abandoned_writes,
    unused_path,
    write_atomically,
)
from parser_core.corpus.sources import read_bytes
from parser_core.corpus.state.file import DamagedStateError, decode_state
from parser_core.upgrades.state import is_pending_for, pending_name


def _pending_path(treebank: Path, digest: str) -> Path:
    """Where new state waits while the treebank is being replaced by the one with this digest."""
    return Path(f"{state_path(treebank)}-next-{digest[:16]}")


def pending_paths(treebank: Path) -> list[Path]:
    """What saves that were cut short have left."""
    final = state_path(treebank)
    patterns = (pending_name(glob.escape(final.name)), glob.escape(final.name) + "-next-" + "[0-9a-f]" * 16)
    return [path for pattern in patterns for path in final.parent.glob(pattern)]


def _read_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        if not os.path.lexists(path):
            return b""
        raise InputError(error.strerror or str(error), path) from error


def read_state_bytes(treebank: Path, digest: str) -> bytes:
    """The state that belongs to the treebank with this digest, also after a save that was cut short."""
    final = state_path(treebank)
    if is_pending_for(waiting := _read_if_there(Path(pending_name(str(final)))), digest):
        return waiting
    return _read_if_there(_pending_path(treebank, digest)) or _read_if_there(final)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass
class Known:
    """Digests of the versions that we read or wrote: two of each if a save may have been cut short."""

    treebanks: list[str] = field(default_factory=list)
    states: list[str] = field(default_factory=list)


def stamp(path: Path) -> list[tuple[int, int] | None]:
    """Changes when the treebank or its state does."""
    stamps: list[tuple[int, int] | None] = []
    for file in (reachable(path), state_path(path)):
        try:
            status = file.stat()
            stamps.append((status.st_mtime_ns, status.st_size))
        except OSError:
            stamps.append(None)
    return stamps


class OnDisk:
    """The pair of files as they are now."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path) if reachable(path).is_file() else None
        self.digest = "" if self.data is None else digest_of(self.data)
        self.state = read_state_bytes(path, self.digest)

    def is_foreign(self, known: Known) -> bool:
        """A file that has gone is not foreign: writing it again loses nothing."""
        foreign_trees = self.data is not None and self.digest not in known.treebanks
        return foreign_trees or (bool(self.state) and digest_of(self.state) not in known.states)

    def refuse_if_foreign(self, known: Known) -> None:
        if self.is_foreign(known):
            cause = "another program has changed the file; save under another name to keep both versions"
            raise FileChangedError(cause, self.path)

    def state_is_damaged(self) -> bool:
        """Raises InputError for a newer Espalier's state, which must not be overwritten."""
        try:
            if self.state:
                decode_state(self.state, state_path(self.path))
        except DamagedStateError:
            return True
        return False

    def back_up(self) -> Path:
        backup = backup_path(self.path)
        write_atomically(backup, self.data or b"")
        if self.state:
            write_atomically(state_path(backup), self.state)
        return backup

    def set_state_aside(self) -> None:
        write_atomically(unused_path(Path(f"{state_path(self.path)}.damaged")), self.state)

    def write(self, data: bytes, digest: str, state: bytes) -> None:
        """The state waits under a name with the treebank's digest until that treebank is in place.
        Whenever this is cut short, reading therefore finds the state that belongs to the trees."""
        final, pending = state_path(self.path), _pending_path(self.path, digest)
        for file in (self.path, final):
            remove_abandoned_writes(file)
        if data != self.data:
            check_writable(self.path)
        if left := pending_paths(self.path):  # Finish a save that was cut short before starting this one.
            if self.state:
                write_atomically(final, self.state)
            for file in left:
                with contextlib.suppress(OSError):
                    file.unlink()
        if data == self.data:
            if state and state != self.state:
                self._write_state(final, state)
            return
        try:
            if state:
                self._write_state(pending, state)
            write_atomically(self.path, data)
        except SaveError:
            with contextlib.suppress(OSError):
                pending.unlink()
            raise
        # If this fails the work is saved all the same, since reading finds the state where it waits.
        with contextlib.suppress(OSError):
            if state:
                rename(pending, real_path(final))

    def _write_state(self, file: Path, state: bytes) -> None:
        final = state_path(self.path)
        check_writable(final)
        try:
            write_atomically(file, state)
        except SaveError as error:
            raise SaveError(error.cause, self.path) from error
        # The state holds people's comments, so it is no more public than the treebank.
        with contextlib.suppress(OSError):
            model = final if file != final and final.exists() else self.path
            file.chmod(model.stat().st_mode & 0o666 | 0o200)
