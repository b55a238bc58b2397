"""The span head's beliefs, as the level loop weighs them beside the tagger's scores."""

import math

import numpy as np

from parser_core.gtn.shortlist import Scores
from parser_core.trees.tree import Span

# In units of the tagger's scores.
_LEAST_BELIEF = -6.0
_MOST_STAKE = 4.0
_STAKE_WEIGHT = 1.4  # on the log-probability that a span which a chunk rules out is no bracket


def preferences(
    length: int, labels: int, beliefs: Scores | None, trust: float
) -> tuple[Scores, dict[Span, float]]:
    """The bias and the stakes of an `Ascent`."""
    if beliefs is None:
        return np.zeros((length, length, labels), np.float32), {}
    bias, absent = np.maximum(beliefs[:, :, 1:], _LEAST_BELIEF), beliefs[:, :, 0]
    bias *= trust
    return bias, {
        (first, last + 1): _STAKE_WEIGHT * trust * min(-float(absent[first, last]), _MOST_STAKE)
        for first, last in np.argwhere(np.triu(absent < math.log(0.5))).tolist()
    }
