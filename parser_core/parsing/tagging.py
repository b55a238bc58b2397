"""What a tagger cannot know: networks see every style of quote as one character, and corpora have stray tags."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from parser_core.trees.labels import is_stray

_OPENING_TAG, _CLOSING_TAG = "``", "''"
_OPENING = frozenset(["``", "`", "“", "‘", "„", "‚", "«", "‹"])
_CLOSING = frozenset(["''", "”", "»", "›"])  # ’ is also an apostrophe
_QUOTES = _OPENING | _CLOSING
_NEVER = -1e4


@lru_cache(maxsize=8)
def _strays(tags: tuple[str, ...]) -> list[int]:
    return [at for at, tag in enumerate(tags) if is_stray(tag, tags)]


def proposable(
    words: Sequence[str], scores: NDArray[np.float32], tags: tuple[str, ...]
) -> NDArray[np.float32]:
    """One sentence's scores [words, tags], with the tags that are never proposed put out of reach."""
    scores = scores.copy()
    scores[:, _strays(tags)] = _NEVER
    if _OPENING_TAG not in tags or _CLOSING_TAG not in tags:
        return scores
    sides = [tags.index(_OPENING_TAG), tags.index(_CLOSING_TAG)]
    known = {at: sides[word in _CLOSING] for at, word in enumerate(words) if word in _QUOTES}
    # Straight quotes take turns, though a sentence may begin inside a quotation.
    straight = [at for at, word in enumerate(words) if word == '"' and scores[at].argmax() in sides]
    turns = [[sides[(turn + first) % 2] for turn in range(len(straight))] for first in (0, 1)]
    if straight[:1] == [0] and len(words) > 1:
        del turns[1]
    known |= zip(straight, max(turns, key=lambda turn: scores[straight, turn].sum()), strict=True)
    for at, tag in known.items():
        scores[at, tag] = scores[at].max() + 10
    return scores
