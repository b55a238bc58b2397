"""Both annotators' trees with their differences marked, and the tree that the choices so far give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from app.canvas.look import Look, comment_marks
from app.commands import viewing
from app.commands.editor import Editor
from app.features.comparison.result_window import ResultWindow, match_zoom, side_canvas
from app.processes.asker import Asker
from app.session.language import ENGLISH_MODELS
from app.session.vocabulary import LabelsOnOffer
from app.session.wording import comment_line, count_of, subject_of
from app.views.preview import Preview
from app.views.sentence_text import SentenceText
from app.widgets.banner import Banner
from app.widgets.parts import Label, button, column, page, pane, row, split
from app.widgets.tables import Column, RowsModel, RowsView
from app.widgets.threads import Shown, ThreadsView
from parser_core.agreement.adjudication import NEITHER, Adjudication
from parser_core.agreement.comparison import Disagreement
from parser_core.agreement.pairing import Decision, Pairing
from parser_core.agreement.proceedings import Proceedings
from parser_core.basics.language import is_english
from parser_core.corpus.comments import threads
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.review import signed_standing
from parser_core.edits.fixing import Edit
from parser_core.trees.fixes import Require
from parser_core.trees.tree import Address, Span, Tree
from parser_core.trees.wordless import wordless_subtrees
from parser_core.worker.parsing import Advance

SIDES = "AB"
Marks = list[tuple[Decision, list[Span]]]  # each with its spans in one tree


class AdjudicationView(QWidget):
    decided = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        self._parser = Asker(self._session.client, self)
        self._names: Sequence[str] = ()
        self.proceedings: Proceedings | None = None
        self.case: Adjudication | None = None
        self._unedited: Adjudication | None = None  # the case as it was when the result was opened
        self.result_window: ResultWindow | None = None
        columns = [
            Column("No.", self._number, 52),
            Column("Open", self._state, 52),
            Column("Words", self._words),
        ]
        self.sentences = RowsView(RowsModel(columns, self), "Sentences that differ")
        columns = [
            Column("Difference", self._subject, 250),
            *(Column(SIDES[side], partial(self._side_of, side)) for side in (0, 1)),
        ]
        self.differences = RowsView(RowsModel(columns, self), "Differences")
        self.canvases = [side_canvas(editor.session, name) for name in (*SIDES, "Result")]
        self.titles = [Label(title, "title") for title in (*SIDES, "Result")]
        self.remarks = [Label(role="warning").clipped() for _ in SIDES]
        self.comments, self.lists = ThreadsView(), QTabWidget(documentMode=True)
        self._examples: Mapping[int, Span] = {}
        self.examples_banner = Banner(editor.attempt, self.differences)
        self.text = SentenceText(fewest_lines=1, most_lines=2)
        self.note = Label(role="muted", wrap=True)
        self.canvases[2].placeholder = "The sentence is left out."
        self._lay_out()
        self.setFocusProxy(self.differences)
        self.sentences.selectionModel().currentRowChanged.connect(self._open_sentence)
        self.differences.selectionModel().currentRowChanged.connect(self._show_difference)
        self.differences.doubleClicked.connect(
            lambda index: self.choose(index.column() - 1 if index.column() else None)
        )

    def _lay_out(self) -> None:
        buttons = row()
        commands: list[tuple[str, str, Callable[[], object]]] = [
            ("Take A", "A", partial(self.choose, 0)),
            ("Take B", "B", partial(self.choose, 1)),
            ("Reopen", "Backspace", partial(self.choose, None)),
            ("Rest from A", "Shift+A", partial(self.choose_rest, 0)),
            ("Rest from B", "Shift+B", partial(self.choose_rest, 1)),
            ("Edit the result…", "E", self.edit_result),
            ("Next view", "V", partial(viewing.show_next_view, self._editor)),
            ("Next sentence", "N", self.next_open),
        ]
        for text, key, command in commands:
            buttons.addWidget(made := button(f"{text}  ({key})", command, focus=False))
            # A button's own shortcut clicks it after a delay, which a quick hand would outrun.
            QShortcut(QKeySequence(key), self).activated.connect(made.click)
        choices = page(column(self.differences, self.note, grows=self.differences, spacing=3))
        for title, widget in (
            ("Differences", choices),
            ("Comments", self.comments),
            ("Sentences", self.sentences),
        ):
            self.lists.addTab(widget, title)
        first, second = (
            page(column(row(title, remark, grows=remark, spacing=16), canvas, grows=canvas, spacing=2))
            for title, remark, canvas in zip(self.titles, self.remarks, self.canvases, strict=False)
        )
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        below = split(across, self.lists, pane(self.titles[2], self.canvases[2]))
        trees = split(down, split(down, first, second), below, ratio=0.52)
        self._panes = page(column(self.examples_banner, self.text, trees, buttons, grows=trees, spacing=3))
        self.setLayout(row(self._panes, margins=(6, 6, 6, 6)))

    def begin(self, proceedings: Proceedings, names: Sequence[str]) -> None:
        self.halt()
        self.proceedings, self._names = proceedings, names
        self.show_examples()
        if self.case and self.case.is_settled:
            self.next_open()

    def show_examples(self, title: str = "", spans: Mapping[int, Span] | None = None) -> None:
        """Only the sentences at these positions in A, each opened at its span. By default, all that differ."""
        assert self.proceedings
        self.halt()
        self._examples, self.case = spans or {}, None
        rows = [each for each in self.proceedings.disagreements if not spans or each.pair.first in spans]
        self.examples_banner.clear()
        if spans:
            text = f"{title}: {count_of(len(rows), 'sentence')}."
            self.examples_banner.say(text, {"Show all differences": self.show_examples}, closable=False)
        self.differences.rows_model.set_rows([])
        self.sentences.rows_model.set_rows(rows)
        self.sentences.make_current(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit_sides)  # The canvases have no size yet when this is first shown.

    def _fit_sides(self) -> None:
        match_zoom(self.canvases[:2])
        self._show_difference()

    def standing(self) -> tuple[str, bool]:
        """How many sentences are settled or else what has gone wrong, and whether that is a warning."""
        assert self.proceedings
        if problem := self.proceedings.problem:
            return problem, True
        total = count_of(len(self.proceedings.disagreements), "sentence")
        return f"{self.proceedings.settled:,} of {total} settled.", False

    def case_of(self, disagreement: Disagreement) -> Adjudication:
        assert self.proceedings
        return self.proceedings.case_of(disagreement)

    def choose(self, side: int | None) -> None:
        """Take a side of the current difference, and move to the next that is open."""
        if (case := self.case) is None:
            return
        number = max(self.differences.currentIndex().row(), 0)
        case.choose(number, side)
        following = [at % case.count for at in range(number, number + case.count)]
        self.differences.make_current(next((at for at in following if at not in case.choices), number))
        self._redecode()

    def choose_rest(self, side: int) -> None:
        if case := self.case:
            for number in range(case.count):
                if number not in case.choices:
                    case.choose(number, side)
            self._redecode()

    def next_open(self) -> None:
        rows, start = self.sentences.rows_model.rows, self.sentences.currentIndex().row()
        following = (at % len(rows) for at in range(start + 1, start + len(rows)))
        self.sentences.make_current(
            next((at for at in following if not self.case_of(rows[at]).is_settled), start)
        )

    def edit_result(self) -> None:
        """The choices wait while the result is open, and each edit is taken in as it is made."""
        if not (self.case and (sentences := self.case.sentences())):
            self.note.setText("Take a side that has the sentence first.")
            return
        self.halt()
        if self.result_window is None:
            self.result_window = ResultWindow(self._editor, self)
            self.result_window.changed.connect(self._take_edit)
            self.result_window.closed.connect(self._end_editing)
        self._unedited = replace(self.case, choices=dict(self.case.choices))
        self._panes.setEnabled(False)
        for side, canvas in enumerate(self.result_window.sides):
            self.result_window.titles[side].setText(self.titles[side].text())
            canvas.set_tree(self.case.trees[side])
            self._mark(canvas, side)
        self.result_window.edit(sentences, self._place())

    def _take_edit(self, sentences: list[Sentence]) -> None:
        """Always from the case as it was, so that an undo opens a difference again."""
        case, before = self.case, self._unedited
        assert case and before
        case.choices, case.edited, case.decoded = dict(before.choices), before.edited, before.decoded
        if sentences != before.sentences():
            case.edit(sentences)
        self._note_change()

    def _end_editing(self, accepted: bool) -> None:
        if accepted and self.case:
            self.case.settle_as_shown()
            self._note_change()
        self._panes.setEnabled(True)
        self.activateWindow()
        self.setFocus()

    def halt(self) -> None:
        self._parser.drop()
        if self.result_window:
            self.result_window.session.drop_typing()
            self.result_window.close()

    def _note_change(self) -> None:
        assert self.proceedings
        self.proceedings.record(self.sentences.current_row())
        self._show_result()
        self.decided.emit()

    def _redecode(self) -> None:
        case = self.case
        assert case is not None
        self._note_change()
        self.halt()
        if case.needs_parser and (tree := case.result()) and self._model_knows(tree):
            edit = Edit(tree, tuple(case.parser_fixes()), redecode=True)
            request = Advance(Sentence(tree=tree), edit, "fresh")
            self._parser.ask(request, partial(self._take_decoded, case))

    def _model_knows(self, tree: Tree) -> bool:
        if self._session.client.model in ENGLISH_MODELS and not is_english(" ".join(tree.words)):
            return False
        known = set(self._session.client.info.get("tags", tree.tags))
        return 2 * sum(tag in known for tag in tree.tags) > len(tree.tags)

    def _take_decoded(self, case: Adjudication, reply: Edit) -> None:
        case.decoded = reply.tree
        if case is self.case:
            self._show_result()

    def _place(self) -> Span | None:
        """Of the current difference, in the result."""
        case, number = self.case, self.differences.currentIndex().row()
        if not (case and case.pairing and number >= 0):
            return None
        return _extent(case.decisions[number], case.spans_in_result()[number])

    def _open_sentence(self) -> None:
        if (disagreement := self.sentences.current_row()) is None:
            return
        self.case = case = self.case_of(disagreement)
        for canvas, tree in zip(self.canvases, (*case.trees, case.result()), strict=True):
            canvas.set_tree(tree)
        self.differences.rows_model.set_rows(list(range(case.count)))
        self._show_sides(disagreement)
        match_zoom(self.canvases[:2])
        self.differences.make_current(
            self._first_difference(case, self._examples.get(disagreement.pair.first))
        )
        self._show_result()

    def _first_difference(self, case: Adjudication, example: Span | None) -> int:
        spans = [case.pairing.spans_in(0, each) for each in case.decisions] if case.pairing else []
        wanted = [at for at, own in enumerate(spans) if example in own and case.decisions[at].brackets]
        return [*wanted, *(at for at in range(case.count) if at not in case.choices), 0][0]

    def _show_sides(self, disagreement: Disagreement) -> None:
        """Each side's status, and its comments: over its tree, on their brackets and in full."""
        shown = []
        for side, sentence in enumerate(disagreement.sentences):
            status = f", {signed_standing(sentence)}" * (sentence.status is not Status.UNTOUCHED)
            self.titles[side].setText(f"{SIDES[side]}: {self._names[side]}{status}")
            self.remarks[side].setText(comment_line(sentence))
            self.canvases[side].set_overlay("comments", comment_marks(sentence.comments))
            shown += [
                Shown(f"{SIDES[side]}: {subject_of(each[0], sentence)}", each)
                for each in threads(sentence.comments)
            ]
        self.comments.show_threads(shown, "Neither side has a comment on this sentence.")
        self.lists.setTabText(1, f"Comments ({len(shown)})" if shown else "Comments")
        at, count = self.sentences.currentIndex().row(), len(self.sentences.rows_model.rows)
        self.lists.setTabText(2, f"Sentences ({at + 1:,} of {count:,})")

    def _show_result(self) -> None:
        case = self.case
        assert case is not None
        self.canvases[2].set_tree(case.result(), keep_place=case.pairing is not None)
        parts = len(case.edited or ())
        self.titles[2].setText(
            "Result"
            + ", edited" * (case.edited is not None)
            + f", the first of {parts} sentences" * (parts > 1)
        )
        self.sentences.rows_model.refresh()
        self.differences.rows_model.refresh()
        lost = [f"{element} has lost its antecedent." for element in case.orphans()]
        rest = "your edit" if case.edited else "the parser" if case.decoded else "A" if case.trees[0] else "B"
        state = (
            "Settled. N goes to the next sentence."
            if case.is_settled
            else f"Press A or B, or E if both are wrong. What is open follows {rest}."
        )
        self.note.setText(" ".join([*lost, state]))
        self._show_difference()

    def _show_difference(self) -> None:
        if self.case and self.differences.currentIndex().row() >= 0:
            for at, canvas in enumerate(self.canvases):
                self._mark(canvas, at)
            tree = self.case.result() or next(filter(None, self.case.trees))
            place = self._place()
            words = [*map(LabelsOnOffer([tree]).running_text, tree.words)]
            self.text.show_words(words, place and _with_a_word(place))

    def _mark(self, canvas: Preview, at: int) -> None:
        """`at` is a side, or 2 for the result, in which only what is open is marked."""
        case, number = self.case, self.differences.currentIndex().row()
        assert case is not None
        if case.pairing is None or canvas.tree_layout is None:
            canvas.set_look(Look())
            return
        spans = (
            case.spans_in_result()
            if at == 2
            else [case.pairing.spans_in(at, each) for each in case.decisions]
        )
        marks = list(zip(case.decisions, spans, strict=True))
        shown = [mark for n, mark in enumerate(marks) if at < 2 or n not in case.choices]
        fixes = [fix for sentence in case.sentences()[:1] for fix in sentence.fixes] if at == 2 else []
        pinned = {fix.span for fix in fixes if isinstance(fix, Require)}
        canvas.set_look(_look(canvas.tree_layout.tree, case.pairing, shown, marks[number], pinned))
        canvas.show_spans(spans[number])

    def _number(self, disagreement: Disagreement) -> str:
        first, second = disagreement.pair
        return f"B {(second or 0) + 1}" if first is None else str(first + 1)

    def _state(self, disagreement: Disagreement) -> object:
        case = self.case_of(disagreement)
        return "✓" if case.is_settled else case.count - len(case.choices)

    def _words(self, disagreement: Disagreement) -> str:
        return " ".join(next(filter(None, self.case_of(disagreement).trees)).words[:30])

    def _subject(self, number: int) -> str:
        case = self.case
        assert case is not None
        whole = "The whole tree" if all(case.trees) else "Extra sentence"
        subject = case.pairing.subject(case.decisions[number]) if case.pairing else whole
        return subject + " (edited)" * (case.choices.get(number) == NEITHER)

    def _side_of(self, side: int, number: int) -> str:
        case = self.case
        assert case is not None
        if case.pairing:
            text = case.pairing.describe(case.decisions[number], side)
        else:
            text = " ".join(tree.words) or str(tree) if (tree := case.trees[side]) else "leave it out"
        return f"{'●' if case.choices.get(number) == side else '○'}  {text}"


