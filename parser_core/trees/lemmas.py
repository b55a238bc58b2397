"""Lemmas: after a hyphen in the word, as in IcePaHC's lá-liggja, or stored beside it in `Leaf.lemma`."""

import re
from dataclasses import replace

from parser_core.trees.tree import Leaf

_STORED = re.compile(r"(?:\A(?!\(|##)|(?<=\(lemma )|(?<=\(lem ))[^()]+|(?<=[#|]lem=)[^#|]+", re.IGNORECASE)


def stored_lemma(leaf: Leaf) -> str:
    """Without the brackets and other notes that the file has around it."""
    found = _STORED.search(leaf.lemma)
    return found[0] if found else ""


def with_stored_lemma(leaf: Leaf, lemma: str) -> Leaf:
    return replace(leaf, lemma=_STORED.sub(lambda _: lemma, leaf.lemma, count=1))


def split_lemma(text: str) -> tuple[str, str]:
    """The word's form, and its lemma or "".

    The last hyphen parts them, unless the middle one gives halves that start alike, as in Ný-Sjáland-ný-sjáland.
    """
    hyphens = [at for at in range(1, len(text) - 1) if text[at] == "-"]
    if not hyphens:
        return text, ""
    middle = hyphens[len(hyphens) // 2]
    is_doubled = len(hyphens) % 2 and text[0].casefold() == text[middle + 1].casefold()
    at = middle if is_doubled else hyphens[-1]
    return text[:at], text[at + 1 :]
