"""A sentence as running text, with some of its words shaded."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from app.canvas.ink import font
from app.widgets.rows import direction_of
from app.widgets.theme import current_theme
from parser_core.trees.tree import Span


class SentenceText(QTextBrowser):
    word_clicked = Signal(int)

    def __init__(self, fewest_lines: int, most_lines: int) -> None:
        super().__init__(openLinks=False)
        self._lines = fewest_lines, most_lines
        self._shown: object = None
        self._offsets = [0]
        self.setObjectName("sentence")
        self.setAccessibleName("The sentence")
        self.setFont(font("word"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()
        self.anchorClicked.connect(lambda link: self.word_clicked.emit(int(link.toString())))

    def show_words(self, words: Sequence[str], shaded: Span | None) -> None:
        if (words, current_theme()) != self._shown:
            self._shown = words, current_theme()
            self._write(words)
        marks = []
        if shaded and shaded[0] < shaded[1] <= len(words):
            cursor, style, mark = self.textCursor(), QTextCharFormat(), QTextEdit.ExtraSelection()
            cursor.setPosition(self._offsets[shaded[0]])
            self.setTextCursor(cursor)
            cursor.setPosition(self._offsets[shaded[1]] - 1, QTextCursor.MoveMode.KeepAnchor)
            style.setBackground(QColor(current_theme().wash))
            mark.cursor, mark.format = cursor, style
            marks.append(mark)
        self.setExtraSelections(marks)

    def _write(self, words: Sequence[str]) -> None:
        self.clear()
        self._offsets, cursor, style = [0], self.textCursor(), QTextCharFormat()
        style.setAnchor(True)
        cursor.beginEditBlock()
        block = QTextBlockFormat()
        block.setLayoutDirection(direction_of(" ".join(words)))
        cursor.setBlockFormat(block)
        for position, word in enumerate(words):
            style.setAnchorHref(str(position))
            cursor.insertText(word[:200] + " ", style)
            self._offsets.append(cursor.position())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _fit(self) -> None:
        line, needed = self.fontMetrics().lineSpacing(), self.document().size().height()
        fewest, most = self._lines
        self.setFixedHeight(round(min(max(needed, fewest * line), most * (line + 1))) + 4)
