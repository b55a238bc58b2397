"""Which place in the original file a sentence takes after a split, a merge, an insertion or a deletion."""

from collections import defaultdict
from collections.abc import Sequence

from parser_core.corpus.entries import Entry, original_sentence
from parser_core.corpus.original import OriginalTrees
from parser_core.corpus.sentence import Sentence

Slots = tuple[int | None, ...]


def _slots_of(entries: Sequence[Entry]) -> Slots:
    return tuple(entry.slot for entry in entries)


def _match(sentences: Sequence[Sentence], free: range, original: OriginalTrees) -> Slots:
    """Places for sentences among the free slots. One that the original has goes back to its own."""
    if len(sentences) == len(free):
        return tuple(free)
    slots_of: dict[object, list[int]] = {}
    for slot in reversed(free) if sentences else ():
        old = original_sentence(slot, original)
        slots_of.setdefault((old.tree, old.words, old.damage), []).append(slot)
    own: dict[int, int] = {}
    previous = free.start - 1
    for at, sentence in enumerate(sentences):
        slots = slots_of.get((sentence.tree, sentence.words, sentence.damage), [])
        while slots and slots[-1] <= previous:
            slots.pop()
        if slots:
            own[at] = previous = slots.pop()
    chosen: list[int | None] = []
    claimed, following = set(own.values()), free.start
    for at in range(len(sentences)):
        slot = own.get(at, following)
        usable = at in own or (slot in free and slot not in claimed)
        chosen.append(slot if usable else None)
        following = slot + 1 if usable else following
    return tuple(chosen)


class SlotChooser:
    """Slots stay in rising order. A change that reverses an earlier one gives the earlier slots back."""

    def __init__(self, original: OriginalTrees) -> None:
        self._original = original
        self._before: dict[tuple[int, Slots, int], list[Slots]] = defaultdict(list)

    def choose(self, entries: Sequence[Entry], start: int, stop: int, sentences: Sequence[Sentence]) -> Slots:
        held = _slots_of(entries[start:stop])
        if len(sentences) == len(held):
            return held

        def nearest(indices: range, otherwise: int) -> int:
            return next((slot for at in indices if (slot := entries[at].slot) is not None), otherwise)

        first = nearest(range(start - 1, -1, -1), -1) + 1
        free = range(first, nearest(range(stop, len(entries)), len(self._original)))
        earlier = self._before.get((start, held, len(sentences)))
        if earlier and all(slot is None or slot in free for slot in earlier[-1]):
            return earlier[-1]
        return _match(sentences, free, self._original)

    def remember(self, start: int, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        if len(old) != len(new):
            earlier = self._before.get((start, _slots_of(old), len(new)))
            if earlier and earlier[-1] == _slots_of(new):
                earlier.pop()
            else:
                self._before[start, _slots_of(new), len(old)].append(_slots_of(old))
