"""The first page of the Train dialog: the data, what to start from, the time and the name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QRadioButton,
    QSizePolicy,
    QWidget,
)

from app.commands.action_set import menu_text
from app.session.wording import count_of
from app.widgets.dialogs import choose_path, file_filters
from app.widgets.parts import Label, Part, button, column, named, row, sections
from parser_core.basics.errors import InputError
from parser_core.formats.table import BRACKETS
from parser_core.models import library
from parser_core.models.format import ARCHITECTURES, EMBEDDED, HEADS, STARTS
from parser_core.training.job import Job, TrainingSource
from parser_core.training.workspace import can_resume

_ENCODERS = {
    "distilbert/distilroberta-base": "English; accurate",
    "FacebookAI/roberta-base": "English; more accurate, and half as quick",
    "sentence-transformers/all-MiniLM-L6-v2": "English; small and three times as quick",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "About 50 languages; quick",
    "google-bert/bert-base-multilingual-cased": "About 100 languages; slow without a GPU",
    "FacebookAI/xlm-roberta-base": "About 100 languages; accurate, and slow without a GPU",
}
_FILTERS = file_filters("Treebanks", (*BRACKETS.endings, ".txt"))
_USUAL_MINUTES = (5, 5, 60, 15)  # for each start


def _explained(choice: QRadioButton, hint: str, *more: Part) -> QBoxLayout:
    return column(
        choice, column(Label(hint, "muted", wrap=True), *more, spacing=3, margins=(22, 0, 0, 0)), spacing=3
    )


class ChoicesPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accepted: list[str] = []
        self._model: Path | None = None
        self._corpus_name = ""
        self._last_folder: Path | None = None
        self._minutes_are_usual = True
        self.name = named("Name of the new model", QLineEdit())
        contents = {
            "Learn from": self._build_data(),
            "Check on": self._build_dev(),
            "Start from": self._build_start(),
            "Time": self._build_time(),
            "Name": column(self.name),
        }
        self.setLayout(grid := sections(contents))
        grid.setRowStretch(0, 1)
        self._follow_choices()

    def _build_data(self) -> QBoxLayout:
        self.use_accepted = QCheckBox("Accepted sentences")
        self.use_accepted.setEnabled(False)
        self.files = named("Treebank files and folders to learn from", QListWidget())
        self.files.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.add_files = button("Add &files…", self._choose_files)
        self.add_folder = button(
            "Add f&older…", lambda: self._choose("folder", lambda path: self.add([path]))
        )
        self.remove = button("Remove", self._remove_selected)
        self.files.itemSelectionChanged.connect(self._follow_choices)
        return column(
            self.use_accepted, row(self.files, column(self.add_files, self.add_folder, self.remove, None))
        )

    def _build_dev(self) -> QBoxLayout:
        self.hold_out = QRadioButton("A tenth of these sentences, held out")
        self.use_dev = QRadioButton("A &dev set:")
        self.dev = named("Dev set", QLineEdit(placeholderText="A file or folder of other sentences"))
        self.dev.textChanged.connect(lambda text: (self.use_dev if text else self.hold_out).setChecked(True))
        self._group(self.hold_out, self.use_dev)
        file = button("File…", lambda: self._choose("open", lambda path: self.dev.setText(str(path))))
        folder = button("Folder…", lambda: self._choose("folder", lambda path: self.dev.setText(str(path))))
        return column(self.hold_out, row(self.use_dev, self.dev, file, folder), spacing=3)

    def _build_start(self) -> QBoxLayout:
        self.automatic = QRadioButton("&Whatever suits the trees")
        self.adapt = QRadioButton()
        self.pretrained = QRadioButton("A new model from a &pretrained encoder")
        self.scratch = QRadioButton("A new model from &scratch")
        self._starts = self._group(self.automatic, self.adapt, self.pretrained, self.scratch)
        self.encoder = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.encoder.setAccessibleName("Encoder: a hub name or a folder")
        self.encoder.addItems(list(_ENCODERS))
        self.encoder.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._encoder_hint = Label(role="muted", scale=0.9, wrap=True)
        self._encoder_folder = button(
            "Folder…", lambda: self._choose("folder", lambda path: self.encoder.setCurrentText(str(path)))
        )
        self.architecture = named("Architecture", QComboBox())
        for name, architecture in ARCHITECTURES.items():
            if name not in ("gtn", HEADS):
                self.architecture.addItem(f"{architecture.summary} ({name})", name)
        self._starts.idToggled.connect(self._follow_choices)
        self.encoder.currentTextChanged.connect(self._follow_choices)
        field = row(self.encoder, self._encoder_folder, grows=self.encoder)
        other = "Slow, but best with thousands of trees. Give a folder, or a hub name to download."
        return column(
            _explained(
                self.automatic,
                "Tries the English and the multilingual start on them, and says which it took.",
            ),
            self.adapt,
            _explained(self.pretrained, other, field, self._encoder_hint),
            _explained(
                self.scratch,
                "Any language, with no download. Needs thousands of sentences.",
                row(self.architecture, None),
            ),
            spacing=10,
        )

    def _build_time(self) -> QBoxLayout:
        self.minutes = QDoubleSpinBox(decimals=0, minimum=1, maximum=10_000, suffix=" min")
        self.minutes.setAccessibleName("Time budget in minutes")
        self.minutes.valueChanged.connect(self._keep_minutes)
        hint = Label("at most. You can go on annotating, and stop at any time.", "muted")
        return column(row(self.minutes, hint, None))

    def _keep_minutes(self) -> None:
        self._minutes_are_usual = False

    def _group(self, *choices: QRadioButton) -> QButtonGroup:
        group = QButtonGroup(self)
        for number, choice in enumerate(choices):
            group.addButton(choice, number)
        choices[0].setChecked(True)
        return group

    def offer(self, model: Path | None, corpus_name: str) -> None:
        """`model` is the one in use, if it works. One of the user's own is adapted by default."""
        model = None if model and model.parent == EMBEDDED and model.name in STARTS else model
        if model != self._model and (self.adapt.isChecked() or self.automatic.isChecked()):
            (self.adapt if model and model.parent != EMBEDDED else self.automatic).setChecked(True)
        self._model, self._corpus_name = model, corpus_name
        self.adapt.setText("&Adapt the current model" + (f", {menu_text(model.name)}" if model else ""))
        self.adapt.setEnabled(model is not None)
        self._suggest_name()

    def offer_accepted(self, trees: list[str]) -> None:
        if not (trees and self.accepted):  # Otherwise the box stays as the user left it.
            self.use_accepted.setChecked(bool(trees))
        self.accepted = trees
        self.use_accepted.setEnabled(bool(trees))
        where = f" of {menu_text(self._corpus_name)}" if self._corpus_name else ""
        self.use_accepted.setText(
            f"The {count_of(len(trees), 'accepted sentence')}{where}"
            if trees
            else f"Accepted sentences{where}: none yet"
        )

    def add(self, paths: Sequence[Path]) -> None:
        self.files.addItems([str(path) for path in paths if str(path) not in self._paths()])
        self._suggest_name()

    def chosen_accepted(self) -> list[str]:
        return self.accepted if self.use_accepted.isChecked() else []

    def job(self) -> Job:
        """Without the accepted sentences, which have no file yet."""
        if not self._paths() and not self.chosen_accepted():
            raise InputError("Add treebank files to learn from, or accept some sentences first.")
        if self.use_dev.isChecked() and not self.dev.text().strip():
            raise InputError("Choose a dev set, or have a tenth of the sentences held out.")
        encoder = self.encoder.currentText().strip()
        if self.pretrained.isChecked() and not encoder:
            raise InputError("Give the encoder's hub name or folder.")
        output = library.folder_for(self.name.text().strip())
        if output.exists():
            raise InputError(f"You already have a model named “{output.name}”. Choose another name.")
        model = str(self._model) if self._model else None
        job = Job(
            sources=tuple(map(TrainingSource, self._paths())),
            output=str(output),
            dev=(str(Path(self.dev.text().strip()).absolute()),) if self.use_dev.isChecked() else (),
            architecture=self.architecture.currentData() if self.scratch.isChecked() else None,
            start_from=model if self.adapt.isChecked() else None,
            encoder=encoder if self.pretrained.isChecked() else None,
            minutes=self.minutes.value(),
            baseline=None if self.adapt.isChecked() else model,
            count_fixes=True,
        )
        if can_resume(job):
            raise InputError(
                f"Training of “{output.name}” is unfinished. Resume or discard it, or choose another name."
            )
        return job

    def _paths(self) -> list[str]:
        return [self.files.item(at).text() for at in range(self.files.count())]

    def _suggest_name(self) -> None:
        if not self.name.isModified():
            first = Path(self._paths()[0] if self._paths() else self._corpus_name or "my-model")
            stem = first.parent.name if first.stem.lower() == "train" else first.stem
            self.name.setText(library.unused_name(stem))

    def _remove_selected(self) -> None:
        for item in self.files.selectedItems():
            self.files.takeItem(self.files.row(item))
        self._suggest_name()

    def _follow_choices(self) -> None:
        self.remove.setEnabled(bool(self.files.selectedItems()))
        self.encoder.setEnabled(self.pretrained.isChecked())
        self._encoder_folder.setEnabled(self.pretrained.isChecked())
        self.architecture.setEnabled(self.scratch.isChecked())
        about = _ENCODERS.get(self.encoder.currentText(), "Any BERT or RoBERTa encoder")
        self._encoder_hint.setText(f"{about}.")
        if self._minutes_are_usual:
            self.minutes.setValue(_USUAL_MINUTES[self._starts.checkedId()])
            self._minutes_are_usual = True

    def _choose(self, kind: str, then: Callable[[Path], object]) -> QFileDialog:
        def take(path: Path) -> None:
            self._last_folder = path.parent
            then(path)

        title = "Choose a folder" if kind == "folder" else "Choose"
        return choose_path(self, title, take, kind, self._last_folder, _FILTERS)

    def _choose_files(self) -> None:
        dialog = self._choose("open", lambda _: self.add([Path(name) for name in dialog.selectedFiles()]))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
