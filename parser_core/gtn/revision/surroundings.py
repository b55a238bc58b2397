"""What would stand in and around a span if it were a bracket of a tree, as a grammar sees it."""

from collections.abc import Mapping
from typing import NamedTuple

from parser_core.trees.tree import Chain, Span


class Relatives(NamedTuple):
    """Each part is a span: a bracket of the tree, or else a word. None is no such part."""

    children: list[Span]
    parent: Span | None
    before: Span | None
    after: Span | None


class Surroundings:
    """Brackets that cross the span in question are passed over."""

    def __init__(self, chains: Mapping[Span, Chain], length: int) -> None:
        self._length = length
        self._smallest_first = sorted(chains, key=lambda span: span[1] - span[0])
        # Of all that starts at each edge, nearest first.
        self._ends = [[start + 1] for start in range(length)]
        self._starts = [[end - 1] for end in range(length + 1)]
        for start, end in self._smallest_first:
            self._ends[start].append(end)
            self._starts[end].append(start)

    def place(self, span: Span) -> Relatives:
        start, end = span
        parent = next(
            (it for it in self._smallest_first if it[0] <= start and end <= it[1] and it != span), None
        )
        low, high = parent or (0, self._length)
        children, at = [], start
        while at < end:
            children.append(self._from(at, max(end - (at == start), at + 1)))
            at = children[-1][1]
        before = (min(edge for edge in self._starts[start] if edge >= low), start) if start > low else None
        return Relatives(children, parent, before, self._from(end, high) if end < high else None)

    def _from(self, start: int, limit: int) -> Span:
        return start, max(edge for edge in self._ends[start] if edge <= limit)
