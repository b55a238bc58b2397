"""Where a document's words stand in the text that they came from, also after edits, and after a save."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate

from parser_core.corpus.entries import Entry, to_sentence
from parser_core.corpus.original import OriginalText, OriginalTrees
from parser_core.formats.text.tokenizing import Word
from parser_core.trees.tree import Span

Offsets = list[Span | None]
_STORED = re.compile(r"(\d+)-(\d+)|_")


def _stored(offsets: Offsets) -> str:
    return " ".join([f"{span[0]}-{span[1]}" if span else "_" for span in offsets]) if any(offsets) else ""


def offsets_in(stored: str) -> Offsets:
    return [(int(start), int(end)) if start else None for start, end in _STORED.findall(stored)]


def _by_letters(words: Sequence[str], placed: Sequence[Word]) -> Offsets:
    """For words that have been joined, cut or respelt. One that keeps under half its letters is a new word."""
    letters: list[Span] = []
    for word, start, end in placed:  # A word that lost a hyphen is shorter than its place.
        letters += [(start + at, start + at + 1) for at in range(len(word) - 1)] + [(end - 1, end)]
    matcher = SequenceMatcher(None, "".join(words), "".join(word for word, _, _ in placed), autojunk=False)
    was = {new + at: old + at for new, old, size in matcher.get_matching_blocks() for at in range(size)}
    offsets: Offsets = []
    for word, end in zip(words, accumulate(map(len, words)), strict=True):
        kept = [letters[was[at]] for at in range(end - len(word), end) if at in was]
        offsets.append((kept[0][0], kept[-1][1]) if 2 * len(kept) > len(word) else None)
    return offsets


def _aligned(words: Sequence[str], placed: Sequence[Word]) -> Offsets:
    offsets: Offsets = []
    matcher = SequenceMatcher(None, words, [word for word, _, _ in placed], autojunk=False)
    for _, first, last, start, end in matcher.get_opcodes():
        if last - first == end - start:  # The same words, or each corrected in its place.
            offsets += [word[1:] for word in placed[start:end]]
        else:
            offsets += _by_letters(words[first:last], placed[start:end])
    return offsets


class TextOffsets:
    """They come from the text itself, or else from the state file, where they are `stored` by slot."""

    def __init__(self, original: OriginalTrees, stored: Mapping[int, str]) -> None:
        self._original, self._stored = original, stored
        self._if_unchanged = cache(self._find_if_unchanged)

    def _words(self, entry: Entry) -> list[str]:
        return list(to_sentence(entry, self._original).words)

    def _cuts(self, slot: int) -> list[list[Word]]:
        """The slot's words with their places, in each way that they may have been cut."""
        if isinstance(self._original, OriginalText):
            return list(self._original.cuts(slot).values())
        words = self._words(Entry(slot)) if slot in self._stored else []
        places = zip(words, offsets_in(self._stored.get(slot, "")), strict=False)
        return [[(word, *span) for word, span in places if span]]

    def _find_if_unchanged(self, slot: int, entry: Entry) -> str | None:
        if entry.text is None:
            if isinstance(self._original, OriginalText):
                return _stored([word[1:] for word in self._original.placed_words(slot)])
            return self._stored.get(slot, "")
        words = self._words(entry)
        same = (cut for cut in self._cuts(slot) if [word for word, _, _ in cut] == words)
        return next((_stored([word[1:] for word in cut]) for cut in same), None)

    def _changed(self, entries: Sequence[Entry], slots: range) -> list[str]:
        sentences = [*map(self._words, entries)]
        new = [word for words in sentences for word in words]
        nearest = (
            min(self._cuts(slot), key=lambda cut: len({each[0] for each in cut} - set(new))) for slot in slots
        )
        offsets = iter(_aligned(new, [word for cut in nearest for word in cut]))
        return [_stored([next(offsets) for _ in words]) for words in sentences]

    def of(self, entries: Sequence[Entry]) -> list[str]:
        """As they are stored: "" for a sentence that has none."""
        if not (self._stored or isinstance(self._original, OriginalText)):
            return [""] * len(entries)
        found: list[str] = []
        following = 0
        for at, entry in enumerate(entries):
            slot, bare = entry.slot, Entry(*entry[:3], exact=entry.exact)
            if slot is not None and (offsets := self._if_unchanged(slot, bare)) is not None:
                if len(found) < at:
                    found += self._changed(entries[len(found) : at], range(following, slot))
                found.append(offsets)
                following = slot + 1
        rest = entries[len(found) :]
        return found + (self._changed(rest, range(following, len(self._original))) if rest else [])
