"""The small parts that panels and dialogs are built from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QFont, QFontDatabase
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QGridLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QWidget,
)

Part = QWidget | QLayout | None  # None is a stretch
Margins = tuple[int, int, int, int]  # left, top, right, bottom
_Widget = TypeVar("_Widget", bound=QWidget)


class Label(QLabel):
    """It never takes its text for HTML. The roles are the theme's: "muted", "warning" and "title"."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False, scale: float = 1.0) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setText(text)
        self.setProperty("role", role)
        if scale != 1:
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * scale)
            self.setFont(font)

    def say(self, message: str, warning: bool = False, otherwise: str = "muted") -> None:
        self.setText(message)
        self.setProperty("role", "warning" if warning else otherwise)
        self.style().polish(self)

    def complain(self, refusal: str) -> None:
        self.say(f"⚠ {as_sentence(refusal)}", warning=True)
        self.show()

    def clipped(self) -> "Label":
        """Long text is cut off, and does not widen the window."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return self


class OrElse(QStackedWidget):
    """Some content, or a line that says why there is none."""

    def __init__(self, content: QLayout) -> None:
        super().__init__()
        self.reason = Label(role="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setMargin(16)
        self.reason.setObjectName("empty")
        self.addWidget(self.reason)
        self.addWidget(page(content))

    def show_content(self, shown: bool, otherwise: str) -> None:
        self.reason.setText(otherwise)
        self.setCurrentIndex(shown)


def named(name: str, widget: _Widget) -> _Widget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def combo(name: str, options: Mapping[Any, str]) -> QComboBox:
    """`options` takes each value to its text."""
    box = named(name, QComboBox())
    for value, text in options.items():
        box.addItem(text, value)
    return box


def delay(owner: QObject, milliseconds: int, then: Callable[[], object]) -> QTimer:
    """Starting it again while it runs puts `then` off."""
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(then)
    return timer


def fixed_font() -> QFont:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)


def utf16_length(text: str) -> int:
    """Qt counts a character beyond the basic plane as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def button(text: str, on_click: Callable[[], object], tip: str = "", focus: bool = True) -> QPushButton:
    """Without `focus`, the keys stay where they are when it is clicked."""
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    if not focus:
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda: on_click())
    return made


def row(*parts: Part, grows: Part = None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    """Side by side. The part that `grows` takes the spare room."""
    layout = column(*parts, grows=grows, spacing=spacing, margins=margins)
    layout.setDirection(QBoxLayout.Direction.LeftToRight)
    return layout


def column(*parts: Part, grows: Part = None, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part, part is grows)
        else:
            layout.addLayout(part, part is grows)
    return layout


def sections(contents: Mapping[str, QLayout], top: int = 0) -> QGridLayout:
    """A form with a bold title at the left of each part."""
    grid = QGridLayout()
    grid.setContentsMargins(0, top, 0, 0)
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(16)
    grid.setColumnStretch(1, 1)
    for number, (title, layout) in enumerate(contents.items()):
        heading = Label(title, "title")
        heading.setContentsMargins(0, 4, 0, 0)
        grid.addWidget(heading, number, 0, Qt.AlignmentFlag.AlignTop)
        grid.addLayout(layout, number, 1)
    return grid


def is_left(event: QEvent) -> bool:
    """Whether the user has taken the focus away. Another window or a menu only borrows it."""
    borrowed = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
    return isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in borrowed


def page(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def pane(title: Label, body: QWidget, *others: Part) -> QWidget:
    title.setMinimumWidth(1)
    return page(column(title, body, *others, grows=body, margins=(4, 4, 4, 4)))


def split(orientation: Qt.Orientation, first: QWidget, second: QWidget, ratio: float = 1) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([2000, round(2000 * ratio)])
    return splitter


def table(name: str, headings: Sequence[str], stretched: int = 0) -> QTreeWidget:
    view = named(name, QTreeWidget())
    view.setRootIsDecorated(False)
    view.setAlternatingRowColors(True)
    view.setHeaderLabels(list(headings))
    view.setStyleSheet("QTreeView::item { padding: 3px 6px; }")
    view.header().setStretchLastSection(False)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.header().setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
    return view


def as_sentence(message: str) -> str:
    """A one-line refusal as a dialog shows it. A path or a name at its start keeps its case."""
    first = message.partition(" ")[0]
    return (capitalised(message) if first.isalpha() else message).rstrip(".") + "."


def capitalised(message: str) -> str:
    return message[:1].upper() + message[1:]
