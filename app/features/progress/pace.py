"""Recording the annotator's own activity, for the progress view."""

import logging
from datetime import datetime

from PySide6.QtCore import QObject

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.session.history import Change, Step
from app.widgets.parts import delay
from parser_core.basics.errors import InputError
from parser_core.corpus.activity import Activity
from parser_core.corpus.effort import Effort, record_effort
from parser_core.corpus.sentence import Status

_log = logging.getLogger(__name__)


def _changes_tree(change: Change) -> bool:
    return [each.tree for each in change.before] != [each.tree for each in change.after]


class PaceRecorder(QObject):
    """A fix is an edit that changes a tree. A sentence's words count when it is first accepted."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self.activity, self._session = Activity(), editor.session
        self._accepted: set[tuple[str, int, tuple[str, ...]]] = set()
        self._saving = delay(self, 15_000, self._save)
        self._session.edited.connect(self._count)
        self._session.selection_changed.connect(self._record)
        self._session.sentence_changed.connect(self._record)
        editor.closing.connect(self._save)

    def _count(self, step: Step) -> None:
        sentences, words, fixed = 0, 0, False
        for change in step.changes:
            fixed |= _changes_tree(change)
            was_accepted = any(each.status is Status.ACCEPTED for each in change.before)
            for sentence in () if was_accepted else change.after:
                key = (change.document.name, change.start, sentence.words)
                if sentence.status is Status.ACCEPTED and key not in self._accepted:
                    self._accepted.add(key)
                    sentences, words = sentences + 1, words + len(sentence.words)
                    if len(step.changes) == len(change.after) == 1:
                        self._record_effort(change)
        self._record(sentences, words, int(fixed))

    def _record_effort(self, accepting: Change) -> None:
        """Edits that were undone do not count, nor do those made before the file was last opened."""
        history, accepted = self._session.history, AcceptedTrees.of(self._session)
        changes = (change for step in history.steps[: history.position] for change in step.changes)
        own = (it for it in changes if it.document is accepting.document and it.start == accepting.start)
        effort = Effort(accepted.texts.total(), len(accepting.after[0].words), sum(map(_changes_tree, own)))
        try:
            record_effort(accepted.place, effort)
        except OSError as error:
            _log.warning("A sentence's edits were not recorded: %s", error)

    def _record(self, sentences: int = 0, words: int = 0, fixes: int = 0) -> None:
        if self._session.document is not None:
            self.activity.record(
                self._session.document.name, datetime.now().astimezone(), sentences, words, fixes
            )
            if not self._saving.isActive():
                self._saving.start()

    def _save(self) -> None:
        self._saving.stop()
        try:
            self.activity.save()
        except InputError as error:
            _log.warning("Activity was not recorded: %s", error)
