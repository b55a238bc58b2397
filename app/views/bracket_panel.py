"""The sentence as bracket text, live and editable. A damaged tree is mended here."""

import re
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from app.commands.editor import Editor
from app.session.history import Change
from app.widgets.parts import (
    Label,
    button,
    column,
    delay,
    fixed_font,
    is_left,
    named,
    page,
    row,
    utf16_length,
)
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.edits.words import retype
from parser_core.formats.brackets.errors import BracketError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.brackets.writer import format_tree
from parser_core.parsing.route import advance
from parser_core.trees.tree import Tree

_BRACKET = re.compile(r"[()]")
_MARKUP = re.compile(r"\(([^\s()]*)|\)")
_LONGEST_TEXT = 300_000
_LAG_MS = 120
_RECORDING_MS = 300


def partner_of(text: str, offset: int) -> int | None:
    """Where the bracket that pairs with the one at `offset` is."""
    opened = []
    for found in _BRACKET.finditer(text):
        if found[0] == "(":
            opened.append(found.start())
        elif opened and offset in (pair := (opened.pop(), found.start())):
            return sum(pair) - offset
    return None


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        theme = current_theme()
        for found in _MARKUP.finditer(text) if len(text) < 2000 else ():
            start = utf16_length(text[: found.start()])
            self.setFormat(start, 1, QColor(theme.muted))
            if found[1]:
                self.setFormat(start + 1, utf16_length(found[1]), QColor(theme.accent))


