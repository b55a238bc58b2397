"""What the results panels look at: the open document, or every file of the open folder."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.commands import moving
from app.commands.editor import Editor
from app.widgets import dialogs
from app.widgets.tables import RowsModel
from parser_core.basics.errors import InputError
from parser_core.basics.spreadsheets import write_csv
from parser_core.corpus.reading import is_treebank
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.worker.results import Result, tree_stamp
from parser_core.worker.survey import TreeSource


class Scope:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._session = editor, editor.session

    @property
    def subject(self) -> object:
        """Results stay valid for as long as this is the same object."""
        return self._session.document if self._session.corpus is None else self._session.corpus

    @property
    def names(self) -> list[str]:
        return [self._session.name_of(file) for file in range(self._session.file_count)]

    @property
    def folder(self) -> Path | None:
        path = self._session.path
        return self._session.folder or (path and path.parent)

    def export(self, parent: QWidget, title: str, name: str, write: Callable[[Path], object]) -> None:
        """Asks where to write a file, by default `name`. It cannot replace one that is being worked on."""

        def checked(path: Path) -> None:
            document, corpus = self._session.require_document(), self._session.corpus
            own = [document.path, document.source_path, *(corpus.files if corpus else ())]
            if path.exists() and any(file and file.exists() and file.samefile(path) for file in own):
                raise InputError("this file is open here: choose another name", path)
            write(path)

        def chosen(path: Path) -> None:
            dialogs.guarded(parent, f"{path.name} could not be written.", lambda: checked(path))

        start = self._editor.settings.usual_folder() / name
        dialogs.choose_path(parent, title, chosen, "save", start, [f"{start.suffix} files (*{start.suffix})"])

    def export_table(self, parent: QWidget, name: str, model: RowsModel) -> None:
        def write(path: Path) -> None:
            write_csv(path, model.table())
            self._editor.tell(f"Exported {path.name}.")

        self.export(parent, "Export CSV", name, write)

    def opened(self, file: int) -> StoredDocument | None:
        return self._session.corpus.opened.get(file) if self._session.corpus else self._session.document

    def sources(self, only_current: bool = False) -> list[TreeSource]:
        """For the survey process: a file's path, or its trees where the window's differ from the file's."""
        self._session.require_document()
        files, current = range(self._session.file_count), self._session.file
        return [self._source(file) if file == current or not only_current else [] for file in files]

    def _source(self, file: int) -> TreeSource:
        session = self._session
        # The survey process does not know an encoding that was named in the window.
        is_named = bool(session.settings.encoding_of(session.folder or session.path))
        document = session.read_file(file) if is_named else self.opened(file)
        if document is None:
            assert session.corpus is not None
            path = session.corpus.files[file]
            return path if is_treebank(path) else []
        if document.path and not (
            is_named or document.is_modified or document.has_unsaved_predictions or document.changed_on_disk()
        ):
            return document.path
        return [sound_text(document, at) for at in range(len(document))]

    def go_to(self, row: Result) -> None:
        """Open a result's sentence with its node selected, or its words if the tree has changed since."""
        session = self._session
        if not moving.show_file(self._editor, row.file, row.sentence):
            return
        tree = session.sentence.tree if session.sentence else None
        exact = tree and tree_stamp(tree) == row.stamp
        session.go_to(session.index, row.address if exact else None, row.span)


def sound_text(document: StoredDocument, index: int) -> str | None:
    return document.bracket_text(index) if document.has_tree(index) else None
