"""Undo, for all the files of a corpus. A step is pairs of snapshots, and a late re-decode is worked into it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from app.session.selection import Selection
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.edits.losses import losses
from parser_core.edits.notices import Notice
from parser_core.parsing.route import replayed


@dataclass
class Change:
    """A document's sentences from `start` on, as they were and as they became."""

    document: StoredDocument
    start: int
    before: list[Sentence]
    after: list[Sentence]

    @classmethod
    def of(cls, document: StoredDocument, index: int, sentence: Sentence) -> Self:
        return cls(document, index, [document[index]], [sentence])

    def make(self) -> None:
        self.document.replace(self.start, self.start + len(self.before), self.after)

    def inverse(self) -> Self:
        return replace(self, before=self.after, after=self.before)


@dataclass(eq=False)
class Step:
    title: str
    changes: list[Change]  # each counts positions in its document as the ones before it left it
    selection_before: Selection | None = None
    selection_after: Selection | None = None
    notices: tuple[Notice, ...] = ()  # of its edit


class History:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.position = 0  # how many steps are done

    @property
    def last_done(self) -> Step | None:
        return self.steps[self.position - 1] if self.position else None

    @property
    def first_undone(self) -> Step | None:
        return self.steps[self.position] if self.position < len(self.steps) else None

    def touches(self, document: StoredDocument) -> bool:
        return any(change.document is document for step in self.steps for change in step.changes)

    def makes_good(self, document: StoredDocument, index: int, sentence: Sentence) -> bool:
        """Whether this version of a sentence has back all that its notice reports as lost."""
        noticed = document[index].tree
        for step in reversed(self.steps[: self.position]):
            for change in (each for each in step.changes if each.document is document):
                if len(change.before) != 1 or len(change.after) != 1:
                    return False
                if change.start == index and not change.before[0].notice:
                    whole, now = change.before[0].tree, sentence.tree
                    return bool(
                        whole and noticed and now and losses(whole, noticed) and not losses(whole, now)
                    )
        return False

    def push(self, step: Step) -> None:
        self.steps[self.position :] = [step]
        self.position += 1

    def amend(self, step: Step, offset: int, sentence: Sentence) -> tuple[int, Sentence] | None:
        """Give a step a new outcome, and make the later steps again on top of it.

        Returns the position and the sentence that the document should now hold, if that has changed.
        """
        first = self.steps.index(step)
        change = step.changes[-1]
        change.after[offset] = sentence
        outcomes = dict(self._follow(first + 1, change.document, change.start + offset, sentence))
        return outcomes.get(self.position)

    def _follow(
        self, done: int, document: StoredDocument, index: int, sentence: Sentence
    ) -> Iterator[tuple[int, tuple[int, Sentence]]]:
        yield done, (index, sentence)
        for position, step in enumerate(self.steps[done:], done + 1):
            for change in (each for each in step.changes if each.document is document):
                if change.start + len(change.before) <= index:
                    index += len(change.after) - len(change.before)
                elif change.start <= index:
                    old, change.before[index - change.start] = change.before[index - change.start], sentence
                    if len(change.before) != 1 or len(change.after) != 1:
                        return
                    redone = replayed(old, change.after[0], step.notices, sentence)
                    if redone is None:
                        return
                    change.after[0] = sentence = redone
            yield position, (index, sentence)
