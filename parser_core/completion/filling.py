"""Choosing a skeleton's empty elements and their antecedents, so that the tree is well formed."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from parser_core.completion.reading import Ranking, SkeletonReading
from parser_core.completion.runtime import Floats
from parser_core.completion.vocabulary import Vocabulary, bare, filler_of, is_wh_phrase, kind_of
from parser_core.edits.wh_phrases import WH_CLAUSES
from parser_core.edits.working_tree import Gap, Node, indices_of
from parser_core.trees.labels import split_label

_ROUNDS = 4
_SURE = 0.9
_TRIES = 4  # of fillers, where one is needed
_CLAUSES = {"S", "SQ", "SINV", "IP"}


class Filling:
    """Fills the gaps that are bare and not at a closed position. What is there already stays as it is."""

    def __init__(self, reading: SkeletonReading, vocabulary: Vocabulary, closed: Collection[int]) -> None:
        self._reading, self._vocabulary, self._working = reading, vocabulary, reading.row.working
        self._closed, self._settled = closed, reading.row.filled()
        self._settled |= {gap: gap.subtrees() for gap in reading.row.gaps if gap.position in closed}
        self._present = {
            (gap.position, bare(shape)) for gap, nodes in self._settled.items() for shape in filler_of(nodes)
        }
        self._new: list[Node] = []
        self._rankings: dict[Node, Ranking] = {}
        self._bound: dict[Node, Node] = {}  # traces that were put in for a wh-phrase

    def run(self, orphans: Sequence[Node] = ()) -> None:
        """`orphans` are empty elements, there already, that also get antecedents."""
        self._fill()
        self._rank()
        for bracket in self._reading.row.brackets:
            # A bracket stands over another of its own category only to hold an empty element.
            only = bracket.children[0]
            if len(bracket.children) == 1 and only.text is None and only.category == bracket.category:
                self._insist(bracket, [gap for gap in self._open_gaps() if gap.parent is bracket], True)
        for phrase in self._unbound_wh_phrases():
            self._bind(phrase)
        elements = [*orphans, *(element for node in self._new for element in node.empty_elements())]
        self._link([element for element in elements if element in self._rankings])

    def _open_gaps(self) -> list[Gap]:
        known = self._vocabulary.category_ids
        return [
            gap for gap in self._reading.row.gaps if gap not in self._settled and gap.parent.category in known
        ]

    def _families(self, fillers: Floats) -> Floats:
        """[gaps, families]: function tags must not split the vote for an empty element."""
        families = np.zeros((len(self._vocabulary.family_ids), len(fillers)), np.float32)
        np.add.at(families, self._vocabulary.families, fillers.T)
        return families.T

    def _fill(self) -> None:
        """The surest first, and the rest in their light: that keeps one wh-phrase from getting two traces."""
        for rounds_left in reversed(range(_ROUNDS)):
            self._reading.settle(self._settled)
            gaps = self._open_gaps()
            if not gaps:
                return
            fillers = self._reading.fillers(gaps)
            families = self._families(fillers)
            best, chances = families.argmax(1), families.max(1)
            wanted = np.flatnonzero(best)
            least = min(_SURE, chances[wanted].max(initial=0)) if rounds_left else 0
            for at in wanted[chances[wanted] >= least]:
                self._put(gaps[at], fillers[at], best[at])
            if not len(wanted):
                return

    def _put(self, gap: Gap, fillers: Floats, family: int) -> None:
        filler = self._vocabulary.fillers[np.argmax(fillers * (self._vocabulary.families == family))]
        # An annotator may have hung the same subtree a bracket higher or lower.
        shapes = [shape for shape in filler if (gap.position, bare(shape)) not in self._present]
        self._settled[gap] = [self._working.insert(gap, shape) for shape in shapes]
        self._new += self._settled[gap]

    def _rank(self) -> None:
        """Ranks the antecedents, and takes back each subtree with a trace that nothing could bind."""
        self._rankings = self._reading.antecedents()
        if lost := [node for node in self._new if not all(map(self._can_bind, node.empty_elements()))]:
            for node in lost:
                self._working.remove(node)
                self._new.remove(node)
            self._rank()

    def _can_bind(self, element: Node) -> bool:
        """A phrase whose *T* is there already gets no second one, except in another conjunct."""
        ranking = self._rankings.get(element)
        index = split_label(best.label).index if ranking and (best := ranking[0][0]) else ""
        if not index or kind_of(element) != "*T*":
            return bool(ranking)
        traces = [it for it in self._working.root.empty_elements() if kind_of(it) == "*T*"]
        bound = [it for it in traces if index in (*indices_of(it), *indices_of(it.carrier))]
        return all(_are_in_two_conjuncts(element, trace) for trace in bound)

    def _insist(self, within: Node, gaps: Sequence[Gap], allowed: NDArray[np.bool_] | bool) -> Node | None:
        """Puts the likeliest of the allowed fillers that can stay into one of the gaps.

        Where the annotator has decided on any empty element `within` the bracket, a lack is their choice.
        """
        if gaps and not any(within.start <= position <= within.end for position in self._closed):
            fillers = self._reading.fillers(gaps) * allowed
            families = self._families(fillers)[:, 1:]
            for choice in np.argsort(-families, axis=None)[:_TRIES]:
                at, family = divmod(int(choice), families.shape[1])
                if families[at, family] > 0:
                    self._put(gaps[at], fillers[at], family + 1)
                    self._rank()
                    if placed := gaps[at].subtrees():
                        return placed[0]
        return None

    def _unbound_wh_phrases(self) -> list[Node]:
        """Those that stand before a clause, and that no trace has or is about to take."""
        taken = {ranking[0][0] for ranking in self._rankings.values() if ranking}
        return [
            child
            for bracket in self._reading.row.brackets
            if bracket.category in WH_CLAUSES
            for child in bracket.children
            if is_wh_phrase(child) and child not in taken and not split_label(child.label).index
        ]

    def _bind(self, phrase: Node) -> None:
        assert phrase.parent
        sisters = [it for it in phrase.parent.children if it.start >= phrase.end and it.category in _CLAUSES]
        inside = {node for sister in sisters for node in sister.walk()}
        gaps = [gap for gap in self._open_gaps() if gap.parent in inside]
        if trace := self._insist(phrase.parent, gaps, self._vocabulary.traces_of.get(phrase.category, False)):
            self._bound[trace.empty_elements()[0]] = phrase

    def _link(self, elements: Sequence[Node]) -> None:
        chosen: dict[Node, Node] = {}  # by the empty element's carrier

        def circles(carrier: Node, antecedent: Node | None) -> bool:
            while antecedent and antecedent is not carrier:
                antecedent = chosen.get(antecedent)
            return antecedent is carrier

        links = []
        for element in elements:
            ranked = (node for node, _ in self._rankings[element] if not circles(element.carrier, node))
            antecedent = self._bound.get(element) or next(ranked, None)
            if antecedent:
                chosen[element.carrier] = antecedent
                links.append((element, antecedent))
        for element, antecedent in sorted(links, key=lambda link: link[1].address):
            self._working.link(element, antecedent, kind_of(element) in self._vocabulary.indexed_on_label)


def _are_in_two_conjuncts(first: Node, second: Node) -> bool:
    """Whether the branches that lead to them part at two sisters of one category, both over words."""
    branches = {}
    while first.parent:
        branches[first.parent], first = first, first.parent
    while second.parent and second.parent not in branches:
        second = second.parent
    other = branches[second.parent] if second.parent else first
    return second.has_words and other.has_words and second.category == other.category
