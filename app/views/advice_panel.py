"""Beside the canvas: a bracket's alternatives, the parser's differences, and the sentence's fixes."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QSize, Qt
from PySide6.QtWidgets import QTabWidget

from app.canvas.sketch import Sketch
from app.commands import brackets, review
from app.commands.editor import Editor
from app.processes.parser_client import State
from app.session.wording import name_fix, percent
from app.views.alternatives_list import AlternativesList
from app.widgets.parts import OrElse, button, column, row
from app.widgets.prompt import Choice, ChoiceList
from parser_core.edits.losses import name_place

_ONE_SKETCH, _TWO_SKETCHES, _UNLIMITED = 135, 275, 100_000  # with the tabs


class _Page(OrElse):
    """A list, with buttons for some actions under it."""

    def __init__(self, editor: Editor, choices: ChoiceList, actions: dict[str, str]) -> None:
        buttons = [button(text, editor.actions[name].trigger, focus=False) for name, text in actions.items()]
        below = [row(*buttons, None, margins=(8, 5, 8, 5))] if buttons else []
        super().__init__(column(choices, *below, spacing=0))
        self.list = choices

    def fill(self, choices: list[Choice], current: int, otherwise: str) -> None:
        self.list.show_choices(choices, current)
        self.show_content(bool(choices), otherwise)


class AdvicePanel(QTabWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._session, self._advice = editor, editor.session, editor.assistant.advice
        self._showed_differences = self._fixes_stand_in = False
        self._drawn = AlternativesList()
        self._sketched: object = None
        self.alternatives = _Page(editor, self._drawn, {})
        self.differences = _Page(
            editor, ChoiceList(), {"take": "Take", "leave": "Leave", "next_difference": "Next"}
        )
        self.fixes = _Page(editor, ChoiceList(), {"lift_all": "Lift all"})
        self.addTab(self.alternatives, "Alternatives")
        self.addTab(self.differences, "Differences")
        self.addTab(self.fixes, "Fixes")
        self.make_way(False)
        self.setDocumentMode(True)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setDrawBase(False)
        self.alternatives.list.setMouseTracking(True)
        self.alternatives.list.viewport().installEventFilter(self)
        self.alternatives.list.entered.connect(self._preview)
        self.alternatives.list.clicked.connect(self._take)
        self.differences.list.clicked.connect(self._go_to_difference)
        self.fixes.list.clicked.connect(self._go_to_fix)
        self.fixes.list.doubleClicked.connect(self._lift)
        self.tabBarClicked.connect(self._open_tab)
        self.currentChanged.connect(self.refresh)
        self._advice.changed.connect(self._fill_the_gap)
        self._advice.changed.connect(self.refresh)

    def make_way(self, is_cramped: bool) -> None:
        """For a list of results in the same column."""
        self.setMinimumHeight(_ONE_SKETCH if is_cramped else _TWO_SKETCHES)
        self.setMaximumHeight(_ONE_SKETCH if is_cramped else _UNLIMITED)

    def sizeHint(self) -> QSize:
        return QSize(320, 290)

    @property
    def is_empty(self) -> bool:
        return not (self._advice.alternatives or self._advice.shows_differences or self._session.fixes)

    def _fill_the_gap(self) -> None:
        """The fixes take the place of an empty list of alternatives, until there are some."""
        alternatives = self._advice.alternatives
        has_none = alternatives == [] or (alternatives is None and bool(self._why_silent()))
        if self._fixes_stand_in and (alternatives or not self._session.fixes):
            self._fixes_stand_in = False
            self.setCurrentWidget(self.alternatives)
        elif has_none and self._session.fixes and self.currentWidget() is self.alternatives:
            self._fixes_stand_in = True
            self.setCurrentWidget(self.fixes)

    def _open_tab(self, tab: int) -> None:
        self._fixes_stand_in = False
        if self.widget(tab) is self.differences:
            self._advice.show_differences(True)

    def _why_silent(self) -> str:
        session = self._session
        if session.outline is None:
            return "There is no tree here."
        if session.client.state is State.LOADING:
            return "The parser is starting…"
        return "" if session.parser_helps else "The parser cannot help with this sentence."

    def refresh(self) -> None:
        session, advice, key = self._session, self._advice, self._editor.actions.key_text
        if advice.shows_differences != self._showed_differences:
            self._showed_differences, self._fixes_stand_in = advice.shows_differences, False
            self.setCurrentIndex(advice.shows_differences)
        if advice.previewed and advice.previewed.keep is None:
            self.setCurrentIndex(0)
        options = advice.alternatives or []
        if options != self._sketched:
            forms = [session.vocabulary.running_text(word) for word in session.tree.words] if options else []
            self._drawn.sketches = [Sketch(session.tree, each.tree, forms) for each in options]
            self._drawn.show_choices(())
            self._sketched = options
        rows = [
            Choice(each.name, each.detail, f"{percent(each.probability)}   {key(f'alternative_{rank}')}")
            for rank, each in enumerate(options, 1)
        ]
        if advice.alternatives is None:
            empty = "…"
        elif session.selection and session.selection.is_bracket:
            empty = "The parser has no alternatives here."
        else:
            empty = "Select a bracket to see other labels and attachments for it."
        previewed = options.index(advice.previewed) if advice.previewed in options else -1
        self.alternatives.fill(rows, previewed, self._why_silent() or empty)

        found, offered = advice.differences, advice.offered
        if not advice.shows_differences:
            empty = f"Press {key('differences')} to see where the parser disagrees with this tree."
        else:
            empty = "The parser agrees with this tree." if advice.is_assessed else "…"
        rows = [Choice(each.name, each.detail) for each in found]
        self.differences.fill(
            rows, found.index(offered) if offered in found else -1, self._why_silent() or empty
        )

        if self.currentWidget() is self.fixes:
            words = (
                [session.vocabulary.running_text(it) for it in session.sentence.words]
                if session.sentence
                else []
            )
            rows = [Choice(name_fix(fix), name_place(words, fix.span)) for fix in session.fixes]
            span = session.selection.span if session.selection else None
            current = next((row for row, fix in enumerate(session.fixes) if fix.span == span), -1)
            self.fixes.fill(rows, current, "Your pins and bans are listed here. Double-click one to lift it.")
        self.setTabText(2, f"Fixes {len(session.fixes)}" if session.fixes else "Fixes")

    def _preview(self, index: QModelIndex) -> None:
        self._advice.preview((self._advice.alternatives or [])[index.row()])

    def _take(self, index: QModelIndex) -> None:
        self._editor.attempt(partial(review.take_alternative, self._editor, index.row()))

    def _go_to_difference(self, index: QModelIndex) -> None:
        review.go_to_difference(self._editor, self._advice.differences[index.row()])

    def _go_to_fix(self, index: QModelIndex) -> None:
        self._session.go_to(self._session.index, span=self._session.fixes[index.row()].span)

    def _lift(self, index: QModelIndex) -> None:
        self._editor.attempt(partial(brackets.lift_fixes, self._editor, [self._session.fixes[index.row()]]))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._advice.preview(None)
        return False
