"""A document: the sentences of one file or one pasted text. `storage` opens and saves it."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from parser_core.basics.fingerprints import marks_in
from parser_core.corpus import entries as packing
from parser_core.corpus.entries import Entry
from parser_core.corpus.original import OriginalText, OriginalTrees
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.slots import SlotChooser
from parser_core.corpus.state.record import SentenceState
from parser_core.corpus.state.review import Progress
from parser_core.trees.tree import Tree

_PREVIEW_LENGTH = 300


class Document:
    """Trees are built only when they are asked for."""

    def __init__(self, original: OriginalTrees) -> None:
        self._original = original
        self._entries = packing.original_entries(original)
        self._sentence = lru_cache(maxsize=512)(partial(packing.to_sentence, original=original))
        self._slots = SlotChooser(original)
        self._draft = False

    @property
    def draft(self) -> bool:
        return self._draft

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: int) -> Sentence:
        return self._sentence(self._entries[index])

    def __iter__(self) -> Iterator[Sentence]:
        return (packing.to_sentence(entry, self._original) for entry in list(self._entries))

    def preview(self, index: int) -> str:
        sentence = self[index]
        words = sentence.words or self.bracket_text(index)[: 4 * _PREVIEW_LENGTH].split()
        return " ".join(words)[:_PREVIEW_LENGTH]

    def bracket_text(self, index: int) -> str:
        return packing.text_of(self._entries[index], self._original).replace("\r\n", "\n").replace("\r", "\n")

    def status(self, index: int) -> Status:
        return self._entries[index].state.status

    def state(self, index: int) -> SentenceState:
        """A sentence's state, without building its tree."""
        return self._entries[index].state

    def is_damaged(self, index: int) -> bool:
        return self._entries[index].damaged

    def needs_parse(self, index: int) -> bool:
        return packing.needs_parse(self._entries[index], self._original)

    def has_tree(self, index: int) -> bool:
        return not (self.is_damaged(index) or self.needs_parse(index))

    def has_accepted_tree(self, index: int) -> bool:
        return self.status(index) is Status.ACCEPTED and self.has_tree(index)

    def words_in_edition(self, index: int, edition: str) -> Sequence[str]:
        """A sentence of raw text as this edition cuts it, unless its words have been changed or fixed."""
        slot, sentence, original = self._entries[index].slot, self[index], self._original
        if isinstance(original, OriginalText) and slot is not None and not sentence.fixes:
            cuts = original.cuts(slot)
            if any([word for word, _, _ in cut] == list(sentence.words) for cut in cuts.values()):
                return [word for word, _, _ in cuts[edition]]
        return sentence.words

    def with_own_wrapper(self, tree: Tree) -> Tree:
        return self._original.with_own_wrapper(tree)

    def line(self, index: int) -> int | None:
        """Where the sentence starts in the file as it was opened; None for a sentence added since."""
        slot = self._entries[index].slot
        return None if slot is None else self._original.line(slot)

    def word_count(self, index: int) -> int:
        words = self._entries[index].state.words
        return len(marks_in(words)) if words else len(" ".join(self[index].words).split())

    def progress(self) -> Progress:
        return Progress.of([entry.state for entry in self._entries])

    def replace(self, start: int, stop: int, sentences: Sequence[Sentence], by_user: bool = True) -> None:
        """Put sentences in the place of those from `start` to `stop`: an edit, split, merge or undo."""
        if not 0 <= start <= stop <= len(self):
            raise IndexError(f"no sentences from {start} to {stop}")
        old, new = self._entries[start:stop], []
        one_for_one = len(sentences) == len(old)
        slots = self._slots.choose(self._entries, start, stop, sentences)
        for at, (sentence, slot) in enumerate(zip(sentences, slots, strict=True)):
            if one_for_one and sentence.tree is not None and self.needs_parse(start + at):
                sentence = dataclasses.replace(sentence, tree=self._original.with_own_wrapper(sentence.tree))
            if not by_user and sentence.status is Status.ACCEPTED:  # Nobody has seen this tree yet.
                sentence = dataclasses.replace(sentence, status=Status.UNTOUCHED)
            if one_for_one and sentence.tree is not None and sentence.tree == self[start + at].tree:
                new.append(old[at]._replace(state=SentenceState.of(sentence)))
            else:
                new.append(packing.to_entry(sentence, slot, self._original))
        self._slots.remember(start, old, new)
        if new != old:
            self._splice(start, stop, new, by_user)

    def _splice(self, start: int, stop: int, entries: list[Entry], by_user: bool) -> None:
        self._entries[start:stop] = entries
