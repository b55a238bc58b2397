"""An accepted tree as the heads learn it, and the names that a project's trees have taught them."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.numbering import joined
from parser_core.completion.features import Ids, link_table
from parser_core.completion.vocabulary import Annotated, Filler, Vocabulary, filler_of, function_set, tag_of
from parser_core.gtn.history import LABEL, ChunkHistory
from parser_core.gtn.layout import bracket_indices
from parser_core.learning import clues
from parser_core.learning.clues import Places, Skeleton
from parser_core.parsing.examples import BLANK, Example, Inventory, function_suffix
from parser_core.trees.levels import to_levels
from parser_core.trees.parentheses import are_sisters, matched_pairs
from parser_core.trees.tree import Chain, Span, Tree

_ONE_IN = 5000  # A chain of labels that is rarer than this is not worth its states in the lattice.
_WINDOW = 48  # lessons, among which a batch takes those of like length
_LONGEST = 200  # words. The cost of a sentence grows as the cube of its length.


@dataclass(frozen=True)
class Names:
    """What the heads choose among, and the parts of each."""

    inventory: Inventory = BLANK
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @cached_property
    def parts(self) -> dict[str, Ids]:
        inventory, vocabulary = self.inventory, self.vocabulary
        return {
            "tag": clues.table(map(clues.tag_parts, inventory.tags)),
            "chain": clues.table(map(clues.chain_parts, inventory.chains)),
            "suffix": clues.table(clues.function_parts(suffix.split("-")) for suffix in inventory.suffixes),
            "function": clues.table(map(clues.function_parts, vocabulary.function_sets)),
            "filler": clues.table(map(clues.filler_parts, vocabulary.fillers)),
        }


def suffix_places(inventory: Inventory, table: Ids) -> Places:
    """The table of `bracket_indices`, as the head that chooses a decoded bracket's function tags reads it."""
    names = ["", *inventory.categories]
    pairs = ((names[own], names[parent]) for own, parent in table[:, :2].tolist())
    return Places(table[:, [2, 3, 4, 5]], clues.table(clues.chain_parts(pair)[:3] for pair in pairs))


def is_teachable(tree: Tree) -> bool:
    return any(name for _, _, name in tree.brackets()) and len(tree.word_leaves()) <= _LONGEST


class Lesson:
    """It holds names and never their numbers, so it stays good while the project's names change."""

    def __init__(self, tree: Tree) -> None:
        example, self.annotated = Example.from_tree(tree), Annotated(tree)
        self.forms, labels, row = example.words, example.labels, self.annotated.row
        self.vectors: NDArray[np.float16] = np.empty(0, np.float16)  # until the sentence is encoded
        self.letters = clues.letters([self.forms])
        self.sisters = [are_sisters(pair, labels) for pair in matched_pairs(example.words, example.tags)]
        self.tags = [tag_of(word) for word in row.working.words]
        self.chains = example.chains
        self._read_levels()
        own = Inventory(categories=tuple({name for chain in self.chains.values() for name in chain}))
        table, brackets = bracket_indices(own, [labels], [0])
        self.suffixes = [function_suffix(labels[span][place]) for _, span, place in brackets]
        self.function_sets = [function_set(bracket) for bracket in row.brackets]
        filled, skeleton = row.filled(), Skeleton(self.forms)
        self.fillers: list[Filler] = [filler_of(filled.get(gap, ())) for gap in row.gaps]
        self.places = {
            "tag": skeleton.words(row.working.words),
            "suffix": suffix_places(own, table),
            "function": skeleton.brackets(row.brackets),
            "filler": skeleton.gaps(list(row.gaps)),
        }
        self.links: list[tuple[Ids, int]] = []  # each empty element's candidates, and the right one

    def __len__(self) -> int:
        return len(self.tags)

    def _read_levels(self) -> None:
        """Labels are numbered here by the place of their span in `chains`."""
        numbers: dict[Span, int] = {span: number for number, span in enumerate(self.chains)}
        history, units, tags = ChunkHistory(len(self)), [], []
        for level in to_levels(self.chains):
            chunks = {span: numbers[span] for span in level}
            units.append(history.features()[:, : LABEL + 1])
            tags += history.tags(chunks)
            history.add(chunks)
        self.units, self.level_tags = np.concatenate(units), np.array(tags)
        self.level_lengths = [len(level) for level in units]

    def read_links(self, vocabulary: Vocabulary) -> None:
        """Which nodes could be antecedents depends on the other trees."""
        row, antecedents = self.annotated.row, self.annotated.antecedents
        found, self.links = link_table(row, vocabulary, row.filled()), []
        ends = np.cumsum([len(nodes) for nodes in found.candidates.values()], dtype=np.int64)
        tables = np.split(clues.links(found), ends)
        for (element, nodes), table in zip(found.candidates.items(), tables, strict=False):
            if len(nodes) > 1 and antecedents.get(element) in nodes:
                self.links.append((table, nodes.index(antecedents.get(element))))


class Syllabus:
    """The lessons that are being learnt. A name that the start lacks lasts only while some lesson has it."""

    def __init__(self, start: Names) -> None:
        self.lessons: list[Lesson] = []
        self.names = self._start = start
        self._deck: list[Lesson] = []  # those whose turn is still to come, the next one last
        self._sisters: Counter[bool] = Counter()
        self._chains: Counter[Chain] = Counter()
        self._tags: Counter[str] = Counter()
        self._suffixes: Counter[str] = Counter()

    def add(self, lessons: Sequence[Lesson]) -> None:
        if not lessons:
            return
        self.lessons += lessons
        for lesson in lessons:
            self._chains.update(lesson.chains.values())
            self._tags.update(filter(None, lesson.tags))
            self._suffixes.update(lesson.suffixes)
            self._sisters.update(lesson.sisters)
        vocabulary = self.names.vocabulary.extended(lesson.annotated for lesson in lessons)
        self.names = Names(self._inventory(), vocabulary)
        for lesson in lessons:
            lesson.read_links(vocabulary)

    def batch(self, chance: random.Random, words: int, first: Lesson | None = None) -> list[Lesson]:
        """Lessons of about so many words in all. Each is reviewed in its turn."""
        if len(self._deck) < min(len(self.lessons), _WINDOW // 2):
            self._deck[:0] = chance.sample(self.lessons, len(self.lessons))
        batch = [first or self._deck.pop()]
        for lesson in sorted(self._deck[-_WINDOW:], key=lambda it: abs(len(it) - len(batch[0]))):
            if sum(map(len, batch)) + len(lesson) / 2 > words:
                break
            batch.append(lesson)
            self._deck.remove(lesson)
        return batch

    def without(self, lessons: Iterable[Lesson]) -> Syllabus:
        gone, rest = set(lessons), Syllabus(self._start)
        rest.add([lesson for lesson in self.lessons if lesson not in gone])
        return rest

    def _inventory(self) -> Inventory:
        least = self._chains.total() // _ONE_IN
        categories = tuple(dict.fromkeys(name for chain, _ in self._chains.most_common() for name in chain))
        common = [chain for chain, count in self._chains.most_common() if count > least]
        start = Inventory() if self._start.inventory.is_blank else self._start.inventory
        return Inventory(
            joined(start.chains, [*common, *((name,) for name in categories)]),
            joined(start.categories, categories),
            joined(start.tags, [tag for tag, _ in self._tags.most_common()]) or BLANK.tags,
            joined(start.suffixes, self._suffixes),
            parts_parentheses=start.parts_parentheses or not self._sisters[True] or self._sisters[False] > 0,
        )
