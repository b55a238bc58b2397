"""Threads of comments, a card each."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton

from app.widgets.parts import Label, Part, column, named, page, row
from parser_core.corpus.comments import Comment, Comments

Command = Callable[[], object]


class Shown(NamedTuple):
    subject: str
    thread: Comments
    buttons: Mapping[str, Command] = {}
    on_click: Command | None = None


def signature(comment: Comment) -> str:
    """Who and when, in the reader's own time."""
    try:
        moment = datetime.datetime.fromisoformat(comment.date).astimezone()
        when = f"{moment.day} {moment:%b %Y, %H:%M}"
    except (ValueError, OverflowError, OSError):
        when = ""
    who = comment.author or "Unsigned"
    if comment.resolves:
        who = "✓ Resolved" + f" by {comment.author}" * bool(comment.author)
    return " · ".join(filter(None, [who, when]))


def _text(text: str, role: str = "", scale: float = 1.0) -> Label:
    label = Label(text, role, wrap=True, scale=scale)
    label.setMinimumWidth(1)
    return label


class Card(QFrame):
    def __init__(self, shown: Shown) -> None:
        super().__init__()
        self.setObjectName("card")
        self.shown, self.buttons = shown, dict[str, QToolButton]()
        faded = "muted" if shown.thread[-1].resolves else ""
        parts: list[Part] = [_text(shown.subject, faded or "title")]
        for comment in shown.thread:
            lines = [_text(signature(comment), "muted", 0.88)]
            if comment.text:
                lines.append(_text(comment.text, faded))
            parts.append(column(*lines, spacing=0, margins=(12 * bool(comment.answers), 0, 0, 0)))
        for name, command in shown.buttons.items():
            self.buttons[name] = made = QToolButton(autoRaise=True)
            made.setText(name)
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            made.clicked.connect(lambda _=False, command=command: command())
        if self.buttons:
            parts.append(row(None, *self.buttons.values(), spacing=0))
        self.setLayout(column(*parts, spacing=4, margins=(10, 8, 6, 4 if self.buttons else 8)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.shown.on_click:
            self.shown.on_click()


class ThreadsView(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        named("Comments", self)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards: list[Card] = []

    def show_threads(self, threads: Sequence[Shown], otherwise: str) -> None:
        """The open ones come first."""
        self.cards = [Card(each) for each in sorted(threads, key=lambda each: each.thread[-1].resolves)]
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may have asked for this.
        parts: Sequence[Part] = self.cards if threads else [_text(otherwise, "muted")]
        self.setWidget(page(column(*parts, None, margins=(8, 8, 8, 8))))
