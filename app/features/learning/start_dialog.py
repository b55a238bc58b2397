"""File > Start a project in another language: a text, perhaps some trees, a folder, and the encoder."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QGridLayout, QLineEdit, QPushButton, QRadioButton

from app.commands import opening, saving
from app.commands.editor import Editor
from app.commands.fetching import EncoderFetcher
from app.commands.installing import with_torch
from app.processes.survey import Survey
from app.session.wording import count_of
from app.widgets import dialogs
from app.widgets.parts import Label, button, column, named, row, sections
from parser_core.basics.errors import InputError, message_of
from parser_core.basics.saving import unused_path
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.encoder import cache
from parser_core.models.format import MULTILINGUAL, SCRATCH
from parser_core.project.file import PROJECT_FILE, Project, write_settings
from parser_core.worker.learning import TakeIn

_INTRODUCTION = (
    "You make the first tree by hand, with labels of your own. "
    "The parser learns from each tree that you accept, and proposes the next."
)
_TREES_HINT = "Finished trees in the same scheme. They are copied into the project, as accepted."


def _path_in(field: QLineEdit) -> Path | None:
    text = field.text().strip()
    return Path(os.path.abspath(os.path.expanduser(text))) if text else None


class StartDialog(dialogs.Dialog):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Start a project in another language", 720, 440)
        self._editor, self._session = editor, editor.session
        self._document: StoredDocument | None = None
        self._open_text: StoredDocument | None = None  # the window's, which is taken as it stands
        self.survey = Survey(self)
        self.text = named("Text", QLineEdit(placeholderText="A file of text to annotate"))
        self.trees = named("Trees that exist already", QLineEdit(placeholderText="Optional"))
        self.folder = named("Project folder", QLineEdit())
        self.encoder_folder = named("The encoder's folder", QLineEdit())
        self.tokenized = QCheckBox("One sentence a &line, with spaces between the words")
        self.preview, self.problem = Label(role="muted").clipped(), Label(role="warning", wrap=True)
        self.usual = QRadioButton()
        self.from_folder = QRadioButton("&From a folder:")
        self.no_encoder = QRadioButton("&None")
        self._must_download = cache.lacks_encoder(MULTILINGUAL) and not cache.local_source()
        buttons, self.start_button = self.confirming("Start")
        self.fill(Label(_INTRODUCTION, wrap=True), self._build_grid(), None, self.problem, buttons)
        self.problem.hide()
        buttons.accepted.connect(partial(self._attempt, self._check))
        self.text.editingFinished.connect(partial(self._attempt, self._read_text))
        self.tokenized.toggled.connect(lambda: self._attempt(self._read_text))
        self.trees.textChanged.connect(self._suggest_folder)
        self.encoder_folder.textChanged.connect(lambda: self.from_folder.setChecked(True))
        self.usual.toggled.connect(self._name_button)
        self.survey.failed.connect(self._fail)
        self.finished.connect(self.survey.stop)
        self.usual.setChecked(True)
        self._take_what_is_open()

    def _build_grid(self) -> QGridLayout:
        self.usual.setText(
            f"&Download {cache.NAME}: {cache.SIZE}"
            if self._must_download
            else "The one that is on this &computer"
        )
        hint = (
            "It gives the parser a head start in about 100 languages. Your text never leaves this computer."
        )
        encoders = column(
            self.usual,
            _indented(Label(hint, "muted", wrap=True)),
            row(
                self.from_folder, self.encoder_folder, self._chooser("Folder…", self.encoder_folder, "folder")
            ),
            self.no_encoder,
            _indented(Label(cache.COST_OF_NONE, "muted", wrap=True)),
            spacing=3,
        )
        trees = row(
            self.trees, self._chooser("File…", self.trees), self._chooser("Folder…", self.trees, "folder")
        )
        contents = {
            "Text": column(
                row(self.text, self._chooser("File…", self.text)), self.preview, self.tokenized, spacing=3
            ),
            "Trees so far": column(trees, Label(_TREES_HINT, "muted", wrap=True), spacing=3),
            "Project folder": row(self.folder, self._chooser("Folder…", self.folder, "folder")),
            "Encoder": encoders,
        }
        return sections(contents, top=8)

    def _chooser(self, name: str, field: QLineEdit, kind: str = "open") -> QPushButton:
        def take(path: Path) -> None:
            field.setText(str(path))
            field.setModified(True)
            field.editingFinished.emit()

        start = self._editor.settings.usual_folder()
        return button(name, lambda: dialogs.choose_path(self, field.accessibleName(), take, kind, start))

    def _attempt(self, command: Callable[[], object]) -> None:
        self.problem.hide()
        try:
            command()
        except (InputError, OSError) as error:
            self._fail(message_of(error))

    def _fail(self, cause: str) -> None:
        self.problem.complain(cause)
        self.setEnabled(True)

    def _name_button(self) -> None:
        self.start_button.setText(
            "Download and start" if self._must_download and self.usual.isChecked() else "Start"
        )

    def _take_what_is_open(self) -> None:
        session, document = self._session, self._session.document
        if document is None or not session.is_foreign:
            return
        if session.vocabulary.trees and document.path and not document.is_modified:
            self.trees.setText(str(session.folder or document.path))
        else:
            self._open_text = document
            self.text.setText(str(session.path or ""))
            self.text.setPlaceholderText("The text that you pasted")
            self.tokenized.setChecked(session.tokenized)
            self._attempt(self._read_text)

    def _read_text(self) -> None:
        session, path, tokenized = self._session, _path_in(self.text), self.tokenized.isChecked()
        self._document = None
        self.preview.clear()
        if (
            self._open_text is not None
            and path == session.path
            and (not path or tokenized == session.tokenized)
        ):
            self._document = self._open_text
        elif path:
            self._document = StoredDocument.open(path, tokenized, session.settings.encoding_of(path))
        if self._document is not None and not len(self._document):
            raise InputError("there are no sentences here", path)
        if self._document:
            self.preview.setText(f"{count_of(len(self._document), 'sentence')}: {self._document.preview(0)}")
            if self._document.notices:
                self.problem.complain(" ".join(self._document.notices))
        self._suggest_folder()

    def _suggest_folder(self) -> None:
        source = _path_in(self.text) or _path_in(self.trees)
        if not self.folder.isModified() and (source or self._document):
            beside = source.parent if source else self._editor.settings.usual_folder()
            self.folder.setText(str(unused_path(beside / f"{source.stem if source else 'new'}-treebank")))

    def _check(self) -> None:
        self._read_text()
        folder, trees, encoder = map(_path_in, (self.folder, self.trees, self.encoder_folder))
        if self._document is None and trees is None:
            raise InputError("Choose a text to annotate, or some trees that you have already.")
        if folder is None:
            raise InputError("Choose a folder for the project.")
        if self.from_folder.isChecked() and not (encoder and (encoder / "config.json").is_file()):
            raise InputError(
                "The encoder's folder must hold its config.json, model.safetensors and tokenizer.json."
            )
        if trees and not trees.exists():
            raise InputError("there is no such file or folder", trees)
        go_on = partial(self._attempt, partial(self._take_in, folder, trees))
        if self._document is not None and self._document is self._open_text:
            go_on()
        else:
            saving.settle_unsaved_work(self._editor, go_on)

    def _take_in(self, folder: Path, trees: Path | None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        finish = partial(self._finish, folder)
        if trees:
            self.setEnabled(False)
            self.survey.run(TakeIn([trees], folder), lambda _: self._attempt(finish))
        else:
            finish()

    def _finish(self, folder: Path) -> None:
        editor, session, document = self._editor, self._session, self._document
        is_inside = document and document.path and document.path.resolve().is_relative_to(folder.resolve())
        if document and not is_inside:
            document.save_as(
                unused_path(folder / Path(document.name).with_suffix(document.suggested_path.suffix))
            )
        elif document and document.is_modified:
            document.save()
        start = SCRATCH if self.no_encoder.isChecked() else MULTILINGUAL
        write_settings(Project(folder / PROJECT_FILE), model=None, start=start)
        if document is not self._open_text or document is None:
            session.open(None)  # Its unsaved work has been settled.
        opening.open_paths(editor, [document.path if document and document.path else folder])
        editor.assistant.lookahead.parse_again()
        source = _path_in(self.encoder_folder) if self.from_folder.isChecked() else None
        if source or (self.usual.isChecked() and self._must_download):
            with_torch(editor, "Learning", partial(editor.part(EncoderFetcher).start, source))
        self.accept()


def _indented(label: Label) -> QBoxLayout:
    return column(label, margins=(22, 0, 0, 4))
