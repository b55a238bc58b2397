"""Which way a sentence is read. No Qt here."""

from collections import Counter
from collections.abc import Iterable
from unicodedata import bidirectional


def is_right_to_left(words: Iterable[str]) -> bool:
    """By most of its words, so that a foreign name at its start does not turn it round."""
    firsts = Counter(
        next(filter(("L", "R", "AL").__contains__, map(bidirectional, word)), "") for word in words
    )
    return firsts["R"] + firsts["AL"] >= max(firsts["L"], 1)
