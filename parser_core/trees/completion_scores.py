"""Scores for what completion adds to a skeleton, and the edits that are left to an annotator."""

from collections import Counter
from collections.abc import Collection
from dataclasses import astuple, dataclass
from typing import NamedTuple

from parser_core.basics.counts import Counts
from parser_core.trees.labels import category, split_label
from parser_core.trees.scoring import percent
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of, wordless_subtrees


class _Element(NamedTuple):
    position: int
    kind: str
    category: str  # of its parent, if that has no words
    antecedent: tuple[int, int, str] | None


def _elements(tree: Tree) -> Counter[_Element]:
    found: Counter[_Element] = Counter()
    for subtree in wordless_subtrees(tree).values():
        holder = Tree("", (subtree.shape,))
        leaves = [at for at in holder.locate() if isinstance(at.node, Leaf) and at.node.is_empty_element]
        for (leaf, address, _, _), antecedent in zip(leaves, subtree.antecedents, strict=True):
            assert isinstance(leaf, Leaf)
            label = label_of(holder.at(address[:-1])) if leaf.tag == "-NONE-" else leaf.tag
            found[_Element(subtree.position, leaf.text, category(label), antecedent and antecedent[:3])] += 1
    return found


@dataclass(frozen=True)
class EmptyScore(Counts):
    """Counts of empty elements, which add up over sentences."""

    gold: int = 0
    predicted: int = 0
    matched: int = 0  # in kind, place and category
    linked: int = 0  # and in the antecedent too
    edits: int = 0  # to insert, delete, or change at one place

    def figures(self) -> dict[str, float]:
        counts = {"empty_elements": self.matched, "antecedents": self.linked}
        return {name: round(percent(2 * n, self.gold + self.predicted), 2) for name, n in counts.items()}


def score_empty_elements(gold: Tree, predicted: Tree) -> EmptyScore:
    wanted, found = _elements(gold), _elements(predicted)
    unlinked = [Counter(element[:3] for element in side.elements()) for side in (wanted, found)]
    missing, spare = (
        Counter(it.position for it in side.elements()) for side in (wanted - found, found - wanted)
    )
    matched, edits = (unlinked[0] & unlinked[1]).total(), (missing | spare).total()
    return EmptyScore(wanted.total(), found.total(), matched, (wanted & found).total(), edits)


@dataclass(frozen=True)
class CompletionEdits(Counts):
    """What is wrong in a tree whose skeleton is right."""

    tags: int = 0
    function_tags: int = 0
    empty_elements: int = 0

    @property
    def total(self) -> int:
        return sum(astuple(self))


def count_edits(gold: Tree, completed: Tree, ignore_labels: Collection[str] = ()) -> CompletionEdits:
    def function_sets(tree: Tree) -> list[set[str]]:
        labels = (split_label(label) for _, _, label in tree.labelled_brackets())
        return [set(it.function_tags) for it in labels if it.category and it.category not in ignore_labels]

    def tags(tree: Tree) -> list[tuple[str, tuple[str, ...]]]:
        return [split_label(tag)[:2] for tag in tree.tags]

    return CompletionEdits(
        sum(wanted != found for wanted, found in zip(tags(gold), tags(completed), strict=True) if wanted[0]),
        sum(a != b for a, b in zip(function_sets(gold), function_sets(completed), strict=True)),
        score_empty_elements(gold, completed).edits,
    )
