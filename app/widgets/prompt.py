"""One line to type into, with choices under it. It lies over the window, so no key is lost while it opens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.widgets.keyboard import latin_key
from app.widgets.parts import Label, capitalised, column, is_left
from app.widgets.popups import clear_of
from app.widgets.rows import Index, is_cut, paint_current, paint_text
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError

NO_MATCH = "Nothing matches that."
_Item = TypeVar("_Item")
_ROWS = 6
_ROW_PADDING = 10
_MOST_CHOICES = 200
_BARS, _STATUS_BAR = 64, 20  # They stay in sight, as do the menus.
_HELD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


@dataclass(frozen=True)
class Choice:
    name: str
    meaning: str = ""
    aside: str = ""  # a key or a probability, at the right
    value: str | None = None  # the answer, where it is not the name
    is_new: bool = False  # nothing but what was typed

    @property
    def answer(self) -> str:
        return self.name if self.value is None else self.value


@dataclass(frozen=True)
class Question:
    """`on_answer` may raise InputError, and the question then stays open."""

    title: str
    on_answer: Callable[[str], object]
    text: str = ""
    choices: Callable[[str], Sequence[Choice]] | None = None
    select_text: bool = False
    width: int = 400
    keeps_text: bool = False  # Leaving by any way but Esc answers it.
    answers_digits: bool = False  # A digit alone answers it, without Enter.
    on_typing: Callable[[str | None], object] | None = None  # hears each change, and None at the end


def matching(choices: list[Choice], typed: str) -> list[Choice]:
    """Choices that hold every typed word. Those that hold them in the name come first."""
    words = typed.casefold().split()
    found = [
        each for each in choices if all(word in f"{each.name} {each.meaning}".casefold() for word in words)
    ]
    return sorted(
        found,
        key=lambda each: (
            not each.name.casefold().startswith(typed.casefold()),
            not all(word in each.name.casefold() for word in words),
        ),
    )


def numbered(items: Sequence[_Item], answer: str) -> _Item:
    """The one whose number, from 1, was given."""
    if not (answer.isdecimal() and 0 < int(answer) <= len(items)):
        raise InputError(NO_MATCH)
    return items[int(answer) - 1]


class ChoiceDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + _ROW_PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if is_cut(option):
            return
        if option.state & QStyle.StateFlag.State_Selected:
            paint_current(painter, option.rect)
        self.paint_line(painter, option, option.rect, index)

    def paint_line(self, painter: QPainter, option: QStyleOptionViewItem, line: QRect, index: Index) -> None:
        theme, choice = current_theme(), index.data(Qt.ItemDataRole.UserRole)
        painter.setFont(option.font)
        rect = line.adjusted(10, 0, -8, 0)
        rect.setRight(rect.right() - paint_text(painter, rect, choice.aside, theme.muted, right=True) - 8)
        rect.setLeft(
            rect.left() + max(paint_text(painter, rect, choice.name, theme.text, strong=True) + 10, 58)
        )
        paint_text(painter, rect, choice.meaning, theme.muted)


class ChoiceList(QListWidget):
    """Never takes the focus, which stays where the keys are typed."""

    def __init__(self) -> None:
        super().__init__()
        self.choices: Sequence[Choice] = ()
        self.setItemDelegate(ChoiceDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def row_height(self) -> int:
        return self.fontMetrics().height() + _ROW_PADDING

    def show_choices(self, choices: Sequence[Choice], current: int = -1) -> None:
        if choices != self.choices:
            self.choices = choices
            self.clear()
            for choice in choices:
                item = QListWidgetItem(f"{choice.name} {choice.meaning}", self)
                item.setData(Qt.ItemDataRole.UserRole, choice)
        self.setCurrentRow(current)


class Prompt(QFrame):
    def __init__(self, parent: QWidget, return_focus: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("prompt")
        self.question: Question | None = None
        self._return_focus = return_focus
        self._near = QRect()
        self._drawing: QRect | None = None
        self.title = Label(role="muted", wrap=True)
        self.line = QLineEdit()
        self.list = ChoiceList()
        self.error = Label(role="warning", wrap=True)
        self.setLayout(column(self.title, self.line, self.list, self.error, margins=(10, 8, 10, 8)))
        self.line.installEventFilter(self)
        self.line.textChanged.connect(self._offer)
        self.line.textChanged.connect(self._report_typing)
        self.list.clicked.connect(self._answer)
        self.hide()

    def ask(self, question: Question, near: QRect, drawing: QRect | None = None) -> None:
        """Open beside `near`, a rectangle in the parent, and if it can be, clear of `drawing` too."""
        self._report_typing(None)
        self.question, self._near, self._drawing = question, near, drawing
        self.title.setText(question.title)
        self.line.setAccessibleName(question.title)
        self.line.setText(question.text)
        if question.select_text:
            self.line.selectAll()
        self._offer()
        self.show()
        self.raise_()
        self.line.setFocus()

    def dismiss(self) -> None:
        if self.question:
            self._report_typing(None)
            self.question = None
            if self.line.hasFocus():
                self._return_focus.setFocus()
            self.hide()

    def _report_typing(self, text: str | None) -> None:
        if self.question and self.question.on_typing:
            self.question.on_typing(text)

    def keep_text(self) -> None:
        if self.question and self.question.keeps_text:
            self._answer()

    def refresh(self) -> None:
        """Ask for the choices again, unless the user is moving through them."""
        if self.list.currentRow() <= 0 and self.error.isHidden():
            self._offer()

    def _offer(self) -> None:
        if self.question:
            offered = self.question.choices
            self.list.show_choices(offered(self.line.text())[:_MOST_CHOICES] if offered else (), 0)
            self.list.setVisible(offered is not None)
            self.list.setFixedHeight(min(self.list.count(), _ROWS) * self.list.row_height() + 2)
            self.error.hide()
            self._place(self.question)

    def _place(self, question: Question) -> None:
        window, layout = self.parentWidget(), self.layout()
        assert window is not None and layout is not None
        width = min(question.width, window.width() - 16)
        layout.invalidate()
        height = layout.totalHeightForWidth(width)
        # The line stays where it is as the list under it grows and shrinks.
        spare = _ROWS * self.list.row_height() + 2 - self.list.height() if question.choices else 0
        place = clear_of(
            self._near,
            QSize(width, height + spare),
            window.rect().adjusted(0, _BARS, 0, -_STATUS_BAR),
            may_narrow=True,
            drawing=self._drawing,
        )
        self.setGeometry(place.x(), place.y(), place.width(), layout.totalHeightForWidth(place.width()))

    def _answer(self) -> None:
        question, row, text = self.question, self.list.currentRow(), self.line.text()
        if question is None:
            return
        self.dismiss()
        try:
            question.on_answer(self.list.choices[row].answer if row >= 0 else text)
        except InputError as error:
            self.ask(question, self._near, self._drawing)
            self.line.setText(text)
            self.error.setText(capitalised(str(error)))
            self.error.show()
            self._place(question)

    def _offers_latin_only(self) -> bool:
        """As with labels and tags, which are then typed without changing the keyboard's layout."""
        choices = self.question.choices("") if self.question and self.question.choices else ()
        return bool(choices) and all(choice.name.removesuffix("…").isascii() for choice in choices)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_left(event):
            self.keep_text()
            self.dismiss()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key, row = event.key(), self.list.currentRow()
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._answer()
            elif key == Qt.Key.Key_Escape:
                self.dismiss()
            elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.list.setCurrentRow(
                    (row + (1 if key == Qt.Key.Key_Down else -1)) % (self.list.count() or 1)
                )
            elif key == Qt.Key.Key_Tab:
                if row >= 0:
                    self.line.setText(self.list.choices[row].answer)
            elif self.question and self.question.answers_digits and event.text().isdecimal():
                self.line.setText(event.text())
                self._answer()
            elif (latin := latin_key(event)) and not event.modifiers() & _HELD and self._offers_latin_only():
                self.line.insert(latin)
            else:
                return False
            return True
        return False