def _extent(decision: Decision, spans: list[Span]) -> Span:
    """Of its words, if it is about words."""
    spans = spans[: len(decision.words)] or spans
    return min((span[0] for span in spans), default=0), max((span[1] for span in spans), default=0)


def _look(
    tree: Tree, pairing: Pairing, shown: Marks, current: tuple[Decision, list[Span]], pinned: set[Span]
) -> Look:
    def disputed(decision: Decision, spans: list[Span]) -> set[Address]:
        """Other empty elements may stand between the same two words."""
        shapes = pairing.shapes_of(decision)
        return {at for at, each in wordless.items() if (each.position,) * 2 in spans and each.shape in shapes}

    wordless = wordless_subtrees(tree)
    brackets = {span for each, spans in shown if each.point is None for span in spans[len(each.words) :]}
    words = {at for each, spans in shown for span in spans[: len(each.words)] for at in range(*span)}
    look = Look(
        pinned=frozenset(pinned - brackets),
        changed=frozenset(brackets),
        changed_tags=frozenset(words),
        changed_nodes=frozenset(address for mark in shown for address in disputed(*mark)),
        selected=frozenset(disputed(*current)),
    )
    return look if look.selected else replace(look, selected_span=_with_a_word(_extent(*current)))


def _with_a_word(span: Span) -> Span:
    """For a place between words, the word before it."""
    return span if span[0] < span[1] else (max(span[0] - 1, 0), max(span[0], 1))
