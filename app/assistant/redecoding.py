"""Re-decodes. They are asked for one at a time, each from the outcome of the one before, so that
keys typed faster than the parser answers give the tree that slow typing would."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from app.assistant.changes import Changes, changes_between, empty_element_changes
from app.assistant.suggestions import Suggestion, describe_wish
from app.processes.asker import Asker
from app.session.history import Step
from app.session.session import Session
from app.session.wording import count_of
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence, shown_tree
from parser_core.edits.fixing import Edit
from parser_core.edits.notices import on_show
from parser_core.parsing.latitude import Mode, latitude
from parser_core.trees.fixes import Require, RequireTag
from parser_core.trees.tree import Tree
from parser_core.worker.parsing import Advance
from parser_core.worker.protocol import Failure

_STEPS_WITH_MARKS = 50


class _Job(NamedTuple):
    step: Step
    edit: Edit
    mode: Mode
    offset: int  # among the step's new sentences

    @property
    def outcome(self) -> Sentence:
        return self.step.changes[0].after[self.offset]

    @property
    def before(self) -> Sentence:
        """A sentence that a split or a merge has made has no earlier state."""
        change = self.step.changes[0]
        return change.before[0] if len(change.before) == len(change.after) else self.outcome


class Redecoder(QObject):
    settled = Signal()  # no re-decode is awaited any more
    removed = Signal(object)  # the names of the brackets that it has just taken from the tree on screen

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._asker = Asker(session.client, self)
        self._jobs: deque[_Job] = deque()
        self._changes = WeakKeyDictionary[Step, tuple[Changes, bool]]()  # and whether it re-decoded
        self._waiting: list[Callable[[], object]] = []
        self._wish: tuple[Sentence, Suggestion] | None = None
        session.wants_redecode.connect(self.follow)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    @property
    def wish(self) -> Suggestion | None:
        """What the last repair would have changed outside its bracket, while the sentence is as it left it."""
        return self._wish[1] if self._wish and self._wish[0] == self._session.sentence else None

    def forget_wish(self) -> None:
        self._wish = None
        self.settled.emit()

    def follow(self, step: Step, edit: Edit, mode: Mode, offset: int = 0) -> None:
        """Take a step's edit along the route again, with the parser, and make the result part of that step."""
        self._jobs.append(_Job(step, edit, mode, offset))
        if len(self._jobs) == 1:
            self._ask()

    def when_settled(self, then: Callable[[], object]) -> None:
        """Runs `then` once no re-decode is awaited."""
        if self._jobs:
            self._waiting.append(then)
        else:
            then()

    def changes(self) -> Changes:
        """What the parser has changed in the current sentence, from its last re-decode on."""
        session, marked = self._session, Changes()
        sentence, done = session.sentence, session.history.position
        for step in reversed(session.history.steps[max(done - _STEPS_WITH_MARKS, 0) : done]):
            change = step.changes[0]
            if sentence is None or change.document is not session.document or change.start != session.index:
                continue
            if not change.after or change.after[0].words != sentence.words:
                break
            changes, redecoded = self._changes.get(step, (Changes(), False))
            marked = Changes(
                marked.spans | changes.spans,
                marked.words | changes.words,
                marked.function_tags | changes.function_tags,
            )
            if redecoded:
                break
        return marked

    def _ask(self) -> None:
        while self._jobs and self._jobs[0].step not in self._session.history.steps:
            self._jobs.popleft()
        if not self._jobs:
            self.settled.emit()
            waiting, self._waiting = self._waiting, []
            for then in waiting:
                self.when_settled(then)
            return
        job = self._jobs[0]
        # An earlier re-decode may have landed under this step since it was made.
        edit = job.edit._replace(tree=shown_tree(job.outcome))
        request = Advance(job.before, edit, job.mode, self._session.completes(job.outcome))
        self._asker.ask(request, self._on_reply, self._on_reply)

    def _on_reply(self, reply: Edit | Failure) -> None:
        try:
            if isinstance(reply, Failure):
                raise InputError(reply.cause)
            if self._jobs[0].step in self._session.history.steps:
                self._land(self._jobs[0], reply)
                if wish := self.wish:
                    self._session.tell_too(f"The parser would also change the brackets of {wish.detail}.")
        except InputError as error:
            self._session.tell(f"The fix is made, but not re-decoded: {error}", warning=True)
        finally:
            self._jobs.popleft()
            self._ask()

    def _land(self, job: _Job, reply: Edit) -> None:
        session, shown, tree = self._session, job.outcome, reply.tree
        if session.parser_bar or (not session.vocabulary.model_fits and not latitude(shown).owns_tree):
            return  # the fix was made before the model had loaded and turned out not to suit
        changes, counts = _parsers_part(job.before, shown, tree)
        if job.before.tree and not job.offset:
            self._changes[job.step] = changes, job.edit.redecode
        job.step.notices = reply.notices
        notice = on_show(job.before.notice if shown.notice else "", reply.notices)
        sentence = replace(shown, tree=tree, fixes=reply.fixes, notice=notice)
        self._wish = (sentence, describe_wish(tree, reply.wish)) if reply.wish else None
        if sentence == shown or not (now := session.history.amend(job.step, job.offset, sentence)):
            return
        session.put(job.step.changes[0].document, *now, by_user=True)
        if counts and job.before.tree and job.step is session.history.last_done and now[0] == session.index:
            self.removed.emit(changes.gone if job.step.changes[0].document is session.document else ())
            listed = " and ".join(filter(None, [", ".join(counts[:-1]), counts[-1]]))
            session.tell_too(f"The {'re-decode' if job.edit.redecode else 'parser'} changed {listed}.")


def _parsers_part(before: Sentence, shown: Sentence, tree: Tree) -> tuple[Changes, list[str]]:
    """What the parser changed beyond the fixes, to mark and in words."""
    found = changes_between(shown_tree(shown), tree)
    pinned = {fix.span for fix in shown.fixes if isinstance(fix, Require)}
    spans = frozenset(span for span in found.spans - pinned if span[0] < span[1])
    words = found.words - {fix.position for fix in shown.fixes if isinstance(fix, RequireTag)}
    # The bare fix may have cut a link that the parser has only put back.
    start = shown_tree(before if before.words == shown.words else shown)
    empty = empty_element_changes(start, tree) - {fix.span for fix in shown.fixes}
    counts = {
        "bracket": max(len(spans), len(found.gone)),
        "tag": len(words),
        "function tag": len(found.function_tags),
        "empty element": len(empty),
    }
    counted = [count_of(count, name) for name, count in counts.items() if count]
    return found._replace(spans=spans | empty, words=words), counted
