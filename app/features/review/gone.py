"""The comments of sentences that are no longer in the file, to read and to discard."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox

from app.commands.editor import Editor
from app.widgets import dialogs
from app.widgets.parts import Label
from app.widgets.threads import Shown, ThreadsView
from parser_core.corpus.comments import Comment, threads

_EXPLANATION = (
    "These sentences were removed or rewritten outside Espalier, or are in a merge conflict. Their words are not "
    "kept. A comment returns if its sentence does. What you discard here goes when you save."
)


class GoneComments(dialogs.Dialog):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._document = editor, editor.session.require_document()
        super().__init__(editor.window, "Comments of sentences that are gone", 560, 480)
        self.view, buttons = ThreadsView(), self.button_box()
        self.discard_button = buttons.addButton("Discard all", QDialogButtonBox.ButtonRole.DestructiveRole)
        self.discard_button.setAutoDefault(False)
        self.discard_button.clicked.connect(
            lambda: self._discard(each for gone in self._document.gone() for each in gone.state.comments)
        )
        self.fill(Label(_EXPLANATION, "muted", wrap=True), self.view, buttons, grows=self.view)
        self._refresh()

    def _place(self, before: int) -> str:
        if before >= len(self._document):
            return "It stood at the end of the file"
        return f"It stood before sentence {before + 1:,}: {self._document.preview(before)[:60]}"

    def _refresh(self) -> None:
        shown = [
            Shown(self._place(gone.before), thread, {"Discard": partial(self._discard, thread)})
            for gone in self._document.gone()
            for thread in threads(gone.state.comments)
        ]
        self.view.show_threads(shown, "There are none in this file.")
        self.discard_button.setEnabled(bool(shown))

    def _discard(self, comments: Iterable[Comment]) -> None:
        self._editor.attempt(partial(self._document.discard_comments, [each.id for each in comments]))
        self._refresh()
