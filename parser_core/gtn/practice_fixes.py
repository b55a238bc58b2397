"""Fixes for the tagger to practise on. Re-decoding saves work only if it has learnt to read them."""

import random

import numpy as np
from numpy.typing import NDArray

from parser_core.gtn.history import ANY_LABEL, ChunkHistory
from parser_core.trees.tree import Span

_RANDOM_SHARE = 0.3
_MOST_PINNED = 0.4
_UNLABELLED_SHARE = 0.08
_LEAST_BANNED = 0.01


def practice_history(
    gold: dict[Span, int], beliefs: NDArray[np.float32], chance: random.Random
) -> ChunkHistory:
    """A history with fixes that agree with the gold tree, mostly where the model is wrong, as a user's are.

    `beliefs` is [first word, last word, 1 + labels], the model's own log-probabilities.
    """
    spans = list(gold)
    bans: list[Span] = []
    if chance.random() < _RANDOM_SHARE:
        share = chance.uniform(0, _MOST_PINNED)
        pinned = [span for span in spans if chance.random() < share]
    else:
        doubts = [1.002 - np.exp(beliefs[start, end - 1, 1 + gold[start, end]]) for start, end in spans]
        pinned = chance.choices(spans, doubts, k=chance.choice((0, 1, 1, 1, 2, 3)))
        tempting = np.triu(1 - np.exp(beliefs[:, :, 0]))
        wrong = [(int(first), int(last) + 1) for first, last in np.argwhere(tempting > _LEAST_BANNED)]
        wrong = [span for span in wrong if span not in gold]
        if wrong:
            weights = [tempting[start, end - 1] for start, end in wrong]
            bans = chance.choices(wrong, weights, k=chance.choice((0, 0, 1, 2)) if pinned else 1)
    pins = {span: ANY_LABEL if chance.random() < _UNLABELLED_SHARE else gold[span] for span in pinned}
    return ChunkHistory(len(beliefs), pins, bans)
