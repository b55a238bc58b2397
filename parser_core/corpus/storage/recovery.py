"""The recovery journal. It holds a copy of the document as opened and every change since, so it needs
nothing from the user's file, which may have changed or gone by the time of recovery."""

import contextlib
import json
import shutil
import threading
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from parser_core.basics import disk
from parser_core.basics.errors import InputError
from parser_core.basics.folders import recovery_folder
from parser_core.corpus.storage.locking import Lock
from parser_core.upgrades import versions

_RECORDS = "journal.jsonl"
_SYNC_SECONDS = 0.5

Record = dict[str, Any]


def _lock_for(folder: Path) -> Lock:
    return Lock(folder.with_suffix(".lock"))


def _remove(folder: Path, lock: Lock) -> None:
    with contextlib.suppress(OSError):  # First, so that a half-removed journal is never offered.
        (folder / _RECORDS).unlink()
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with contextlib.suppress(OSError):
        folder.with_suffix(".lock").unlink()


def _records(folder: Path) -> Iterator[tuple[Record, int]]:
    """Each whole record with the offset of its end. A kill may have torn the last."""
    offset = 0
    with contextlib.suppress(FileNotFoundError, ValueError), open(folder / _RECORDS, "rb") as file:
        for line in file:
            record = json.loads(line)
            if not line.endswith(b"\n") or not isinstance(record, dict):
                return
            offset += len(line)
            yield record, offset


def _encode(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


class Journal:
    """Nothing is written before the first record. A failure is reported in `problem` and tried again."""

    def __init__(
        self, header: Mapping[str, Any], copies: Mapping[str, bytes], home: Path | None = None
    ) -> None:
        self.problem = ""
        self._folder = (home or recovery_folder()) / uuid.uuid4().hex
        self._copies = dict(copies)
        self._unwritten = [_encode({"version": versions.JOURNAL.number, **header})]
        self._length = 0
        self._lock: Lock | None = None
        self._file: BinaryIO | None = None
        self._sync: threading.Timer | None = None

    @classmethod
    def resume(cls, folder: Path) -> tuple["Journal", list[Record]]:
        """Take over a dead process's journal. What is added to it starts by saying its version again."""
        journal = cls({}, {})
        journal._folder, journal._lock = folder, _lock_for(folder)
        if not journal._lock.acquire():
            raise InputError("another window has already recovered this work")
        records = []
        for record, end in _records(folder):
            records.append(record)
            journal._length = end
        return journal, records

    def _open(self) -> BinaryIO:
        if self._lock is None:
            self._lock = _lock_for(self._folder)
            self._lock.acquire()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, data in self._copies.items():
            (self._folder / name).write_bytes(data)
        self._copies = {}
        file = open(self._folder / _RECORDS, "ab")  # noqa: SIM115
        file.truncate(self._length)
        return file

    def _close_file(self) -> None:
        if self._file is not None:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None

    def append(self, record: Mapping[str, Any]) -> None:
        """Once this returns the record survives a kill, and half a second later a power cut."""
        self._unwritten.append(_encode(record))
        try:
            self._file = self._file or self._open()
            data = b"".join(self._unwritten)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            self._close_file()
            self.problem = f"Edits cannot be kept for recovery ({error.strerror or error}). Save often."
            return
        self._length += len(data)
        self._unwritten, self.problem = [], ""
        if self._sync is None:
            self._sync = threading.Timer(_SYNC_SECONDS, self._sync_to_disk)
            self._sync.daemon = True
            self._sync.start()

    def _sync_to_disk(self) -> None:
        self._sync = None
        with contextlib.suppress(OSError):
            for path in self._folder.iterdir():
                with open(path, "r+b") as file:
                    disk.sync(file.fileno())

    def close(self, keep: bool = False) -> None:
        if sync := self._sync:
            sync.cancel()
        self._close_file()
        if self._lock is not None:
            if keep:
                self._lock.release()
            else:
                _remove(self._folder, self._lock)
        self._lock = None


@dataclass(frozen=True)
class Recoverable:
    """Unsaved work of a process that has ended. `StoredDocument.recover` opens it."""

    folder: Path
    path: Path | None  # None for pasted text
    time: float
    edits: int
    other: Path | None = None  # of an adjudication, the second treebank

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    def discard(self) -> None:
        lock = _lock_for(self.folder)
        if lock.acquire():
            _remove(self.folder, lock)


def _survey(folder: Path, lock: Lock) -> Recoverable | None:
    path, other, edits, typed, comment = None, None, 0, 0, False
    for record, _ in _records(folder):
        if record.get("version", 1) not in range(1, versions.JOURNAL.number + 1):
            return None  # A newer Espalier's, and left for it.
        path, other = record.get("path", path), record.get("other", other)
        edits = 0 if record.get("saved") else edits + bool(record.get("by_user"))
        edits = 0 if record.get("unmodified") else edits
        typed = len(record["typing"]) if "typing" in record else typed
        comment = record["comment"] is not None if "comment" in record else comment
    if edits := edits + typed + comment:
        time = (folder / _RECORDS).stat().st_mtime
        return Recoverable(folder, Path(path) if path else None, time, edits, Path(other) if other else None)
    _remove(folder, lock)
    return None


def recoverable(home: Path | None = None) -> list[Recoverable]:
    """Unsaved work that can be recovered, newest first. Journals with nothing to recover are cleared away."""
    found = []
    with contextlib.suppress(OSError):
        for folder in [entry for entry in (home or recovery_folder()).iterdir() if entry.is_dir()]:
            lock = _lock_for(folder)
            if lock.acquire():
                with contextlib.suppress(OSError):
                    found.append(_survey(folder, lock))
                lock.release()
    return sorted(filter(None, found), key=lambda item: item.time, reverse=True)
