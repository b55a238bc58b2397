"""Where a span stands after a sentence's words have been changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from parser_core.trees.tree import Span


class Rewording:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._places: list[Span] = []  # of each old word
        for _, first, last, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if last - first == end - start:
                self._places += [(at, at + 1) for at in range(start, end)]
            else:
                self._places += [(start, end)] * (last - first)
        self._length = len(new)

    def spans(self, start: int, end: int) -> list[Span]:
        """Narrowest first: a word that is new at an edge may be inside the span or outside."""
        places = [(0, 0), *self._places, (self._length, self._length)]
        if not 0 <= start <= end <= len(self._places):
            return []
        if start == end:
            return [(places[start][1],) * 2]
        starts = dict.fromkeys([places[start + 1][0], min(places[start][1], places[start + 1][0])])
        ends = dict.fromkeys([places[end][1], max(places[end][1], places[end + 1][0])])
        return [(first, last) for first in starts for last in ends if first < last]
