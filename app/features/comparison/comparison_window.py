"""Comparing two annotators' trees for one text, and saving their adjudication as a third."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QTabWidget, QWidget

from app.commands import opening
from app.commands.editor import Editor
from app.features.comparison.adjudication_view import SIDES, AdjudicationView
from app.processes.survey import Survey
from app.session.wording import count_of
from app.widgets import dialogs, parts
from app.widgets.figures import Figures
from app.widgets.parts import Label, button, named
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.agreement.comparison import FIGURES, Disagreement, credit
from parser_core.agreement.proceedings import Proceedings
from parser_core.agreement.saving import save_adjudicated
from parser_core.basics.errors import InputError
from parser_core.basics.saving import unused_path
from parser_core.formats.table import BRACKETS
from parser_core.worker.survey import Compare

_FILTERS = dialogs.file_filters("Treebanks", (*BRACKETS.endings, ".txt"))
_EXTRAS = {
    "different_words": "with different words, to adjudicate but not scored",
    "only_in_a": "only in A",
    "only_in_b": "only in B",
}
_CONFUSIONS = [
    Column("A has", lambda row: row["a"], 160),
    Column("B has", lambda row: row["b"], 160),
    Column("Spans", lambda row: row["count"], 80, True),
    Column("", lambda row: ""),
]


class ComparisonWindow(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, Qt.WindowType.Window)
        self.setWindowTitle("Compare and adjudicate[*]")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor = editor
        self._compared: list[Path] = []
        self._saved_as: Path | None = None
        self.survey = Survey(self)
        self.paths = [QLineEdit(placeholderText="A bracket file or a folder") for _ in SIDES]
        self.figures = Figures(list(FIGURES.values()))
        self.counts = Label(wrap=True)
        self.confusions = RowsModel(_CONFUSIONS, self)
        self.confusions_view = RowsView(self.confusions, "Confused labels")
        self.confusions_view.clicked.connect(self._show_examples)
        self.confusions_view.activated.connect(self._show_examples)
        self.adjudication = AdjudicationView(editor)
        self.status = Label("Choose two annotations of the same text.", "muted", wrap=True)
        self.compare_button = button("Compare", lambda: self._after_saving(self.compare))
        self.save_button = button("Save result as…", self.choose_target)
        self.save_button.setShortcut("Ctrl+S")
        self.open_button = button("Open the result", self._open_result)
        self.tabs = QTabWidget()
        self._lay_out()
        document = editor.session.document
        self.paths[0].setText(str(editor.session.folder or (document is not None and document.path) or ""))
        self.paths[bool(self.paths[0].text())].setFocus()
        for path in self.paths:
            path.returnPressed.connect(self.compare_button.click)
        self.survey.failed.connect(lambda cause, _: self._say(cause, warning=True))
        self.adjudication.decided.connect(self._note_decision)
        self.tabs.currentChanged.connect(lambda at: self.tabs.currentWidget().setFocus())
        editor.window.installEventFilter(self)
        editor.closing.connect(self._discard_and_close)
        self._say(self.status.text())
        dialogs.size_within_screen(self, dialogs.ROOMY)
        dialogs.fill_a_small_screen(self)

    def _lay_out(self) -> None:
        top = QGridLayout()
        for side, path in enumerate(self.paths):
            top.addWidget(Label(SIDES[side], "title"), side, 0)
            top.addWidget(named(SIDES[side], path), side, 1)
            top.addWidget(button("File…", partial(self._choose, path, "open")), side, 2)
            top.addWidget(button("Folder…", partial(self._choose, path, "folder")), side, 3)
        top.addWidget(self.compare_button, 1, 4)
        hint = Label("Click a row to see its examples.", "muted")
        heading = parts.row(Label("Confused labels", "title"), hint, None)
        report = (top, self.figures, self.counts, heading, self.confusions_view)
        agreement = parts.page(parts.column(*report, spacing=10, margins=(18, 14, 18, 14)))
        self.tabs.addTab(agreement, "A&greement")
        self.tabs.addTab(self.adjudication, "A&djudicate")
        bottom = parts.row(self.status, self.open_button, self.save_button, grows=self.status)
        self.setLayout(parts.column(self.tabs, bottom, grows=self.tabs, margins=(8, 4, 8, 8)))

    def compare(self) -> None:
        if not all(path.text().strip() for path in self.paths):
            self._say("Choose both A and B.", warning=True)
            return
        paths = [Path(path.text().strip()).expanduser().absolute() for path in self.paths]
        self.survey.run(Compare(*paths), lambda reply: self._show_report(paths, *reply))
        self._say("Comparing…")

    def choose_target(self, then: Callable[[], object] | None = None) -> None:
        first = self._compared[0]
        name = f"{first.name}-adjudicated" if first.is_dir() else f"{first.stem}-adjudicated{first.suffix}"
        start = self._saved_as or unused_path(first.with_name(name))
        filters = () if first.is_dir() else (f"Bracket files (*{first.suffix})",)
        title = "Name a new folder for the result" if first.is_dir() else "Save the result"
        dialogs.choose_path(
            self, title, lambda path: self.save(path) and then and then(), "save", start, filters
        )

    def save(self, target: Path) -> bool:
        proceedings, name = self.adjudication.proceedings, self._editor.settings.annotator
        assert proceedings
        verdicts = [(each, proceedings.verdict(each, name)) for each in proceedings.disagreements]
        try:
            if target != self._saved_as and target.is_dir() and any(target.iterdir()):
                raise InputError("this folder is not empty; name a new one", target)
            save_adjudicated(self._compared[0], self._compared[1], verdicts, target)
        except (InputError, OSError) as error:
            dialogs.warn(self, "The result could not be saved.", str(error))
            return False
        self._saved_as, left = target, len(verdicts) - proceedings.settled
        proceedings.mark_saved()
        self.setWindowModified(False)
        self._say(
            f"Saved {target}."
            + (f" Flagged as not yet settled: {count_of(left, 'sentence')}." if left else "")
        )
        return True

    def _show_report(
        self, paths: list[Path], report: dict[str, Any], disagreements: list[Disagreement]
    ) -> None:
        self._end_proceedings()
        self._compared, self._saved_as = paths, None
        proceedings = Proceedings(paths[0], paths[1], disagreements)
        self.setWindowModified(bool(proceedings.recovered))
        self.figures.show_values([f"{report[key]:.1f}%" for key in FIGURES])
        counts = [
            f"{count_of(report['compared'] + len(report['different_words']), 'sentence')} compared",
            f"{len(report['differing']):,} with differences",
            *[f"{report['left_out']:,} left out of the figures, as not accepted by both"]
            * bool(report["left_out"]),
            *(f"{len(report[key]):,} {text}" for key, text in _EXTRAS.items() if report[key]),
        ]
        accepted = [(side, report[f"annotators_{side.lower()}"]) for side in SIDES]
        credits = [f"Accepted in {side} by {credit(names)}." for side, names in accepted if names]
        self.counts.setText("\n".join(["; ".join(counts) + ".", *credits]))
        confusions = zip(report["confused_labels"], report["confusion_examples"], strict=True)
        self.confusions.set_rows([row | {"examples": examples} for row, examples in confusions])
        names = [path.name for path in paths]
        self.adjudication.begin(proceedings, names if names[0] != names[1] else [*map(str, paths)])
        notes = ["The two agree in every respect."]
        if disagreements:
            notes = [f"{count_of(len(disagreements), 'sentence')} to adjudicate."]
        if proceedings.recovered:
            notes.append(f"Recovered your choices in {count_of(proceedings.recovered, 'sentence')}.")
        if self._editor.session.unsaved():
            notes.append("Edits that are not saved yet were not compared.")
        self._say(" ".join(notes))
        if proceedings.recovered:
            self.tabs.setCurrentIndex(1)

    def _show_examples(self) -> None:
        if row := self.confusions_view.current_row():
            spans = {number - 1: (start, end) for number, start, end in reversed(row["examples"])}
            self.adjudication.show_examples(f"{row['a']} in A, {row['b']} in B", spans)
            self.tabs.setCurrentIndex(1)

    def _end_proceedings(self) -> None:
        self.adjudication.halt()
        if self.adjudication.proceedings:
            self.adjudication.proceedings.close()

    def _note_decision(self) -> None:
        self.setWindowModified(True)
        self._say(*self.adjudication.standing())

    def _say(self, message: str, warning: bool = False) -> None:
        self.status.say(message, warning)
        differ = bool(self.adjudication.sentences.rows_model.rows)
        self.tabs.setTabEnabled(1, differ)
        self.save_button.setEnabled(differ)
        self.open_button.setVisible(self._saved_as is not None)

    def _choose(self, field: QLineEdit, kind: str) -> None:
        start = Path(field.text()).parent if field.text() else self._editor.settings.usual_folder()
        dialogs.choose_path(
            self, "Choose an annotation", lambda path: field.setText(str(path)), kind, start, _FILTERS
        )

    def _open_result(self) -> None:
        assert self._saved_as is not None
        self._editor.window.activateWindow()
        opening.open_paths(self._editor, [self._saved_as])

    def _after_saving(self, then: Callable[[], object]) -> None:
        def discard() -> None:
            self.setWindowModified(False)
            then()

        if not self.isWindowModified():
            then()
            return
        self.raise_()
        answers: dict[str, Callable[[], object] | None] = {
            "Save…": partial(self.choose_target, then),
            "Discard": discard,
            "Cancel": None,
        }
        dialogs.ask(self, "The adjudication has not been saved.", "", answers)

    def _discard_and_close(self) -> None:
        self.setWindowModified(False)
        self.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Closing the main window closes this one, so it asks about unsaved choices too."""
        if event.type() == QEvent.Type.Close and self.isWindowModified():
            event.ignore()
            self._after_saving(self._editor.window.close)
            return True
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isWindowModified():
            event.ignore()
            self._after_saving(self.close)
        else:
            self.survey.stop()
            self._end_proceedings()
