"""What the level loop weighs beside the tagger's scores: the span head's beliefs and the previous tree."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from parser_core.examples import Inventory
from parser_core.gtn.lattice import Scores
from parser_core.trees.fixes import Fix, Require, crosses
from parser_core.trees.tree import Chain, Span

_CALIBRATION = (0.0, 0.25, 0.35)  # a logistic regression on dev data


@dataclass(frozen=True)
class Weights:
    """Tuned on dev data."""

    belief: float = 0.3
    belief_floor: float = 6.0
    belief_stake: float = 0.3
    belief_ceiling: float = 4.0
    belief_fixed: float = 1.0
    keep: float = 1.5
    build: float = 0.5
    novel: float = 0.0


def preferences(
    length: int,
    beliefs: Scores | None,
    previous: Mapping[Span, Chain],
    fixes: Sequence[Fix],
    inventory: Inventory,
    weights: Weights,
) -> tuple[Scores, dict[Span, float]]:
    """The bias and the stakes of an `Ascent`."""
    stakes: dict[Span, float] = {}
    if beliefs is None:
        bias = np.zeros((length, length, len(inventory.chains)), np.float32)
    else:
        trust = weights.belief_fixed if fixes else 1.0
        bias = np.maximum(beliefs[:, :, 1:], -weights.belief_floor)
        bias *= weights.belief * trust
        absent = beliefs[:, :, 0]
        for first, last in np.argwhere(absent < np.log(0.5)).tolist():
            if first <= last:
                odds = min(-float(absent[first, last]), weights.belief_ceiling)
                stakes[first, last + 1] = weights.belief_stake * trust * odds
    if previous:
        bias -= weights.novel
    for (start, end), chain in previous.items():
        label = inventory.nearest_chain(chain)
        stakes[start, end] = stakes.get((start, end), 0.0) + weights.keep
        bias[start, end - 1, slice(None) if label is None else label] += weights.build + weights.novel
    pins = [fix.span for fix in fixes if isinstance(fix, Require)]
    return bias, {
        span: stake for span, stake in stakes.items() if not any(crosses(span, pin) for pin in pins)
    }


def calibrated(marginal: float, belief: float) -> float:
    """A bracket's chance of being right, from its marginal in the lattice and the span head's belief in it."""
    odds = _CALIBRATION[0] + _CALIBRATION[1] * _log_odds(marginal) + _CALIBRATION[2] * _log_odds(belief)
    return 1 / (1 + math.exp(-odds))


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-5), 1 - 1e-5)
    return math.log(probability / (1 - probability))
