"""The files that a window has open: one document, or a corpus and the document of it that is on screen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.session.wording import NOTHING_OPEN
from parser_core.basics.errors import InputError
from parser_core.corpus.collection import Corpus
from parser_core.corpus.storage.stored import StoredDocument


class OpenFiles(QObject):
    """A file is known by its position in the corpus."""

    typing_dropped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.document: StoredDocument | None = None
        self.corpus: Corpus | None = None  # the folder or files that the document belongs to
        self.folder: Path | None = None  # where the corpus is one folder
        self.tokenized = False

    @property
    def path(self) -> Path | None:
        return None if self.document is None else self.document.path or self.document.source_path

    @property
    def file(self) -> int:
        return self.file_of(self.document)

    @property
    def file_count(self) -> int:
        return len(self.corpus) if self.corpus else 1

    def name_of(self, file: int) -> str:
        return self.corpus.name(file) if self.corpus else self.require_document().name

    def file_of(self, document: StoredDocument | None) -> int:
        opened = self.corpus.opened if self.corpus else {}
        return next((file for file, each in opened.items() if each is document), 0)

    def close(self) -> None:
        """Give up the locks and recovery files of all that is open."""
        for document in self.open_documents():
            document.close()

    def open_file(self, file: int) -> StoredDocument:
        """The document at a place in the corpus. One on its own is file 0."""
        return self.corpus.document(file) if self.corpus else self.require_document()

    def open_documents(self) -> list[StoredDocument]:
        if self.corpus:
            return list(self.corpus.opened.values())
        return [] if self.document is None else [self.document]

    def read_file(self, file: int) -> StoredDocument:
        """As it is in the window or else on disk, for reading only: one that is not open does not stay open."""
        if self.corpus and file not in self.corpus.opened:
            return self.corpus.read(file)
        return self.open_file(file)

    def each_document(self, first: Sequence[int] = ()) -> Iterator[tuple[int, StoredDocument]]:
        """Every file that can be read, from those named `first` on."""
        for file in dict.fromkeys([*first, *range(self.file_count)]):
            with suppress(InputError):
                yield file, self.read_file(file)

    def unsaved(self) -> list[StoredDocument]:
        return [document for document in self.open_documents() if document.is_modified]

    @property
    def has_typing(self) -> bool:
        """Whether any bracket text has been typed and not applied."""
        return any(document.typing for document in self.open_documents())

    def drop_typing(self) -> None:
        for document in self.open_documents():
            document.typing.clear()
        self.typing_dropped.emit()

    def require_document(self) -> StoredDocument:
        if self.document is None:
            raise InputError(NOTHING_OPEN)
        return self.document
