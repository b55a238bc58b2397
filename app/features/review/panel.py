"""The current sentence's comments: in a panel, and as marks on their brackets."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.canvas.look import comment_marks
from app.commands import comments
from app.commands.editor import Editor
from app.session.wording import subject_of
from app.widgets.parts import button, column, row
from app.widgets.threads import Shown, ThreadsView
from parser_core.corpus.comments import Comments, threads
from parser_core.corpus.sentence import Sentence


class CommentsPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self.view = editor, ThreadsView()
        self._shown: object = None
        adding = [
            button(text, partial(editor.actions.run, action), focus=False)
            for text, action in (("On the sentence…", "comment"), ("On the bracket…", "comment_on_bracket"))
        ]
        self.setLayout(column(self.view, row(*adding, spacing=6, margins=(8, 0, 8, 8)), grows=self.view))
        editor.session.sentence_changed.connect(self.refresh)
        editor.session.tree_changed.connect(self.refresh)

    def refresh(self) -> None:
        sentence = self._editor.session.sentence or Sentence()
        shown = [self._card(thread, sentence) for thread in threads(sentence.comments)]
        if self._shown != (now := [each[:2] for each in shown]):
            self._shown = now
            self.view.show_threads(shown, "This sentence has no comments.")
            self._editor.canvas.set_overlay("comments", comment_marks(sentence.comments))

    def _card(self, thread: Comments, sentence: Sentence) -> Shown:
        editor, last = self._editor, thread[-1]

        def run(command: Callable[..., object], subject: object) -> None:
            editor.finishing_typing.emit()
            editor.canvas.setFocus()
            editor.attempt(partial(command, editor, subject))

        buttons = {"Answer": partial(run, comments.answer, thread)}
        if not last.resolves:
            buttons["Resolve"] = partial(run, comments.resolve, thread)
        if last.text and last.author in ("", editor.settings.annotator):
            buttons["Change"] = partial(run, comments.reword, last)
        buttons["Delete"] = partial(run, comments.delete, thread)
        return Shown(subject_of(thread[0], sentence), thread, buttons, partial(self._select, thread))

    def _select(self, thread: Comments) -> None:
        session, first = self._editor.session, thread[0]
        if first.bracket and session.sentence:
            session.go_to(session.index, first.address_in(session.sentence.tree), first.bracket[:2])
            self._editor.canvas.setFocus()
