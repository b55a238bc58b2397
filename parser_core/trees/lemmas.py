"""Lemmas: in the word, as in IcePaHC's lá-liggja and in was#wesan, or stored beside it in `Leaf.lemma`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.trees.labels import is_writable
from parser_core.trees.tree import Leaf

_STORED = re.compile(r"(?:\A(?!\(|##)|(?<=\(lemma )|(?<=\(lem ))[^()]+|(?<=[#|]lem=)[^#|]+", re.IGNORECASE)


def stored_lemma(leaf: Leaf) -> str:
    """Without the brackets and other notes that the file has around it."""
    found = _STORED.search(leaf.lemma)
    return found[0] if found else ""


def with_stored_lemma(leaf: Leaf, lemma: str) -> Leaf:
    return replace(leaf, lemma=_STORED.sub(lambda _: lemma, leaf.lemma, count=1))


def mark_of(text: str) -> str:
    """What would stand before this word's lemma. The two signs of C#-c# belong to its halves."""
    return "#" if text.count("#") % 2 and "#" in text[1:-1] else "-"


def usual_mark(words: Iterable[str]) -> str:
    """The mark of a corpus that writes nearly every word with its lemma, or "" for any other."""
    inner = [word[1:] for word in words if any(map(str.isalpha, word))]
    return next((mark for mark in "#-" if sum(mark in word for word in inner) > 0.9 * len(inner)), "")


def split_lemma(text: str, mark: str = "") -> tuple[str, str]:
    """The word's form, and its lemma or "".

    The last mark parts them, unless the middle one gives halves that start alike, as in Ný-Sjáland-ný-sjáland.
    """
    mark = mark or mark_of(text)
    marks = [at for at in range(1, len(text) - 1) if text[at] == mark]
    if not marks:
        return text, ""
    middle = marks[len(marks) // 2]
    is_doubled = len(marks) % 2 and text[0].casefold() == text[middle + 1].casefold()
    at = middle if is_doubled else marks[-1]
    return text[:at], text[at + 1 :]


def join_lemma(form: str, lemma: str, mark: str) -> str:
    if not (form and lemma):
        raise InputError(f"a {'lemma' if form else 'word'} cannot be empty")
    if (reread := split_lemma(word := form + mark + lemma)) != (form, lemma):
        raise InputError(f"{word} would be read as the word {reread[0]} with the lemma {reread[1]}")
    return word


class LexiconEntry(NamedTuple):
    """A line of the lexicon."""

    form: str
    tag: str
    lemma: str

    def has_part_starting(self, folded: str) -> bool:
        return any(part.casefold().lstrip("$@").startswith(folded.lstrip("$@") or folded) for part in self)

    def check(self, mark: str) -> None:
        """Raises InputError unless a file would read it back as the same word."""
        if wrong := next((part for part in self if part and not is_writable(part)), None):
            raise InputError(f"“{wrong}” must be one word without round brackets")
        text = join_lemma(self.form, self.lemma, mark) if mark and self.lemma else self.form
        if not Leaf(self.tag, text).is_word:
            raise InputError(f"({self.tag} {self.form}) would not be read as a word")


def entry_of(word: Leaf, mark: str) -> LexiconEntry:
    """`mark` is the corpus's usual one."""
    form, lemma = split_lemma(word.word, mark) if mark and not word.lemma else (word.word, stored_lemma(word))
    return LexiconEntry(form, word.tag, lemma)


def with_entry(word: Leaf, entry: LexiconEntry, mark: str) -> Leaf:
    if word.lemma:
        return replace(with_stored_lemma(word, entry.lemma), tag=entry.tag, text=entry.form)
    return Leaf(entry.tag, entry.form + mark + entry.lemma if mark and entry.lemma else entry.form)
