"""Every form with its tag, lemma and count, beside the examples of those that are selected."""

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QLineEdit

from app.commands.editor import Editor
from app.features.search.lexicon_change import LexiconChange
from app.processes.survey import Survey
from app.session.wording import count_of
from app.views.results.panel import ResultsPanel
from app.widgets import parts
from app.widgets.parts import delay
from app.widgets.tables import WORDS, Column, RowsModel, RowsView
from parser_core.trees.lemmas import LexiconEntry
from parser_core.worker.lexicon import CountEntries, FindUses

_COLUMNS = [
    Column("Form", lambda row: row[0].form),
    Column("Tag", lambda row: row[0].tag, 96),
    Column("Lemma", lambda row: row[0].lemma),
    Column("Count    ", lambda row: row[1], 92, True),  # with room for the mark of sorting
]
_LEMMA, _COUNT = 2, 3


class LexiconPanel(ResultsPanel):
    dock_name = "lexicon"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Examples", [WORDS])
        self._all: list[tuple[LexiconEntry, int]] = []
        self._is_stale = True
        self.counting = Survey(self)
        self.counting.failed.connect(self.fail)
        self.filter = parts.named(
            "Filter", QLineEdit(placeholderText="Form, tag or lemma", clearButtonEnabled=True)
        )
        self.entries = RowsModel(_COLUMNS, self)
        self.table = RowsView(self.entries, "Lexicon", framed=False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._header = self.table.horizontalHeader()
        self._header.setSortIndicatorShown(True)
        self._header.setSortIndicator(_COUNT, Qt.SortOrder.DescendingOrder)
        examples = parts.page(self.layout() or parts.column())
        entries = parts.column(parts.row(self.filter, margins=(10, 4, 10, 4)), self.table, spacing=0)
        self.setLayout(parts.row(parts.split(Qt.Orientation.Horizontal, parts.page(entries), examples)))
        tip = "The form, tag or lemma of all these examples"
        self.change_button = self.add_button("Change…", self._change, tip)
        self.add_button("Count again", self.start)
        self.setFocusProxy(self.filter)
        self._finding = delay(self, 120, lambda: editor.attempt(self._find_examples))
        self.table.selectionModel().selectionChanged.connect(lambda: self._finding.start())
        self.filter.textChanged.connect(self._list)
        self.filter.returnPressed.connect(self._choose_first)
        self._header.sortIndicatorChanged.connect(self._list)
        self.session.edited.connect(self._note_edit)

    def sizeHint(self) -> QSize:
        return QSize(800, 220)

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self.counting.is_busy or self._finding.isActive()

    def start(self) -> None:
        self._is_stale = False
        request = CountEntries(self.scope.sources(), self.session.vocabulary.lemma_mark)
        self.counting.run(request, self._take)
        self.say("Counting…")

    def set_shown(self, shown: bool) -> None:
        super().set_shown(shown)
        if shown and self._is_stale and self.session.document:
            self.editor.attempt(self.start)

    def halt(self) -> None:
        super().halt()
        self.counting.stop()

    def reset(self) -> None:
        self._all, self._is_stale = [], True
        self.entries.set_rows([])
        super().reset()
        self.set_shown(self.is_shown)

    def update_controls(self) -> None:
        super().update_controls()
        self.change_button.setEnabled(bool(self.model.rows) and not self.is_busy)

    def _note_edit(self) -> None:
        self._is_stale = True

    def _take(self, counts: list[tuple[LexiconEntry, int]]) -> None:
        self._all = counts
        self.table.setColumnHidden(_LEMMA, not any(entry.lemma for entry, _ in counts))
        self._list()

    def _chosen(self) -> list[LexiconEntry]:
        return [self.entries.rows[index.row()][0] for index in self.table.selectionModel().selectedRows()]

    def _list(self) -> None:
        """An entry is listed if each typed word starts its form, its tag or its lemma."""
        typed, column = self.filter.text().casefold().split(), self._header.sortIndicatorSection()
        rows = [row for row in self._all if all(row[0].has_part_starting(word) for word in typed)]
        rows.sort(
            key=lambda row: row[1] if column == _COUNT else row[0][column].strip("$@").casefold(),
            reverse=self._header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder,
        )
        self.entries.set_rows(rows)
        self._find_examples()

    def _choose_first(self) -> None:
        flags = QItemSelectionModel.SelectionFlag
        self.table.selectionModel().setCurrentIndex(
            self.entries.index(0, 0), flags.ClearAndSelect | flags.Rows
        )
        self.table.setFocus()

    def _find_examples(self) -> None:
        self.model.set_rows([])
        if not (chosen := self._chosen()):
            self.survey.cancel()
            entries = count_of(len(self.entries.rows), "entry", "entries")
            words = count_of(sum(count for _, count in self.entries.rows), "word")
            self.say(f"{entries}, {words}. Select some to see examples.")
            return
        request = FindUses(self.scope.sources(), self.session.vocabulary.lemma_mark, chosen)
        entries = count_of(len(chosen), "entry", "entries")
        self.survey.run(
            request,
            lambda _: self.say(f"{count_of(len(self.model.rows), 'example')} of {entries}."),
            self.model.add_rows,
        )
        self.say("Looking for examples…")

    def _change(self) -> None:
        dialog = LexiconChange(self.editor, self.model.rows, has_lemmas=not self.table.isColumnHidden(_LEMMA))
        dialog.applied.connect(lambda: self.editor.attempt(self.start))
        dialog.open()

    def look_up(self) -> None:
        self.bring_forward()
        session, selection = self.session, self.session.selection
        if selection and selection.is_word and session.selection_is_chosen:
            self.filter.setText(session.vocabulary.running_text(selection.words()[0]))
        self.filter.selectAll()
