"""Each span's chance of being a bracket, among all sets of brackets in which none crosses another.

A set's weight is the product of its brackets' weights. The inside pass sums over the sets, in cubic time, and the
outside pass shares that sum out. The chances are also the gradient of the sum's logarithm, so training uses them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.interruption import give_way

Doubles = NDArray[np.float64]


def bracket_chances(scores: Doubles, lengths: Sequence[int]) -> Doubles:
    """`scores` are log-weights, and like the result are laid out as [sentences, first word, width]."""
    count, longest = scores.shape[:2]
    either = np.logaddexp(scores, 0)  # with a bracket or without
    # Log-sums for a span as one daughter, by its start, and as a row of daughters, by its end.
    daughter, row = np.zeros((2, count, longest + 1, longest + 1))
    daughter[:, :longest, 1] = row[:, 1:, 1] = either[:, :, 1]

    def splits(width: int) -> tuple[Doubles, Doubles]:
        """For each span of this width, its rows of several daughters: each first daughter's share, and the sum."""
        give_way()
        sums = daughter[:, : longest + 1 - width, 1:width] + row[:, width:, width - 1 : 0 : -1]
        peak = sums.max(2, keepdims=True)
        shares = np.exp(sums - peak)
        total = shares.sum(2, keepdims=True)
        return shares / total, (peak + np.log(total))[:, :, 0]

    for width in range(2, longest + 1):
        starts, several = longest + 1 - width, splits(width)[1]
        daughter[:, :starts, width] = several + scores[:, :starts, width]
        row[:, width:, width] = several + either[:, :starts, width]

    as_daughter, as_row = np.zeros((2, count, longest + 1, longest + 1))
    as_row[np.arange(count), lengths, lengths] = 1
    chances = np.exp(scores - either)
    for width in range(longest, 1, -1):
        starts = longest + 1 - width
        alone, whole = as_daughter[:, :starts, width], as_row[:, width:, width]
        chances[:, :starts, width] = alone + whole * chances[:, :starts, width]
        chances[:, starts:, width] = 0
        shares = splits(width)[0] * (alone + whole)[:, :, None]
        as_daughter[:, :starts, 1:width] += shares
        as_row[:, width:, width - 1 : 0 : -1] += shares
    chances[:, :, 1] *= as_daughter[:, :longest, 1] + as_row[:, 1:, 1]
    chances[:, :, 0] = 0
    return chances
