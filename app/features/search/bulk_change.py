"""What a script and a change of labels share: a list to tick, and one undo step across the files of a folder."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShortcut

from app.commands.editor import Editor
from app.session.history import Change
from app.session.wording import count_of
from app.views.results.scope import Scope
from app.widgets import parts
from app.widgets.dialogs import Dialog
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.search.rewriting import broken_fixes, with_tree
from parser_core.trees.tree import Tree
from parser_core.worker.results import Result, SentenceKey, tree_stamp

_SLICE_SECONDS = 0.03


class BulkChange(Dialog):
    """A subclass lays out the parts, fills `model`, and says what becomes of a tree."""

    applied = Signal(object, str)  # the new sentences, none or one, by their keys; and what the user was told

    def __init__(self, editor: Editor, title: str, size: tuple[int, int], columns: Sequence[Column]) -> None:
        super().__init__(editor.window, title, *size)
        self.editor, self.session, self.scope = editor, editor.session, Scope(editor)
        self._documents: dict[int, StoredDocument] = {}
        self._work: Iterator[int] = iter(())
        self._working = QTimer(self, interval=0)
        self._working.timeout.connect(self._go_on)
        place = Column("Sentence", self._place, 190 if self.session.file_count > 1 else 104)
        self.model = RowsModel([place, *columns], self, ticked=True)
        self.view = RowsView(self.model, "Preview")
        self.summary = parts.Label(role="muted", wrap=True)
        self.buttons, self.apply_button = self.confirming("Change")
        self.footer = parts.row(self.summary, self.buttons, grows=self.summary)
        self.ticks = self.model.tick_buttons()
        space = QShortcut(Qt.Key.Key_Space, self.view, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(self._switch_current)
        self.buttons.accepted.connect(self._begin)
        self.finished.connect(self._working.stop)
        self.model.dataChanged.connect(self.count)

    def step_title(self) -> str:
        raise NotImplementedError

    def changing(self) -> Sequence[Result]:
        raise NotImplementedError

    def outcome(self, tree: Tree, rows: list[Any]) -> Tree | None:
        """What becomes of a tree with these of the `changing` rows. None deletes its sentence."""
        raise NotImplementedError

    def count(self) -> None:
        """The rows or their ticks have changed."""
        self._working.stop()
        self.view.viewport().update()

    def sentence_of(self, row: Result) -> Sentence | None:
        """None if its tree is no longer the one that the row was made from."""
        if row.file not in self._documents:
            self._documents[row.file] = self.session.read_file(row.file)
        return _unchanged(self._documents[row.file], row)

    def _place(self, row: Result) -> str:
        file = f"{self.session.name_of(row.file)}, " if self.session.file_count > 1 else ""
        return f"{file}{row.sentence + 1}"

    def _switch_current(self) -> None:
        if row := self.view.current_row():
            self.model.tick(not self.model.is_ticked(row), [row])

    def _begin(self) -> None:
        self._work = self._carry_out()
        self.apply_button.setEnabled(False)
        self._working.start()

    def _go_on(self) -> None:
        """Works in slices, so that a long change can still be cancelled."""
        deadline = time.monotonic() + _SLICE_SECONDS
        try:
            for done in self._work:
                if time.monotonic() > deadline:
                    self.summary.say(f"Preparing… {done:,}")
                    return
        except InputError as error:
            self.count()
            self.summary.complain(f"nothing was changed: {error}")
        else:
            self.accept()

    def _carry_out(self) -> Iterator[int]:
        """Nothing is touched before the last sentence is ready."""
        groups: dict[SentenceKey, list[Result]] = defaultdict(list)
        for row in self.changing():
            groups[row.key].append(row)
        documents = {file: self.session.open_file(file) for file, _ in groups}
        changes: dict[SentenceKey, Change] = {}
        broken: dict[SentenceKey, int] = {}
        # From the end, so that a deleted sentence shifts no other.
        for done, ((file, index), rows) in enumerate(sorted(groups.items(), reverse=True)):
            sentence = _unchanged(documents[file], rows[0])
            if sentence and sentence.tree and (tree := self.outcome(sentence.tree, rows)) != sentence.tree:
                after = [with_tree(sentence, tree)] if tree else []
                changes[file, index] = Change(documents[file], index, [sentence], after)
                broken[file, index] = len(broken_fixes(sentence, tree))
            yield done
        # The parser may have worked on a sentence between two slices.
        changes = {
            place: each for place, each in changes.items() if each.document[each.start] == each.before[0]
        }
        self._commit(list(changes.values()))
        message = f"Changed {count_of(len(changes), 'sentence')}."
        if lifted := sum(broken[key] for key in changes):
            message += f" Lifted {count_of(lifted, 'fix', 'fixes')} that the change broke."
        if left := len(groups) - len(changes):
            message += f" Left {left:,} that cannot take the change or have been edited since."
        self.session.tell(message, warning=bool(left or lifted))
        self.applied.emit({place: change.after for place, change in changes.items()}, message)

    def _commit(self, changes: list[Change]) -> None:
        for document in dict.fromkeys(change.document for change in changes):
            if len(document) == sum(change.document is document and not change.after for change in changes):
                raise InputError(f"no sentence of {document.name} would be left")
            if document is not self.session.document and not document.lock():
                raise InputError(f"another Espalier window has {document.name} open")
        if changes:
            self.session.commit(self.step_title(), changes)


def _unchanged(document: StoredDocument, row: Result) -> Sentence | None:
    sentence = document[min(row.sentence, len(document) - 1)]
    is_same = row.sentence < len(document) and sentence.tree and tree_stamp(sentence.tree) == row.stamp
    return sentence if is_same else None
