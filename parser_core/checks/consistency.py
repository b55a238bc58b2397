"""Finding the same words, between the same neighbours, that are bracketed in different ways."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from parser_core.trees.tree import Chain, Span, Tree

_LONGEST_RUN = 12
_EDGE = ""  # the neighbour of a sentence's first and last word

Key = TypeVar("Key")


class Variation(NamedTuple, Generic[Key]):
    """A span that is bracketed as `chain` here, and as `usual` in `others` of its `total` occurrences."""

    key: Key
    span: Span
    chain: Chain
    usual: Chain
    others: int
    total: int
    example: Key
    example_start: int

    @property
    def message(self) -> str:
        here, usual = (" ".join(chain) or "no bracket" for chain in (self.chain, self.usual))
        return f"{here} here, but {usual} in {self.others} of {self.total} places with the same neighbours"


class Concordance(Generic[Key]):
    """The corpus as one row of words, in which runs that repeat are found by growing shorter ones."""

    def __init__(self) -> None:
        self._words: list[str] = [_EDGE]
        self._sentences: list[tuple[Key, int] | None] = [None]  # each word's sentence, and where that starts
        self._chains: list[dict[int, Chain]] = [{} for _ in range(_LONGEST_RUN + 1)]  # by length, then start
        self._shared: dict[Chain, Chain] = {}

    def add(self, key: Key, tree: Tree) -> None:
        words, offset = tree.words, len(self._words)
        self._words += [*(sys.intern(word.casefold()) for word in words), _EDGE]
        self._sentences += [(key, offset)] * (len(words) + 1)
        for (start, end), chain in tree.chains().items():
            if end - start <= _LONGEST_RUN:
                self._chains[end - start][offset + start] = self._shared.setdefault(chain, chain)

    def variations(self) -> Iterator[Variation[Key]]:
        """Each occurrence that departs from the commonest bracketing; in a tie, all but the first."""
        words = self._words
        groups: list[Sequence[int]] = [range(1, len(words))]
        groups = self._refine(self._refine(groups, 0), -1)
        for length in range(1, _LONGEST_RUN + 1):
            within_sentence = [group for group in groups if words[group[0] + length - 1] != _EDGE]
            groups = self._refine(within_sentence, length)
            for group in groups:
                yield from self._departures(group, length)

    def _refine(self, groups: list[Sequence[int]], offset: int) -> list[Sequence[int]]:
        refined: list[Sequence[int]] = []
        for group in groups:
            parts = defaultdict(list)
            for start in group:
                parts[self._words[start + offset]].append(start)
            refined += [part for part in parts.values() if len(part) > 1]
        return refined

    def _departures(self, starts: Sequence[int], length: int) -> Iterator[Variation[Key]]:
        chains = [self._chains[length].get(start, ()) for start in starts]
        if chains.count(chains[0]) == len(chains):
            return
        [(usual, count)] = Counter(chains).most_common(1)
        first = starts[chains.index(usual)]
        example = self._sentences[first]
        for start, chain in zip(starts, chains, strict=True):
            sentence = self._sentences[start]
            if chain != usual and sentence and example:
                span = (start - sentence[1], start - sentence[1] + length)
                yield Variation(
                    sentence[0], span, chain, usual, count, len(starts), example[0], first - example[1]
                )
