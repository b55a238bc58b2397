"""Sentences by status, and the annotator's own pace."""

from collections import Counter
from dataclasses import astuple
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QTabWidget, QWidget

from app.commands.editor import Editor
from app.widgets import dialogs
from app.widgets.dialogs import Dialog
from app.widgets.figures import Figures
from app.widgets.parts import Label, column, named, page
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.basics.errors import InputError
from parser_core.basics.spreadsheets import write_csv
from parser_core.corpus.activity import IDLE_SECONDS, Activity, Work
from parser_core.corpus.state.review import Progress


def _rounded(value: float | None, digits: int | None = None) -> object:
    return "" if value is None else round(value, digits)


_FILE_COLUMNS = [
    Column("File", lambda row: row[0]),
    Column("Untouched", lambda row: row[1].untouched, 100, True),
    Column("In progress", lambda row: row[1].in_progress, 100, True),
    Column("Accepted", lambda row: row[1].accepted, 100, True),
    Column("Flagged", lambda row: row[1].flagged, 100, True),
    Column("Sentences", lambda row: row[1].total, 100, True),
]
_ANNOTATOR_COLUMNS = [
    Column("Annotator", lambda row: row[0]),
    Column("Accepted", lambda row: row[1], 100, True),
]
_DAY_COLUMNS = [
    Column("Date", lambda row: row[0][0], 108),
    Column("Document", lambda row: row[0][1]),
    Column("Minutes", lambda row: round(row[1].seconds / 60, 1), 84, True),
    Column("Sentences", lambda row: row[1].sentences, 96, True),
    Column("Words", lambda row: row[1].words, 76, True),
    Column("Fixes", lambda row: row[1].fixes, 68, True),
    Column("Words per hour", lambda row: _rounded(row[1].words_per_hour), 128, True),
    Column("Fixes per 100 words", lambda row: _rounded(row[1].fixes_per_100_words, 1), 156, True),
]


class ProgressDialog(Dialog):
    def __init__(self, editor: Editor, activity: Activity) -> None:
        super().__init__(editor.window, "Progress", 960, 500)
        self._editor, self._corpus = editor, editor.session.corpus
        self.files, self.days = RowsModel(_FILE_COLUMNS, self), RowsModel(_DAY_COLUMNS, self)
        self.annotators, self._accepted_by = RowsModel(_ANNOTATOR_COLUMNS, self), Counter[str]()
        self.statuses = Figures(["Untouched", "In progress", "Accepted", "Flagged"])
        self.pace = Figures(["Hours of work", "Words accepted", "Words per hour", "Fixes per 100 words"])
        self.bar = named("Share accepted", QProgressBar(textVisible=False))
        self.bar.setMaximumHeight(8)
        self.share = Label(role="muted")
        note = f"Kept on this computer only. A pause of over {IDLE_SECONDS // 60} minutes is not counted."
        self.note = Label(note, "muted", wrap=True)
        self.tabs = QTabWidget()
        self._add_tab("Sentences", self.statuses, self.bar, self.share, RowsView(self.files, "Files"))
        self._add_tab("Your pace", self.pace, RowsView(self.days, "Days"), self.note)
        naming = Label("Sentence > Your name… gives the name that is stored with what you accept.", "muted")
        self._add_tab("Annotators", RowsView(self.annotators, "Annotators"), naming)
        buttons = self.button_box()
        self.export_button = buttons.addButton("Export CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button.clicked.connect(self._choose_file)
        self.fill(self.tabs, buttons)
        self._show_pace(activity)
        if self._corpus is None and (document := editor.session.document) is not None:
            self.files.add_rows([(document.name, document.progress())])
            self._accepted_by = document.annotators()
        self._count_next_file()

    def _add_tab(self, title: str, *widgets: QWidget) -> None:
        self.tabs.addTab(page(column(*widgets, margins=(16, 12, 16, 14))), title)

    def _count_next_file(self) -> None:
        at = len(self.files.rows)
        counting = self._corpus is not None and at < len(self._corpus)
        if counting and self._corpus:
            self.files.add_rows([(self._corpus.name(at), self._corpus.progress(at))])
            self._accepted_by += self._corpus.annotators(at)
            QTimer.singleShot(0, self, self._count_next_file)
        whole = sum((progress for _, progress in self.files.rows), Progress())
        self.statuses.show_values([f"{count:,}" for count in astuple(whole)])
        unnamed = whole.accepted - self._accepted_by.total()
        self.annotators.set_rows(
            [*self._accepted_by.most_common(), *[("(no name)", unnamed)] * bool(unnamed)]
        )
        self.bar.setRange(0, max(whole.total, 1))
        self.bar.setValue(whole.accepted)
        accepted = (
            f"{whole.accepted:,} of {whole.total:,} accepted ({100 * whole.accepted // max(whole.total, 1)}%)"
        )
        self.share.setText("Counting…" if counting else accepted)
        self.export_button.setEnabled(not counting)

    def _show_pace(self, activity: Activity) -> None:
        try:
            days = [
                day for day in activity.days().items() if day[1].seconds >= 3 or day[1].words or day[1].fixes
            ]
        except InputError as error:
            self.note.setText(str(error))
            return
        self.days.set_rows(days[::-1])
        whole = sum((work for _, work in days), Work())
        rates = [(whole.words_per_hour, ",.0f"), (whole.fixes_per_100_words, ".1f")]
        shown = ["–" if rate is None else format(rate, form) for rate, form in rates]
        self.pace.show_values([f"{whole.seconds / 3600:.1f}", f"{whole.words:,}", *shown])

    def _choose_file(self) -> None:
        tables = [(self.files, "progress.csv"), (self.days, "pace.csv"), (self.annotators, "annotators.csv")]
        model, name = tables[self.tabs.currentIndex()]

        def export(path: Path) -> None:
            if dialogs.guarded(
                self, "The table could not be exported.", lambda: write_csv(path, model.table())
            ):
                self._editor.tell(f"Exported {path.name}.")

        dialogs.choose_path(
            self, "Export CSV", export, "save", self._editor.settings.usual_folder() / name, ["CSV (*.csv)"]
        )
