"""The files that a window has open: one document, or a corpus and the document of it that is on screen."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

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

    def each_document(self) -> Iterator[tuple[int, StoredDocument]]:
        """Every file that can be read, as it is in the window or else on disk."""
        corpus = self.corpus
        if corpus is None:
            yield from enumerate(self.open_documents())
            return
        for file in range(len(corpus)):
            with suppress(InputError):
                yield file, corpus.opened[file] if file in corpus.opened else corpus.read(file)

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
            raise InputError("Open a file or paste some text first.")
        return self.document
