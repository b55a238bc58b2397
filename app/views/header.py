"""Above the canvas: the whole sentence as running text, with its state and comment."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from app.canvas.views import VIEWS
from app.commands import viewing
from app.commands.editor import Editor
from app.processes.parser_client import State
from app.session.wording import comment_line, count_of
from app.views.sentence_text import SentenceText
from app.widgets.parts import Label, capitalised, column, row
from parser_core.corpus.sentence import Origin, Status
from parser_core.corpus.state.review import signed_standing

_SOURCES = {Origin.PREDICTED: "Predicted", Origin.ONCE_ACCEPTED: "Accepted before"}


class Header(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setObjectName("header")
        self._editor, self._session = editor, editor.session
        self.title, self.state, self.comment = Label(role="title"), Label(role="muted"), Label(role="warning")
        self.comment.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.state.setMinimumWidth(1)
        self.text = SentenceText(fewest_lines=2, most_lines=4)
        self.text.word_clicked.connect(self._select_word)
        top = row(self.title, self.state, self.comment.clipped(), grows=self.comment, spacing=12)
        self.setLayout(column(top, self.text, spacing=4, margins=(16, 5, 12, 5)))
        session = self._session
        for signal in (session.sentence_changed, session.tree_changed, session.selection_changed):
            signal.connect(self.refresh)
        session.options_changed.connect(self.refresh)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_on_comment = self.comment.text() and self.comment.geometry().contains(event.position().toPoint())
        if is_on_comment and "comments" in self._editor.panels:
            self._editor.show_panel("comments", focus=False)

    def _select_word(self, position: int) -> None:
        self._session.select_word(position)
        self._editor.canvas.setFocus()

    def _describe(self) -> str:
        session, sentence, document = self._session, self._session.sentence, self._session.require_document()
        assert sentence is not None
        if sentence.damage:
            return f"Damaged, at line {sentence.damage.line:,} of the file"
        if sentence.tree is not None:
            source = _SOURCES.get(sentence.origin) or ("Draft" if document.draft else "From the file")
            source = "By hand" if session.parser_bar and session.is_predicted and sentence.fixes else source
        elif cause := self._editor.assistant.lookahead.refusal(sentence.words):
            source = f"Not parsed: {cause}"
        else:
            source = "Not parsed" if session.client.state is State.FAILED else "Waiting for the parser"
        status = capitalised(signed_standing(sentence))
        facts = [status, source, count_of(len(sentence.words), "word")]
        if sentence.status is Status.ACCEPTED and sentence.origin is not Origin.LOADED:
            del facts[1]
        return "  ·  ".join(facts)

    def refresh(self) -> None:
        session, sentence = self._session, self._session.sentence
        self.setVisible(sentence is not None)
        if sentence is None:
            return
        self.title.setText(f"Sentence {session.index + 1:,} of {len(session.require_document()):,}")
        self.state.setText(self._describe())
        comment, room = comment_line(sentence), max(self.comment.width(), 200)
        self.comment.setText(self.fontMetrics().elidedText(comment, Qt.TextElideMode.ElideRight, room))
        self.comment.setToolTip(comment and f"<p>{html.escape(comment.removeprefix('✎ '))}</p>")
        # Levels is itself running text, and needs the height.
        self.text.setVisible(not VIEWS[viewing.options(session).view].layout.words_in_a_row)
        words = [session.vocabulary.running_text(word) for word in sentence.words]
        self.text.show_words(words, session.selection.span if session.selection else None)
