"""How networks see a word. The user's own spelling never changes."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

from parser_core.trees.lemmas import split_lemma
from parser_core.trees.tree import unescape_word

CAPITALS_CLASSES = 4
_LEMMATIZED, _TELLING_WORDS = 0.8, 4

_QUOTES = str.maketrans("“”„«»‘’‚`´ʼ", '"' * 5 + "'" * 6)


def without_lemmas(words: Sequence[str]) -> list[str]:
    """The words' forms, if the sentence is written as word-lemma. A hyphenated word among others is no lemma.

    Nearly all its words must have one. In a short sentence, some form must also begin as its lemma does.
    """
    halves = [split_lemma(word) for word in words]
    lemmas = [lemma for form, lemma in halves if any(map(str.isalpha, form))]
    if not any(lemmas) or sum(map(bool, lemmas)) < _LEMMATIZED * len(lemmas):
        return list(words)
    is_alike = any(lemma and form.strip("$@")[:1].lower() == lemma[0].lower() for form, lemma in halves)
    return [form for form, _ in halves] if is_alike or len(lemmas) >= _TELLING_WORDS else list(words)


def plain_form(word: str) -> str:
    """The word without treebank escapes, and with straight quotes for every style of quote."""
    if not word.isalnum():
        word = unescape_word(word).replace("``", '"').replace("''", '"')
    return " ".join(unicodedata.normalize("NFC", word).translate(_QUOTES).split())


@lru_cache(maxsize=100_000)
def spelling(word: str) -> tuple[int, ...]:
    """Hashed prefixes and suffixes. Where a leaf is written word-lemma, the word's own ending counts too."""
    form = plain_form(word).lower()
    parts = [form[:2], form[:4], *(text[-n:] for text in (form, form.split("-")[0]) for n in (1, 2, 3, 5))]
    return tuple(zlib.crc32(f"{n} {part}".encode("utf-8", "replace")) for n, part in enumerate(parts))


def capitals(word: str) -> int:
    """Collobert's capitals feature: lower case, all capitals, first letter capital, or another capital."""
    if word == word.lower():
        return 0
    if word.isupper():
        return 1
    return 2 if word[0].isupper() else 3
