"""Adjudicating the two sides of a merge conflict, in the document that holds it."""

from PySide6.QtWidgets import QDialogButtonBox

from app.commands.editor import Editor
from app.features.comparison.adjudication_view import AdjudicationView
from app.session.history import Change
from app.widgets import dialogs
from app.widgets.parts import Label, row
from parser_core.agreement.merges import Merge, conflict_at
from parser_core.basics.errors import InputError


class ConflictWindow(dialogs.Dialog):
    """For the conflict on screen, or else the document's first."""

    def __init__(self, editor: Editor) -> None:
        session, document = editor.session, editor.session.require_document()
        conflicts = ((at, conflict_at(document, at)) for at in (session.index, *range(len(document))))
        index, conflict = next((each for each in conflicts if each[1]), (0, None))
        if conflict is None:
            raise InputError("This file has no merge conflict.")
        session.go_to(index)
        self._editor, self._document, self._damaged = editor, document, document[index]
        self._merge = Merge(document, index)
        size = dialogs.ROOMY
        super().__init__(editor.window, f"Merge conflict in {document.name}", size.width(), size.height())
        self.adjudication, self.status = AdjudicationView(editor), Label(role="muted", wrap=True)
        buttons = self.button_box(QDialogButtonBox.StandardButton.Cancel)
        self.apply_button = buttons.addButton(
            "Put the result in the file", QDialogButtonBox.ButtonRole.ApplyRole
        )
        self.apply_button.setShortcut("Ctrl+S")
        self.apply_button.setDefault(True)
        self.apply_button.clicked.connect(
            lambda: dialogs.guarded(self, "The conflict is still there.", self._apply)
        )
        self.fill(self.adjudication, row(self.status, buttons, grows=self.status), grows=self.adjudication)
        self.adjudication.begin(
            self._merge.proceedings, [conflict.our_name or "ours", conflict.their_name or "theirs"]
        )
        self.adjudication.decided.connect(self._count)
        self.adjudication.setFocus()
        dialogs.fill_a_small_screen(self)
        editor.closing.connect(self.reject)
        self._count()

    def _count(self) -> None:
        proceedings = self._merge.proceedings
        self.apply_button.setEnabled(proceedings.settled == len(proceedings.disagreements))
        self.status.say(*self.adjudication.standing())

    def _apply(self) -> None:
        session, document = self._editor.session, self._document
        places = range(len(document)) if document is session.document else ()
        index = next((at for at in places if document.is_damaged(at) and document[at] == self._damaged), None)
        if index is None:
            raise InputError("The main window no longer shows this conflict. Go back to its file first.")
        session.go_to(index)
        session.commit(
            "Settle the merge conflict", [Change(document, index, [self._damaged], self._merge.sentences())]
        )
        self._editor.tell("The conflict is settled. Save the file, and then tell git so.")
        self.accept()

    def done(self, result: int) -> None:
        """Choices that were not applied wait in their journal for the next time."""
        self.adjudication.halt()
        self._merge.proceedings.close(keep_recovery=not result)
        super().done(result)
