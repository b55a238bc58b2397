"""The span head's beliefs, as the level loop weighs them beside the tagger's scores."""

import math
from typing import NamedTuple

import numpy as np

from parser_core.gtn.shortlist import Scores
from parser_core.trees.tree import Span

# In units of the tagger's scores.
_LEAST_BELIEF = -6.0
_MOST_STAKE = 4.0
WEIGHTS_SETTING = "span_weights"


class SpanWeights(NamedTuple):
    """Stored with a model, so that other weights for new models change no earlier model's trees."""

    bonus: float = 0.0  # for each chunk. A log-probability alone can only speak against one.
    stake: float = 1.4  # on the log-probability that a span which a chunk rules out is no bracket


def preferences(
    length: int, labels: int, beliefs: Scores | None, trust: float, weights: SpanWeights
) -> tuple[Scores, dict[Span, float]]:
    """The bias and the stakes of an `Ascent`."""
    if beliefs is None:
        return np.zeros((length, length, labels), np.float32), {}
    bias, absent = np.maximum(beliefs[:, :, 1:], _LEAST_BELIEF), beliefs[:, :, 0]
    bias += weights.bonus
    bias *= trust
    return bias, {
        (first, last + 1): weights.stake * trust * min(-float(absent[first, last]), _MOST_STAKE)
        for first, last in np.argwhere(np.triu(absent < math.log(0.5))).tolist()
    }
