"""Two tokenizations of a sentence on one axis, so that brackets over either can be compared.

Each word has an *extent* on the axis. A word boundary that both sides have is one point, and one that only
one side has is a point of its own. Where the words are the same, points are word positions.
"""

from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import NamedTuple

from parser_core.trees.tree import Span

Extents = list[Span]
Cut = tuple[int, int]  # a number of words on each side


class Alignment(NamedTuple):
    extents: tuple[Extents, Extents]
    runs: list[Span]  # the stretches of the axis where the words differ


def position_of(point: int, extents: Extents) -> int:
    """The number of words before a point."""
    return bisect_right(extents, point, key=lambda extent: extent[1])


def words_at(span: Span, extents: Extents) -> Span:
    return position_of(span[0], extents), position_of(span[1], extents)


def span_over(words: Span, extents: Extents) -> Span:
    return extents[words[0]][0], extents[words[1] - 1][1]


def _leading_cuts(first: Sequence[str], second: Sequence[str]) -> list[Cut]:
    """The boundaries that both have, as far as their characters are the same."""
    same = len(commonprefix(["".join(first), "".join(second)]))  # noqa: RUF071
    ends = {end: count for count, end in enumerate(accumulate(map(len, second[:-1])), 1) if end <= same}
    return [
        (count, ends[end]) for count, end in enumerate(accumulate(map(len, first[:-1])), 1) if end in ends
    ]


def _inner_cuts(first: Sequence[str], second: Sequence[str]) -> list[Cut]:
    """Where words that differ may still be cut apart: by their characters from either end, then one for one."""
    leading = _leading_cuts(first, second)
    start, other_start = leading[-1] if leading else (0, 0)
    backwards = ([word[::-1] for word in reversed(words)] for words in (first[start:], second[other_start:]))
    trailing = [(len(first) - ours, len(second) - theirs) for ours, theirs in _leading_cuts(*backwards)][::-1]
    end, other_end = trailing[0] if trailing else (len(first), len(second))
    ours, theirs = first[start:end], second[other_start:other_end]
    count = len(ours) if len(ours) == len(theirs) and "".join(ours) != "".join(theirs) else 0
    return [*leading, *((start + at, other_start + at) for at in range(1, count)), *trailing]


def _cuts(first: Sequence[str], second: Sequence[str]) -> list[Cut]:
    if "".join(first) == "".join(second):
        blocks = [(0, len(first), 0, len(second))]
    else:
        blocks = [block[1:] for block in SequenceMatcher(None, first, second, autojunk=False).get_opcodes()]
    cuts = [(0, 0)]
    for start, end, other_start, other_end in blocks:
        inner = _inner_cuts(first[start:end], second[other_start:other_end])
        cuts += [*((start + ours, other_start + theirs) for ours, theirs in inner), (end, other_end)]
    return cuts


def align_words(first: Sequence[str], second: Sequence[str]) -> Alignment:
    alignment, point = Alignment(([], []), []), 0
    for (start, other_start), (end, other_end) in pairwise(_cuts(first, second)):
        counts = end - start, other_end - other_start
        own_points = [max(count - 1, 0) for count in counts]
        following, own = point + sum(own_points) + 1, point + 1
        for extents, count, inside in zip(alignment.extents, counts, own_points, strict=True):
            if count:
                extents += pairwise([point, *range(own, own + inside), following])
            own += inside
        if first[start:end] != second[other_start:other_end]:
            alignment.runs.append((point, following))
        point = following
    return alignment
