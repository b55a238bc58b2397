"""Which sentences the list shows, and in what order. "Next sentence" follows it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TypeVar

from parser_core.corpus.comments import open_threads
from parser_core.corpus.document import Document
from parser_core.corpus.sentence import Status
from parser_core.corpus.state.review import SENT_BACK, standing, why_waiting

FILTERS = {
    "all": "All",
    "open": "Not accepted",
    Status.UNTOUCHED: "Untouched",
    Status.IN_PROGRESS: "In progress",
    Status.ACCEPTED: "Accepted",
    "reviewed": "Reviewed",
    Status.FLAGGED: "Flagged",
    SENT_BACK: "Sent back",
    "commented": "With open comments",
    "waiting": "Waiting for me",
    "damaged": "Damaged",
}

_Item = TypeVar("_Item")


def following(items: Sequence[_Item], now: object, step: int = 1) -> _Item:
    """For a key that goes round a list. From anything that is not in it, the first."""
    return items[(items.index(now) + step) % len(items) if now in items else 0]


class Order:
    """Rows stay where they are as sentences are edited, until `arrange` is called again."""

    def __init__(self, document: Document | None) -> None:
        self._document = document
        self._count = len(document) if document else 0
        self.doubts: list[float | None] = [None] * self._count  # the expected number of wrong brackets
        self.by_doubt = False
        self.filter = "all"
        self.person = ""  # whom "Waiting for me" means
        self.rows: Sequence[int] = range(self._count)
        self._row_of: dict[int, int] | None = None

    def arrange(self) -> None:
        self.rows, self._row_of = range(self._count), None
        if self.filter == "all" and not self.by_doubt:
            return
        rows = [index for index in self.rows if self._passes(index)]
        if self.by_doubt:
            rows.sort(key=self._rank)
        self.rows, self._row_of = rows, {index: row for row, index in enumerate(rows)}

    def spliced(self, start: int, removed: int, added: int) -> None:
        if removed != added:
            self.doubts[start : start + removed] = [None] * added
            self._count += added - removed
            self.arrange()

    def row_of(self, index: int) -> int | None:
        if self._row_of is None:
            return index if index < self._count else None
        return self._row_of.get(index)

    def neighbours(self, index: int, direction: int, count: int) -> Sequence[int]:
        """The sentences that follow (1) or precede (-1) one, nearest first."""
        row = self.row_of(index)
        gap = row if row is not None else 0 if self.by_doubt else bisect_left(self.rows, index)
        if direction < 0:
            return self.rows[max(gap - count, 0) : gap][::-1]
        return self.rows[gap + (row is not None) :][:count]

    def next_unaccepted(self, index: int) -> int | None:
        assert self._document is not None
        around = [*self.neighbours(index, 1, self._count), *self.neighbours(index, -1, self._count)[::-1]]
        return next((other for other in around if self._document.status(other) is not Status.ACCEPTED), None)

    def _rank(self, index: int) -> tuple[bool, bool, float]:
        assert self._document is not None
        doubt = self.doubts[index]
        return self._document.status(index) is Status.ACCEPTED, doubt is None, -(doubt or 0)

    def _passes(self, index: int) -> bool:
        assert self._document is not None
        if self.filter == "damaged":
            return self._document.is_damaged(index)
        state = self._document.state(index)
        if self.filter == "waiting":
            return bool(why_waiting(state, self.person))
        if self.filter == "commented":
            return bool(open_threads(state.comments))
        if self.filter == "open":
            return state.status is not Status.ACCEPTED
        return self.filter in ("all", state.status, standing(state))
