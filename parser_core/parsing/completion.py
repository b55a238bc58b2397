"""What a sentence's analysis offers beyond its skeleton. A model that has learnt no completion has just this."""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

from parser_core.edits.working_tree import PinnedTree
from parser_core.parsing.label_confidence import Calibration, LabelFigures
from parser_core.trees.fixes import Fix
from parser_core.trees.tree import Address, Tree


class Offer(NamedTuple):
    """A wordless subtree that could be inserted."""

    tree: Tree  # with it inserted and linked, and no other change
    address: Address  # of the subtree in that tree
    probability: float


class Completion:
    calibration: Calibration = MappingProxyType({})

    def complete(self, tree: Tree, fixes: Sequence[Fix], tags: Sequence[str | None]) -> Tree:
        """See `Analysis.complete`. `tags` are those that the annotator has given."""
        working = PinnedTree(tree, fixes, afresh=False)
        for word, tag in zip(working.words, tags, strict=True):
            if tag:
                word.retag(tag)
        return working.tree()

    def add_missing(self, tree: Tree, fixes: Sequence[Fix] = ()) -> Tree:
        """The tree with the empty elements that it lacks, and their indices. Nothing else changes."""
        return tree

    def confidence(self, tree: Tree, fixes: Sequence[Fix] = ()) -> dict[Address, float]:
        """For each largest wordless subtree, the probability that it and its antecedents are right."""
        return {}

    def label_chances(self, tree: Tree, tags: Sequence[str | None]) -> LabelFigures[float]:
        """Of the tree's own tags and function tags, as far as it has an opinion. Not calibrated."""
        return LabelFigures({}, {})

    def offers(self, tree: Tree, position: int, fixes: Sequence[Fix] = (), count: int = 8) -> list[Offer]:
        """The likeliest further wordless subtrees after `position` words, in any bracket."""
        return []
