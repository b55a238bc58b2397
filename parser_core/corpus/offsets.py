"""Where the words of a document that was made from text stand in that text, also after edits."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from parser_core.formats.text.tokenizing import Word
from parser_core.trees.tree import Span

Offsets = list[Span | None]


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


def offsets_of(
    sentences: Sequence[tuple[int | None, Sequence[str]]], placed: Sequence[Sequence[Word]]
) -> list[Offsets]:
    """`sentences` are the slots and words as they are now, and `placed` each slot's words as they were."""
    found: list[Offsets] = []
    changed: list[Sequence[str]] = []
    following = 0

    def settle(stop: int) -> None:
        old = [word for words in placed[following:stop] for word in words]
        offsets = iter(_aligned([word for words in changed for word in words], old) if changed else ())
        found.extend([next(offsets) for _ in words] for words in changed)
        changed.clear()

    for slot, words in sentences:
        if slot is not None and list(words) == [word for word, _, _ in placed[slot]]:
            settle(slot)
            found.append([word[1:] for word in placed[slot]])
            following = slot + 1
        else:
            changed.append(words)
    settle(len(placed))
    return found
