"""Where a row of words is broken into lines, so that it and its brackets take the least height. No Qt here."""

from collections.abc import Sequence
from typing import NamedTuple

# Costs, in rows of brackets.
_LINE = 3.0
_THIN_ROW = 0.3
_CUT = 0.1
_CUT_BY_LEVEL = {1: 1.5, 2: 0.5}  # A small phrase is read best in one piece.
_EMPTY_LINE = 1.5


class Bar(NamedTuple):
    """A bracket over the columns from `first` to `last`. Those of one `row` lie side by side."""

    first: int
    last: int
    row: int
    level: int
    label_width: float


def reaches(edges: Sequence[float], bars: Sequence[Bar]) -> list[float]:
    """Where a line that stops at each edge ends: the label of a bracket that it cuts may reach further."""
    found = list(edges)
    for bar in bars:
        end = edges[bar.first] + bar.label_width
        for at in range(bar.first + 1, bar.last + 1):
            if edges[at] >= end:
                break
            found[at] = max(found[at], end)
    return found


def break_lines(edges: Sequence[float], bars: Sequence[Bar], width: float) -> list[int]:
    """The column that each line starts with. `edges` are where the columns start, and then where the last ends."""
    count, ends = len(edges) - 1, reaches(edges, bars)
    if edges[-1] <= width:
        return [0]
    # Sets of rows, as bits.
    starting, cut, cut_costs = [0] * count, [0] * count, [0.0] * count
    for bar in bars:
        starting[bar.first] |= 1 << bar.row
        for at in range(bar.first + 1, bar.last + 1):
            cut[at] |= 1 << bar.row
            cut_costs[at] += _CUT_BY_LEVEL.get(bar.level, _CUT)
    best = [(0.0, 0)]  # for the columns before each edge: their cost, and where their last line starts
    for end in range(1, count + 1):
        rows, choices = 0, list[tuple[float, int]]()
        for start in reversed(range(end)):
            free = 1 - (ends[end] - edges[start]) / width
            if free < 0 and choices:
                break
            rows |= starting[start]
            height = _LINE + rows.bit_count() + _THIN_ROW * (cut[start] & ~rows).bit_count()
            choices.append((best[start][0] + height + cut_costs[start] + _EMPTY_LINE * free**2, start))
        best.append(min(choices))
    starts = [best[count][1]]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return starts[::-1]
