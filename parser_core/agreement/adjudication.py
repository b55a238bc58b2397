"""Settling one sentence between two annotators, a difference at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from parser_core.agreement.alignment import words_at
from parser_core.agreement.composing import Composition
from parser_core.agreement.pairing import Decision, Pairing
from parser_core.corpus.comments import Comment
from parser_core.corpus.sentence import Sentence, Status
from parser_core.edits.differences import Difference
from parser_core.edits.fixing import pin, settle
from parser_core.trees.fixes import Fix, RequireTag, empty_pins
from parser_core.trees.tree import Span, Tree

NEITHER = 2  # the choice of a difference that an edit has settled in a third way
# After an edit, a difference of the first kind may hide one of the second.
_COVERS = {("brackets", "function tags"), ("function tags", "brackets"), ("words", "brackets")}
_pairing = lru_cache(maxsize=8)(Pairing)


@dataclass
class Adjudication:
    """A side is 0 for A and 1 for B. Unless both have words, there is only one choice: a side."""

    trees: tuple[Tree | None, Tree | None]
    choices: dict[int, int] = field(default_factory=dict)  # by the decision's position
    decoded: Tree | None = None  # the parser's tree under `parser_fixes()`
    edited: tuple[Sentence, ...] | None = None  # the result, once it has been edited by hand

    @cached_property
    def pairing(self) -> Pairing | None:
        first, second = self.trees
        return Pairing(first, second) if first and second and first.words and second.words else None

    @property
    def decisions(self) -> list[Decision]:
        return self.pairing.decisions if self.pairing else []

    @property
    def count(self) -> int:
        return len(self.decisions) if self.pairing else 1

    @property
    def is_settled(self) -> bool:
        return len(self.choices) == self.count

    def choose(self, number: int, side: int | None) -> None:
        """Take a side of one difference, also into a result that has been edited. None opens it again."""
        self.choices.pop(number, None)
        self.decoded = None
        if side is None:
            return
        self.choices[number] = side
        if self.pairing and (tree := self._edited_tree) and self.edited:
            against, rivals = self._against(tree, side), self._rivals(tree, number, side)
            taken = Composition(against, [int(each in rivals) for each in against.decisions]).tree
            fixes = settle(taken, self.edited[0].fixes)[0] if taken.words == tree.words else ()
            self.edited = (replace(self.edited[0], tree=taken, fixes=tuple(fixes)),)
        else:  # Nothing can be taken into a sentence that has been split.
            self.choices = {at: each for at, each in self.choices.items() if each != NEITHER}
            self.edited = None

    def edit(self, sentences: Sequence[Sentence]) -> None:
        """Take the result as it has been edited. That settles each difference in which it has changed."""
        before = self.result()
        self.edited, self.decoded = tuple(sentences), None
        after = self._edited_tree
        if not (self.pairing and before and before.words and after):
            self.choices = dict.fromkeys(range(self.count), NEITHER)
            return
        for number in range(self.count):
            if (side := self._side_in(after, number)) != self._side_in(before, number):
                self.choices[number] = side

    def settle_as_shown(self) -> None:
        """Close what is still open by what the edited result has there."""
        tree = self._edited_tree
        for number in range(self.count):
            if number not in self.choices:
                self.choices[number] = self._side_in(tree, number) if tree and self.pairing else NEITHER

    @property
    def _edited_tree(self) -> Tree | None:
        """None too where the sentence has been split or deleted."""
        single = self.edited and len(self.edited) == 1 and self.edited[0].words
        return self.edited[0].tree if self.edited and single else None

    def _against(self, tree: Tree, side: int) -> Pairing:
        assert self.pairing
        return _pairing(tree, self.pairing.sides[side].tree)

    def _rivals(self, tree: Tree, number: int, side: int) -> list[Decision]:
        """The ways in which a tree departs from one side at the place of a decision."""
        assert self.pairing
        decision, against = self.decisions[number], self._against(tree, side)
        spans = set(self.pairing.spans_in(side, decision))
        return [
            each
            for each in against.decisions
            if (each.kind == decision.kind or (each.kind, decision.kind) in _COVERS)
            and spans.intersection(against.spans_in(1, each))
        ]

    def _side_in(self, tree: Tree, number: int) -> int:
        return next((side for side in (0, 1) if not self._rivals(tree, number, side)), NEITHER)

    def _composition(self) -> Composition:
        assert self.pairing
        sides = [self.choices.get(at) for at in range(self.count)]
        return Composition(self.pairing, [None if side == NEITHER else side for side in sides], self.decoded)

    def result(self) -> Tree | None:
        """What is still open follows the parser's tree, or else A. None means that the sentence goes."""
        if self.edited is not None:
            return self.edited[0].tree if self.edited else None
        if self.pairing is None:
            return self.trees[self.choices.get(0, int(self.trees[0] is None))]
        return self._composition().tree

    def orphans(self) -> list[str]:
        """The empty elements that have lost their antecedent by the choices."""
        return self._composition().orphans if self.pairing and self.edited is None else []

    def spans_in_result(self) -> list[list[Span]]:
        """Each decision's spans, in words of the result."""
        if self.pairing is None or (self.edited is not None and not self._edited_tree):
            return [[] for _ in self.decisions]
        if tree := self._edited_tree:
            own, first = self._against(tree, 0).sides
            moved = [(0, 0), *(words_at((0, end), own.extents) for _, end in first.extents)]
            spans = [self.pairing.spans_in(0, each) for each in self.decisions]
            return [[(moved[start][1], moved[end][1]) for start, end in each] for each in spans]
        extents = self._composition().extents
        return [[words_at(span, extents) for span in each.spans] for each in self.decisions]

    @property
    def needs_parser(self) -> bool:
        kinds = {each.kind for at, each in enumerate(self.decisions) if at not in self.choices}
        return bool(self.choices and kinds & {"brackets", "tag"}) and self.edited is None

    def fixes(self) -> list[Fix]:
        """Pins on the brackets that the two share, on those that come with the words, and on each side taken."""
        if self.pairing is None:
            return []
        composition, (first, second) = self._composition(), self.pairing.sides
        tree, extents = composition.tree, composition.extents
        shared = (span for span, chain in first.chains.items() if second.chains.get(span) == chain)
        fixes: list[Fix] = [pin(words_at(span, extents), first.chains[span]) for span in shared]
        chains = tree.chains()
        for number, decision in enumerate(self.decisions):
            spans = [words_at(span, extents) for span in decision.spans]
            if decision.kind == "words":
                fixes += [pin(span, chains[span]) for span in spans[len(decision.words) :] if span in chains]
            elif number not in self.choices:
                continue
            elif decision.kind == "brackets":
                fixes += Difference(tuple(spans)).fixes_for(tree)
            elif decision.kind == "tag" and (tag := tree.tags[spans[0][0]]):
                fixes.append(RequireTag(spans[0][0], tag))
            elif decision.point is not None:
                fixes += empty_pins(tree, spans[0][:1])
        return list(dict.fromkeys(fixes))

    def parser_fixes(self) -> list[Fix]:
        """The same, with the tags that are not in question."""
        composition = self._composition()
        disputed = {each.span for each in self.decisions if each.kind == "tag"}
        tags = enumerate(zip(composition.extents, composition.tree.tags, strict=True))
        return [
            *(RequireTag(at, tag) for at, (extent, tag) in tags if tag and extent not in disputed),
            *self.fixes(),
        ]

    def sentences(self) -> list[Sentence]:
        """The result, with its fixes."""
        if self.edited is not None:
            return list(self.edited)
        tree = self.result()
        return [Sentence(tree=tree, fixes=tuple(self.fixes()))] if tree else []

    def verdict(self, annotator: str) -> list[Sentence]:
        """The result as it is saved: accepted once it is settled, unless it was flagged by hand."""
        unsettled = () if self.is_settled else (Comment.new("Not adjudicated", annotator),)
        return [
            replace(each, status=Status.ACCEPTED, annotator=annotator, notice="")
            if self.is_settled and each.tree and each.status is not Status.FLAGGED
            else replace(each, status=Status.FLAGGED, comments=each.comments + unsettled)
            for each in self.sentences()
        ]
