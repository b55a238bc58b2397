"""Files and folders as one corpus. A file is opened when it is first needed."""

import os
from collections.abc import Iterable
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path
from parser_core.corpus.reading import PathName, files_and_notice
from parser_core.corpus.state.review import Progress
from parser_core.corpus.storage.on_disk import stamp
from parser_core.corpus.storage.stored import StoredDocument


class Corpus:
    def __init__(
        self, paths: PathName | Iterable[PathName], tokenized: bool = False, encoding: str | None = None
    ) -> None:
        self._tokenized, self.encoding = tokenized, encoding
        self.notices: list[str] = []
        found: dict[Path, tuple[Path, str]] = {}
        for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
            files, passed_over = files_and_notice(path, True, tokenized, saved_text=False)
            self.notices += [f"Passed over in {path.resolve().name}: {passed_over}."] if passed_over else []
            for file in files:
                name = file.name if file == path else str(file.relative_to(path))
                found.setdefault(real_path(file), (file, name))
        self.files = [file for file, _ in found.values()]
        self.opened: dict[int, StoredDocument] = {}
        self._names = [name for _, name in found.values()]
        self._progress: dict[int, tuple[object, Progress]] = {}

    def __len__(self) -> int:
        return len(self.files)

    def name(self, index: int) -> str:
        return self._names[index]

    def read(self, index: int) -> StoredDocument:
        """The file as it is on disk. It does not count as opened."""
        return StoredDocument.open(self.files[index], self._tokenized, self.encoding)

    def document(self, index: int) -> StoredDocument:
        if index not in self.opened:
            self.opened[index] = self.read(index)
        return self.opened[index]

    def release(self, index: int) -> None:
        """Close a document, unless it has unsaved edits."""
        document = self.opened.get(index)
        if document is not None and not document.is_modified:
            self.files[index] = document.path or self.files[index]
            self.opened.pop(index).close()

    def progress(self, index: int) -> Progress:
        """No trees are built for this. A file that cannot be read has no sentences; opening it says why."""
        if index in self.opened:
            return self.opened[index].progress()
        now = stamp(self.files[index])
        if index not in self._progress or self._progress[index][0] != now:
            try:
                self._progress[index] = (now, self.read(index).progress())
            except InputError:
                self._progress[index] = (now, Progress())
        return self._progress[index][1]

    @property
    def is_modified(self) -> bool:
        return any(document.is_modified for document in self.opened.values())

    def close(self) -> None:
        while self.opened:
            self.opened.popitem()[1].close()
