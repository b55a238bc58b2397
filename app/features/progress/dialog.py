"""Sentences and words by status, and the annotator's own pace."""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QTabWidget, QWidget

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.session.wording import count_of
from app.views.results.scope import Scope
from app.widgets.dialogs import Dialog
from app.widgets.figures import Figures
from app.widgets.parts import Label, column, named, page
from app.widgets.plot import Plot
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.basics.errors import InputError
from parser_core.corpus.activity import IDLE_SECONDS, Activity, Work
from parser_core.corpus.effort import pooled, read_effort
from parser_core.corpus.sentence import Status
from parser_core.corpus.state.review import Progress

_BUSY_SECONDS = 0.03
_MARGINS = (16, 12, 16, 14)


def _rounded(value: float | None, digits: int | None = None) -> object:
    return "" if value is None else round(value, digits)


_KINDS = ("untouched", "in_progress", "flagged", "sent_back", "accepted", "reviewed")
_TITLES = [kind.replace("_", " ").capitalize() for kind in _KINDS]


def _count(kind: str, row: tuple[str, Progress]) -> int:
    return int(getattr(row[1], kind))


_FILE_COLUMNS = [
    Column("File", lambda row: row[0]),
    *(Column(title, partial(_count, kind), 100, True) for title, kind in zip(_TITLES, _KINDS, strict=True)),
    Column("All", partial(_count, "total"), 100, True),
]
_PEOPLE_COLUMNS = [
    Column("Name", lambda row: row[0]),
    Column("Accepted", lambda row: row[1], 100, True),
    Column("Reviewed", lambda row: row[2], 100, True),
]
_EFFORT_COLUMNS = [
    Column("Trees accepted", lambda run: run.trees),
    Column("Words", lambda run: run.words),
    Column("Edits", lambda run: run.edits),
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


class Tally(QWidget):
    """Each file's sentences, or words, by status."""

    def __init__(self, unit: str) -> None:
        super().__init__()
        self._unit, self.files, self.whole = unit, RowsModel(_FILE_COLUMNS, self), Progress()
        self.figures, self.share = Figures(_TITLES), Label("Counting…", "muted")
        self.bar = named("Share accepted", QProgressBar(textVisible=False))
        self.bar.setMaximumHeight(8)
        note = Label("Flagged includes what is sent back, and Accepted what is reviewed.", "muted")
        files = RowsView(self.files, "Files")
        self.setLayout(column(self.figures, self.bar, self.share, files, note, margins=_MARGINS))

    def add(self, name: str, progress: Progress) -> None:
        self.files.add_rows([(name, progress)])
        self.whole += progress
        self.figures.show_values([f"{getattr(self.whole, kind):,}" for kind in _KINDS])

    def finish(self) -> None:
        accepted, total = self.whole.accepted, self.whole.total
        self.bar.setRange(0, max(total, 1))
        self.bar.setValue(accepted)
        self.share.setText(
            f"{accepted:,} of {count_of(total, self._unit)} accepted ({100 * accepted // max(total, 1)}%)"
        )


class ProgressDialog(Dialog):
    def __init__(self, editor: Editor, activity: Activity) -> None:
        super().__init__(editor.window, "Progress", 1000, 500)
        self._editor, self.sentences, self.words = editor, Tally("sentence"), Tally("word")
        self.days, self.people = RowsModel(_DAY_COLUMNS, self), RowsModel(_PEOPLE_COLUMNS, self)
        self.pace = Figures(["Hours of work", "Words accepted", "Words per hour", "Fixes per 100 words"])
        note = f"Kept on this computer only. A pause of over {IDLE_SECONDS // 60} minutes is not counted."
        self.note = Label(note, "muted", wrap=True)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.sentences, "Sentences")
        self.tabs.addTab(self.words, "Words")
        self._add_tab("Your pace", self.pace, RowsView(self.days, "Days"), self.note)
        naming = Label("Sentence > Your name… gives the name that is stored with what you accept.", "muted")
        self._add_tab("People", RowsView(self.people, "People"), naming)
        self.efforts = RowsModel(_EFFORT_COLUMNS, self)
        self.curve = Plot(
            "Your edits per 100 words",
            "Against the trees accepted in this project; lower is better",
            dotted=True,
        )
        self._add_tab("Learning", self.curve)
        self._show_curve()
        buttons = self.button_box()
        self.export_button = buttons.addButton("Export CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button.clicked.connect(self._choose_file)
        self.fill(self.tabs, buttons)
        self._show_pace(activity)
        self.export_button.setEnabled(False)
        self._counting = self._count()
        self._count_on()

    def _add_tab(self, title: str, *widgets: QWidget) -> None:
        self.tabs.addTab(page(column(*widgets, margins=_MARGINS)), title)

    def _count_on(self) -> None:
        """A little at a time: to count words, trees must be read."""
        deadline = time.monotonic() + _BUSY_SECONDS
        if any(time.monotonic() > deadline for _ in self._counting):
            QTimer.singleShot(0, self, self._count_on)

    def _count(self) -> Iterator[None]:
        session, accepted, reviewed = self._editor.session, Counter[str](), Counter[str]()
        for file, document in session.each_document():
            states, sizes = [document.state(at) for at in range(len(document))], []
            self.sentences.add(session.name_of(file), Progress.of(states))
            accepted.update(
                each.annotator or "(no name)" for each in states if each.status is Status.ACCEPTED
            )
            reviewed.update(each.reviewer for each in states if each.reviewer)
            for at in range(len(states)):
                sizes.append(document.word_count(at))
                yield
            self.words.add(session.name_of(file), Progress.of(states, sizes))
        self.people.set_rows(
            [(name, accepted[name], reviewed[name]) for name, _ in (accepted + reviewed).most_common()]
        )
        for tally in (self.sentences, self.words):
            tally.finish()
        self.export_button.setEnabled(True)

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

    def _show_curve(self) -> None:
        runs = pooled(read_effort(AcceptedTrees.of(self._editor.session).place))
        self.efforts.set_rows(runs)
        self.curve.reach = max(runs[-1].trees, 1) if runs else 1
        for run in runs:
            self.curve.add(run.trees / self.curve.reach, 100 * run.edits / run.words)

    def _choose_file(self) -> None:
        tables = [
            (self.sentences.files, "progress.csv"),
            (self.words.files, "words.csv"),
            (self.days, "pace.csv"),
            (self.people, "people.csv"),
            (self.efforts, "learning.csv"),
        ]
        model, name = tables[self.tabs.currentIndex()]
        Scope(self._editor).export_table(self, name, model)
