"""Which sentence of one treebank is which of the other, wherever it stands. The time is linear."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import unescape_word

_SIMILAR_WORDS = 0.6
_LOOK_AHEAD = 20


class Pair(NamedTuple):
    """Sentence positions from 0 in each corpus. One is None for a sentence that only the other side has."""

    first: int | None
    second: int | None


def align(first: Sequence[str], second: Sequence[str], repeated: Container[str] = ()) -> Iterator[Pair]:
    """Pairs of trees' bracket texts, in the first side's order. What only the second has follows its neighbour.

    The surest pairs are made first: words that each side has once; repeated ones by their neighbours, or else
    wherever they are; then, beside a pair, words that are nearly the same. A tree that is `repeated` elsewhere
    does not count as occurring once.
    """
    words = {text: unescape_word(" ".join(parse_tree(text).words)) for text in {*first, *second}}
    ours, theirs = ([words[text].replace(" ", "") for text in side] for side in (first, second))
    partners = _Partners(len(first), len(second))
    once = Counter(ours), Counter(theirs)
    once[0].update(key for key, text in zip(ours, first, strict=True) if text in repeated)
    partners.pair_equal([key if once[0][key] == once[1][key] == 1 else None for key in ours], theirs)
    partners.pair_in_step(
        lambda at, other: ours[at] == theirs[other] or _similar(words[first[at]], words[second[other]])
    )
    partners.pair_near(lambda at, other: ours[at] == theirs[other], 1)
    partners.pair_equal(*(["".join(text.split()) for text in side] for side in (first, second)))
    partners.pair_equal(ours, theirs)
    for step in (1, -1):
        partners.pair_near(lambda at, other: _similar(words[first[at]], words[second[other]]), step)
    return partners.in_order()


class _Partners:
    def __init__(self, length: int, other_length: int) -> None:
        self._of: list[int | None] = [None] * length
        self._free = set(range(other_length))
        self._other_length = other_length

    def _pair(self, at: int, other: int) -> None:
        self._of[at] = other
        self._free.remove(other)

    def pair_equal(self, ours: Sequence[str | None], theirs: Sequence[str]) -> None:
        waiting: dict[str | None, deque[int]] = defaultdict(deque)
        for other in sorted(self._free):
            waiting[theirs[other]].append(other)
        for at, key in enumerate(ours):
            if self._of[at] is None and waiting.get(key):
                self._pair(at, waiting[key].popleft())

    def pair_in_step(self, fits: Callable[[int, int], bool]) -> None:
        """Between two pairs, where as many sentences fit on each side: repeated ones there were only edited."""
        pairs = [(at, other) for at, other in enumerate(self._of) if other is not None]
        for (start, first), (stop, last) in pairwise([(-1, -1), *pairs, (len(self._of), self._other_length)]):
            if max(last - first, stop - start) > _LOOK_AHEAD:
                continue
            others = self._free.intersection(range(first + 1, last))
            fitting = {(at, other) for at in range(start + 1, stop) for other in others if fits(at, other)}
            ours, theirs = (sorted({pair[side] for pair in fitting}) for side in (0, 1))
            if len(ours) == len(theirs) and fitting.issuperset(zip(ours, theirs, strict=True)):
                for at, other in zip(ours, theirs, strict=True):
                    self._pair(at, other)

    def pair_near(self, fits: Callable[[int, int], bool], step: int) -> None:
        """Looks on from the partner of the sentence before or, if `step` is -1, back from that of the next."""
        last = -1 if step > 0 else self._other_length
        for at in range(len(self._of))[::step]:
            for other in range(last + step, last + step * (_LOOK_AHEAD + 1), step):
                if self._of[at] is not None or other not in self._free:
                    break
                if fits(at, other):
                    self._pair(at, other)
            last = last if (partner := self._of[at]) is None else partner

    def in_order(self) -> Iterator[Pair]:
        last = -1
        for at, other in enumerate(self._of):
            if other is not None:
                yield from self._unpaired_after(last)
                last = other
            yield Pair(at, other)
        yield from self._unpaired_after(last)

    def _unpaired_after(self, other: int) -> Iterator[Pair]:
        while (other := other + 1) in self._free:
            yield Pair(None, other)


def _similar(first: str, second: str) -> bool:
    matcher = SequenceMatcher(None, first.split(), second.split(), autojunk=False)
    return matcher.quick_ratio() >= _SIMILAR_WORDS and matcher.ratio() >= _SIMILAR_WORDS