class BracketPanel(QWidget):
    """Typing is applied with Ctrl+Enter or on leaving. Text with an error is kept with its sentence."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        self._base = ""  # the text of the sentence as it stands
        self._document: StoredDocument | None = None  # the one that the text belongs to
        self._error: BracketError | None = None
        self._place: object = None
        self.text_box = named("Bracket text", QPlainTextEdit())
        self.text_box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text_box.setTabChangesFocus(True)
        fixed = fixed_font()
        fixed.setPixelSize(12)
        self.text_box.setFont(fixed)
        self.highlighter = _Highlighter(self.text_box.document())
        self.problem = Label(role="warning", wrap=True)
        self.apply_button = button("Apply", self.apply, "Ctrl+Enter", focus=False)
        buttons = row(None, self.apply_button, button("Revert", self.revert, "Esc", focus=False))
        self._footer = page(column(self.problem, buttons, margins=(8, 6, 8, 6)))
        self.setLayout(column(self.text_box, self._footer, grows=self.text_box, spacing=0))
        self._footer.hide()
        self.setFocusProxy(self.text_box)
        editor.finishing_typing.connect(self.apply_if_sound)
        editor.theme_changed.connect(self.highlighter.rehighlight)
        self._session.typing_dropped.connect(self._show_base)
        self.text_box.installEventFilter(self)
        self.text_box.textChanged.connect(self._check)
        self.text_box.cursorPositionChanged.connect(self._mark)
        # After a fix the text waits a moment, so that the tree and its re-decode are painted first.
        self._catching_up = delay(self, _LAG_MS, self._show_sentence)
        self._recording = delay(self, _RECORDING_MS, self._record_typing)
        self._session.sentence_changed.connect(self._show_sentence)
        for signal in (self._session.tree_changed, self._session.selection_changed):
            signal.connect(self._catching_up.start)

    def sizeHint(self) -> QSize:
        return QSize(320, 420)

    @property
    def _typing(self) -> dict[str, str]:
        return {} if self._document is None else self._document.typing

    def _record_typing(self) -> None:
        for document in self._session.open_documents():
            document.record_typing()

    def _text(self) -> str:
        # toPlainText would turn a no-break space, which is part of a word, into a space.
        return self.text_box.document().toRawText().replace("\u2029", "\n")

    def _show_sentence(self) -> None:
        sentence, base = self._session.sentence, ""
        if sentence and sentence.damage:
            base = re.sub(r"\r\n?", "\n", sentence.damage.text)
        elif sentence and sentence.tree:
            base = format_tree(sentence.tree, "penn")
        too_long = len(base) > _LONGEST_TEXT
        self.text_box.setReadOnly(too_long or not base)
        self.text_box.setPlaceholderText("This is too long to edit here." if too_long else "No tree yet.")
        base = "" if too_long else base
        if base != self._base or self._document is not self._session.document:
            if self._base in self._typing and self._same_place():
                self._typing[base] = self._typing.pop(self._base)  # The tree has changed under the typing.
                self._base = base
                self._check()
                return
            place = self.text_box.verticalScrollBar().value() if self._same_place() else 0
            self._base, self._document = base, self._session.document
            self.text_box.setPlainText(self._typing.get(base, base))
            self.text_box.verticalScrollBar().setValue(place)
        self._place = self._present_place()
        self._mark()

    def _same_place(self) -> bool:
        return self._place == self._present_place()

    def _present_place(self) -> object:
        """With the length, since a deletion or a merge puts another sentence at the same index."""
        return self._session.document, self._session.index, len(self._session.document or ())

    def _read(self) -> list[Tree]:
        """The typed tree. Damage may turn out to have been several."""
        text, sentence = self._text(), self._session.sentence
        try:
            return [parse_tree(text)]
        except BracketError:
            data = text.encode(errors="replace")
            pieces = [data[start:end] for start, end, sound in scan(data) if sound]
            covers_all = b"".join(b"".join(pieces).split()) == b"".join(data.split())
            if not (sentence and sentence.damage and pieces and covers_all):
                raise
            return [parse_tree(piece.decode()) for piece in pieces]

    def _check(self) -> None:
        text, sentence = self._text(), self._session.sentence
        self._typing.pop(self._base, None)
        if typed := text != self._base:
            self._typing[self._base] = text
            if self._document is not None:
                self._document.typed_at[self._base] = self._session.index
        if not self._recording.isActive():  # Steady typing must not put the record off.
            self._recording.start()
        self._error = None
        if typed or (text and sentence and sentence.damage):
            try:
                self._read()
            except BracketError as error:
                self._error = error
        wrong = self._error
        self.problem.setText(f"Line {wrong.line}, column {wrong.column}: {wrong.cause}" if wrong else "")
        self.apply_button.setEnabled(wrong is None)
        self._footer.setVisible(typed or wrong is not None)
        self._mark()

    def _mark(self) -> None:
        theme, text, marks = current_theme(), self._text(), []
        if self._error:
            marks.append((min(self._error.offset, len(text) - 1), theme.doubt, theme.canvas))
        if self.text_box.hasFocus():
            units = text.encode("utf-16-le", "surrogatepass")[: 2 * self.text_box.textCursor().position()]
            cursor = len(units.decode("utf-16-le", "surrogatepass"))
            at = next(
                (at for at in (cursor - 1, cursor) if at >= 0 and text[at : at + 1] in ("(", ")")), None
            )
            if at is not None and (partner := partner_of(text, at)) is not None:
                marks = [(at, theme.changed, theme.text), (partner, theme.changed, theme.text), *marks]
        self.text_box.setExtraSelections(
            [self._marked(utf16_length(text[: max(at, 0)]), *colours) for at, *colours in marks]
            or self._show_selection(text)
        )

    def _show_selection(self, text: str) -> list[QTextEdit.ExtraSelection]:
        """Shade the node that is selected on the canvas, and bring it into view."""
        selection = self._session.selection
        if selection is None or text != self._base or self.text_box.hasFocus():
            return []
        bracketed = [
            at.address for at in selection.outline.tree.locate() if isinstance(at.node, Tree) or at.node.tag
        ]
        openers = [found.start() for found in re.finditer(r"\(", text)]
        if len(openers) != len(bracketed) or selection.focus not in bracketed:
            return []
        start = openers[bracketed.index(selection.focus)]
        mark = self._marked(utf16_length(text[:start]), current_theme().wash)
        cursor, bar = mark.cursor, self.text_box.verticalScrollBar()
        if not 0 <= cursor.blockNumber() - bar.value() < bar.pageStep():
            bar.setValue(cursor.blockNumber() - 2)
        cursor.setPosition(
            utf16_length(text[: (partner_of(text, start) or start) + 1]), QTextCursor.MoveMode.KeepAnchor
        )
        mark.cursor = cursor
        return [mark]

    def _marked(self, position: int, background: str, ink: str = "") -> QTextEdit.ExtraSelection:
        cursor = QTextCursor(self.text_box.document())
        style, mark = QTextCharFormat(), QTextEdit.ExtraSelection()
        cursor.setPosition(position)
        cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
        style.setBackground(QColor(background))
        if ink:
            style.setForeground(QColor(ink))
            style.setFontUnderline(True)
        mark.cursor, mark.format = cursor, style
        return mark

    def apply_if_sound(self) -> bool:
        """Whether nothing typed is left over."""
        session, sentence = self._session, self._session.sentence
        if self._base not in self._typing or sentence is None:
            return True
        typed = self._typing.pop(base := self._base)
        try:
            first, *others = self._read()
            edit = retype(sentence.tree, sentence.fixes, first)
            if sentence.damage:
                mended = [
                    advance(replace(sentence, tree=first), edit),
                    *(Sentence(tree=tree) for tree in others),
                ]
                session.commit(
                    "Mend the tree", [Change(session.require_document(), session.index, [sentence], mended)]
                )
            else:
                session.edit("Edit the bracket text", edit)
        except InputError as error:
            self._typing[base] = typed
            if self._error is None:
                self.problem.setText(str(error))
            return False
        self._show_sentence()
        self._show_base()
        return True

    def apply(self) -> None:
        if self.apply_if_sound():
            self._editor.canvas.setFocus()
        elif self._error:
            cursor = self.text_box.textCursor()
            cursor.setPosition(utf16_length(self._text()[: self._error.offset]))
            self.text_box.setTextCursor(cursor)

    def revert(self) -> None:
        self._show_base()
        self._editor.canvas.setFocus()

    def _show_base(self) -> None:
        self.text_box.setPlainText(self._base)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.gotFocus():
            self._show_sentence()
        elif is_left(event):
            self.apply_if_sound()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self.apply()
                return True
            if event.key() == Qt.Key.Key_Escape:
                self.revert()
                return True
        return False
