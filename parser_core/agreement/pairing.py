"""Two trees for a sentence, and the separate decisions on which they differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from parser_core.agreement.alignment import align_words, position_of, words_at
from parser_core.agreement.sides import Side, plain, unindexed
from parser_core.agreement.wordless_pairs import IndexUse, InSlot, Target, pair_indices, pair_inserts
from parser_core.edits.differences import Difference
from parser_core.edits.losses import quote
from parser_core.trees.diff import TreeDiff, changed_spans, reading_order
from parser_core.trees.tree import Leaf, Span, Tree, unescape_word
from parser_core.trees.wordless import empty_leaves, label_of, name_wordless, shape_of

Kind = Literal["words", "brackets", "tag", "function tags", "empty element", "antecedent"]
_TITLES: dict[Kind, str] = {
    "words": "Words",
    "brackets": "Brackets over",
    "tag": "Tag of",
    "function tags": "Function tags of",
    "empty element": "Empty element",
    "antecedent": "Antecedent of",
}


@dataclass(frozen=True)
class Decision:
    """One choice between the sides. Its spans are on their common axis.

    Words come with the brackets that only their own tokenization allows.
    """

    kind: Kind
    brackets: tuple[Span, ...] = ()
    words: tuple[Span, ...] = ()
    point: int | None = None  # of an empty element
    slot: int | None = None
    source: IndexUse | None = None

    @property
    def spans(self) -> tuple[Span, ...]:
        return (*self.words, *self.brackets) if self.point is None else ((self.point, self.point),)

    @property
    def span(self) -> Span:
        """Of its words, if it is about words."""
        spans = self.words or self.spans
        return min(start for start, _ in spans), max(end for _, end in spans)


def _with_lemmas(tree: Tree) -> list[str]:
    return [unescape_word(f"{leaf.word} {leaf.lemma}".strip()) for leaf in tree.word_leaves()]


class Pairing:
    """Both trees must have words. Wrappers, notes, escapes and the indices' numbers make no difference."""

    def __init__(self, first: Tree, second: Tree) -> None:
        extents, self.runs = align_words(_with_lemmas(first), _with_lemmas(second))
        self.sides = Side(first, extents[0]), Side(second, extents[1])
        self.slots = pair_inserts(*self.sides, self.runs)
        self.indices = pair_indices(self.sides, self.slots)
        structure = list(self._structure())
        found = [*structure, *self._labels(), *self._empty_elements(), *self._antecedents(structure)]
        self.decisions = sorted(found, key=lambda each: (reading_order(each.span), each.kind != "words"))

    def _runs_needed_by(self, span: Span, other: Side) -> set[Span]:
        """Where the bracket has an edge that the other side's words do not have."""
        needed = set()
        if all(start != span[0] for start, _ in other.extents):
            needed |= {run for run in self.runs if run[0] <= span[0] < run[1]}
        if all(end != span[1] for _, end in other.extents):
            needed |= {run for run in self.runs if run[0] < span[1] <= run[1]}
        return needed

    def _structure(self) -> Iterator[Decision]:
        first, second = self.sides
        spans = changed_spans(first.chains, second.chains)
        groups = [
            (set(group), set[Span]())
            for group in TreeDiff(first.chains, second.chains, spans, frozenset()).groups()
        ]
        for run in self.runs:
            tied = set()
            for own, other in (self.sides, self.sides[::-1]):
                for span in own.chains.keys() - other.chains.keys():
                    if run in self._runs_needed_by(span, other):
                        # The other side's bracket over the same words but for these is its rival.
                        words = words_at(span, other.extents)
                        rivals = other.chains.keys() - own.chains.keys()
                        tied |= {span, *(it for it in rivals if words_at(it, other.extents) == words)}
            joined = [group for group in groups if group[0] & tied]
            groups = [group for group in groups if group not in joined]
            groups.append(
                (tied.union(*(each for each, _ in joined)), {run}.union(*(each for _, each in joined)))
            )
        for brackets, runs in groups:
            in_order = tuple(sorted(brackets, key=reading_order))
            yield Decision("words" if runs else "brackets", in_order, tuple(sorted(runs)))

    def _labels(self) -> Iterator[Decision]:
        first, second = self.sides
        for span, chain in first.chains.items():
            if second.chains.get(span) == chain:
                ours, theirs = ([*map(plain, side.labels[span])] for side in self.sides)
                if ours != theirs:
                    yield Decision("function tags", (span,))
        for extent, leaf in first.leaves.items():
            if extent in second.leaves and plain(leaf.tag) != plain(second.leaves[extent].tag):
                yield Decision("tag", words=(extent,))

    def _empty_elements(self) -> Iterator[Decision]:
        for at, slot in enumerate(self.slots):
            if slot.is_disputed:
                yield Decision("empty element", point=self._point_of(at), slot=at)

    def _point_of(self, slot: int) -> int:
        return next(filter(None, self.slots[slot].inserts)).point

    def _same_antecedent(self, ours: Target, theirs: Target, structure: list[Decision]) -> bool:
        """Also where they are one bracket, on whose edges or label the sides differ anyway."""
        if ours[:2] == theirs[:2]:
            return True
        first, second = ours.name, theirs.name
        if first is None or second is None or isinstance(first, InSlot) or isinstance(second, InSlot):
            return False
        if first in self.indices[1].places or second in self.indices[0].places:
            return False
        alike = first.category == second.category or first[:2] == second[:2]
        return alike and any({first[:2], second[:2]} <= {*decision.brackets} for decision in structure)

    def _antecedents(self, structure: list[Decision]) -> Iterator[Decision]:
        """Only for nodes that both sides have. Any other brings its antecedent with it."""
        first, second = self.indices
        for source in first.targets | second.targets:
            ours, theirs = first.targets.get(source), second.targets.get(source)
            if source.name not in first.places or source.name not in second.places:
                continue
            if ours and theirs and self._same_antecedent(ours, theirs, structure):
                continue
            if isinstance(source.name, InSlot):
                yield Decision("antecedent", point=self._point_of(source.name.slot), source=source)
            else:
                yield Decision("antecedent", (source.name[:2],), source=source)

    def spans_in(self, side: int, decision: Decision) -> list[Span]:
        """The decision's spans in words of that side."""
        return [words_at(span, self.sides[side].extents) for span in decision.spans]

    def shapes_of(self, decision: Decision) -> list[Tree | Leaf]:
        """The wordless subtrees, of either side, that the decision is about."""
        name = decision.source.name if decision.source else None
        slot = name.slot if isinstance(name, InSlot) else decision.slot
        return [] if slot is None else [insert.shape for insert in self.slots[slot].inserts if insert]

    def subject(self, decision: Decision) -> str:
        """What the decision is about, in a few words."""
        first = self.sides[0]
        words = first.tree.words
        if decision.point is None:
            ours, theirs = (
                each.tree.words[slice(*words_at(decision.span, each.extents))] for each in self.sides
            )
            place = quote(ours or theirs)
        else:
            position = position_of(decision.point, first.extents)
            place = f"after {quote([words[position - 1]])}" if position else f"before {quote(words[:1])}"
        if decision.source and isinstance(decision.source.name, InSlot):
            node = self.indices[0].places[decision.source.name].node
            place = f"{empty_leaves(shape_of(node))[0].text} {place}"
        return f"{_TITLES[decision.kind]} {place}"

    def describe(self, decision: Decision, side: int) -> str:
        """What that side has, in a few words."""
        own = self.sides[side]
        if decision.kind == "words":
            runs = (_with_lemmas(own.tree)[slice(*words_at(run, own.extents))] for run in decision.words)
            return " … ".join(" ".join(words) for words in runs if words) or "no word"
        if decision.kind == "tag":
            return own.leaves[decision.span].tag or "no tag"
        if decision.kind == "function tags":
            return " ".join(own.labels[decision.span])
        if decision.slot is not None:
            insert = self.slots[decision.slot].inserts[side]
            parent = insert and f" in {insert.ancestors[0].category}" if insert and insert.ancestors else ""
            return f"{name_wordless(insert.shape)}{parent}" if insert else "none"
        if decision.source:
            return self._describe_antecedent(decision.source, side)
        return Difference(tuple(self.spans_in(side, decision))).describe(own.tree)

    def _describe_antecedent(self, source: IndexUse, side: int) -> str:
        target = self.indices[side].targets.get(source)
        if target is None or target.name is None:
            return "an index on nothing else" if target else "none"
        node, _, start, end = self.indices[side].places[target.name]
        if start == end:
            return name_wordless(shape_of(node))
        return f"{unindexed(label_of(node))} {quote(self.sides[side].tree.words[start:end])}"
