"""The preview of the empty elements that the model proposes for a whole file."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt

from app.assistant.changes import empty_element_changes
from app.assistant.suggestions import describe_proposal
from app.canvas.look import Look
from app.commands.editor import Editor
from app.processes.asker import Asker
from app.session.history import Change
from app.session.wording import count_of, will_change
from app.views.preview import Preview
from app.widgets import parts
from app.widgets.dialogs import Dialog
from app.widgets.parts import Label
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.corpus.sentence import Sentence, Status
from parser_core.edits.fixing import Edit, in_step
from parser_core.parsing.route import advance
from parser_core.worker.parsing import AddMissing, RatedTree
from parser_core.worker.protocol import Failure


class _Proposed(NamedTuple):
    sentence: int
    before: Sentence
    proposal: RatedTree


class ProposalsDialog(Dialog):
    """The list fills while the model reads. Nothing changes until Add."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Propose empty elements", 1100, 660)
        self._editor, self._document = editor, editor.session.require_document()
        self._read = self._refused = 0
        self._parser = Asker(editor.session.client, self)
        columns = [
            Column("Sentence", lambda row: row.sentence + 1, 104),
            Column("Proposed", lambda row: describe_proposal(row.proposal)),
            Column("Words", lambda row: " ".join(row.before.words), 320),
        ]
        self.model = RowsModel(columns, self, ticked=True)
        self.view = RowsView(self.model, "Proposals")
        self.canvas = Preview(editor.session, "The sentence with its proposals")
        self.summary = Label(role="muted", wrap=True)
        buttons, self.add_button = self.confirming("Add")
        halves = parts.split(Qt.Orientation.Vertical, self.view, self.canvas, 2)
        self.fill(halves, parts.row(self.summary, *self.model.tick_buttons(), buttons, grows=self.summary))
        buttons.accepted.connect(lambda: editor.attempt(self._add))
        self.finished.connect(self._parser.drop)
        self.model.dataChanged.connect(self._count)
        self.view.selectionModel().currentRowChanged.connect(self._show_tree)
        self.view.setFocus()
        self._ask()

    def _ask(self) -> None:
        while not self._parser.awaited and self._read < len(self._document):
            index, self._read = self._read, self._read + 1
            sentence = None if self._document.needs_parse(index) else self._document[index]
            if sentence and sentence.tree and sentence.words:
                take = partial(self._take, index, sentence)
                self._parser.ask(AddMissing(sentence.tree, sentence.fixes), take, take)
        self._count()

    def _take(self, index: int, before: Sentence, reply: RatedTree | Failure) -> None:
        if isinstance(reply, Failure):
            self._refused += 1
        elif reply.confidence:
            self.model.add_rows([row := _Proposed(index, before, reply)])
            self.model.tick(before.status is not Status.ACCEPTED, [row])
            if self.view.current_row() is None:
                self.view.make_current(0)
        self._ask()

    def _show_tree(self) -> None:
        row = self.view.current_row()
        tree, confidence = row.proposal
        added = empty_element_changes(row.before.tree, tree)
        self.canvas.set_tree(tree)
        self.canvas.set_look(Look(changed=added, proposed=added, empty_confidence=confidence))
        self.canvas.show_spans(sorted(added))

    def _count(self) -> None:
        rows = self.model.rows
        ticked = len(self.model.ticked_rows())
        self.add_button.setEnabled(ticked > 0)
        if rows:
            facts = [will_change(ticked, len(rows), "sentence")]
        else:
            facts = [] if self._parser.awaited else ["The model finds no empty element missing in this file."]
        if self._parser.awaited:
            facts.append(f"Reading… {self._read:,} of {len(self._document):,}.")
        if any(row.before.status is Status.ACCEPTED and not self.model.is_ticked(row) for row in rows):
            facts.append("Accepted sentences start unticked.")
        if self._refused:
            facts.append(f"The model could not read {count_of(self._refused, 'sentence')}.")
        self.summary.setText(" ".join(facts))

    def _add(self) -> None:
        changes = []
        for row in self.model.ticked_rows():
            before, tree = row.before, row.proposal.tree
            if self._document[row.sentence] == before:
                after = advance(before, Edit(tree, in_step(tree, before.fixes), by_hand=False))
                # Nobody has read an untouched sentence yet.
                status = before.status if before.status is Status.UNTOUCHED else after.status
                changes.append(Change.of(self._document, row.sentence, replace(after, status=status)))
        if changes:
            self._editor.session.commit("Add proposed empty elements", changes)
        self._editor.tell(f"Added empty elements to {count_of(len(changes), 'sentence')}.")
        self.accept()
