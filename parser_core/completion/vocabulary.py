"""What a completion network can predict. New entries go at the end, so that old weights keep their meaning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.numbering import Entry, joined, numbered
from parser_core.completion.row import TokenRow
from parser_core.edits.working_tree import Node, WorkingTree
from parser_core.parsing.word_forms import without_lemmas
from parser_core.trees.labels import category, split_label, split_trace, without_indices
from parser_core.trees.tree import Leaf, Tree, tree_from_json, tree_to_json
from parser_core.trees.wordless import shape_of, wordless_subtrees

Filler = tuple[Tree | Leaf, ...]  # the wordless subtrees in one gap, without indices
Signature = tuple[str, str]  # a wordless node's category, and the kind of its first empty element

_ONE_IN = 10_000  # An output that is rarer than this among its kind is more often a slip than a usage.


def bare(shape: Tree | Leaf) -> Tree | Leaf:
    """The subtree without function tags."""
    if isinstance(shape, Leaf):
        return Leaf(category(shape.tag), shape.text)
    return Tree(category(shape.label), tuple(map(bare, shape.children)))


def filler_of(subtrees: Iterable[Node]) -> Filler:
    return tuple(shape_of(node.frozen()) for node in subtrees)


def kind_of(element: Node) -> str:
    return split_trace(element.text or "")[0]


def signature(node: Node) -> Signature:
    return node.category, kind_of(node.empty_elements()[0])


def is_wh_phrase(node: Node) -> bool:
    """WHNP and its like or, in the historical treebanks, WNP."""
    return node.label.startswith("W") and (node.text is None or not node.has_words)


def tag_of(word: Node) -> str:
    return without_indices(word.label)


def function_set(bracket: Node) -> frozenset[str]:
    return frozenset(split_label(bracket.label).function_tags)


class Annotated:
    """A complete tree, with each empty element's antecedent."""

    def __init__(self, tree: Tree, convention: str = "") -> None:
        self.row, self.convention = TokenRow(WorkingTree(tree)), convention
        self.words = without_lemmas([word.text or word.label for word in self.row.working.words])
        self.antecedents: dict[Node, Node | None] = {}
        self.on_label: set[Node] = set()
        subtrees = wordless_subtrees(tree)
        names = self.row.working.names() if subtrees else {}
        for address, subtree in subtrees.items():
            elements = self.row.working.at(address).empty_elements()
            for element, name in zip(elements, subtree.antecedents, strict=True):
                self.antecedents[element] = names[name] if name else None
            self.on_label.update(elements if subtree.index_on_label else ())


@dataclass(frozen=True)
class Vocabulary:
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    function_sets: tuple[tuple[str, ...], ...] = ((),)  # each in its usual order
    function_uses: tuple[tuple[str, int], ...] = ()  # a category, and a set that it takes
    fillers: tuple[Filler, ...] = ((),)
    signatures: tuple[Signature, ...] = ()
    bonds: tuple[tuple[str, str, str], ...] = ()  # an empty element's signature, and an antecedent's category
    indexed_on_label: tuple[str, ...] = ()  # kinds of empty element
    conventions: tuple[str, ...] = ("",)  # The first is the model's own.

    def extended(self, trees: Iterable[Annotated]) -> Vocabulary:
        categories, tags, labels, fillers, signatures, bonds, styles = (Counter[Any]() for _ in range(7))
        conventions = dict.fromkeys(self.conventions)
        for tree in trees:
            conventions[tree.convention] = None
            tags.update(tag_of(word) for word in tree.row.working.words if word.label)
            labels.update(split_label(bracket.label)[:2] for bracket in tree.row.brackets)
            for subtrees in tree.row.filled().values():
                fillers[filler_of(subtrees)] += 1
                nodes = [node for subtree in subtrees for node in subtree.walk() if node.empty_elements()]
                signatures.update(map(signature, nodes))
            for element, antecedent in tree.antecedents.items():
                if antecedent:
                    bonds[*signature(element.carrier), antecedent.category] += 1
                    styles[kind_of(element), element in tree.on_label] += 1
        categories.update(name for name, _ in labels.elements())
        uses = _common(Counter({label: times for label, times in labels.items() if label[1]}))
        orders: dict[frozenset[str], tuple[str, ...]] = {}
        for order in (*self.function_sets, *(order for _, order in uses)):
            orders.setdefault(frozenset(order), order)
        numbers = {members: number for number, members in enumerate(orders)}
        kinds = joined(self.indexed_on_label, [kind for kind, _ in styles])
        return Vocabulary(
            joined(self.categories, [name for name, _ in categories.most_common()]),
            joined(self.tags, _common(tags, 10 * _ONE_IN)) or ("XX",),
            tuple(orders.values()),
            joined(self.function_uses, [(name, numbers[frozenset(order)]) for name, order in uses]),
            joined(self.fillers, _common(fillers)),
            joined(self.signatures, _common(signatures)),
            joined(self.bonds, _common(bonds)),
            tuple(
                kind
                for kind in kinds
                if styles[kind, True] + (kind in self.indexed_on_label) > styles[kind, False]
            ),
            tuple(conventions),
        )

    @cached_property
    def category_ids(self) -> dict[str, int]:
        return numbered(self.categories)

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return numbered(self.tags)

    @cached_property
    def function_ids(self) -> dict[frozenset[str], int]:
        return numbered(map(frozenset, self.function_sets))

    @cached_property
    def signature_ids(self) -> dict[Signature, int]:
        return numbered(self.signatures)

    @cached_property
    def filler_ids(self) -> dict[Filler, int]:
        return numbered(self.fillers)

    @cached_property
    def family_ids(self) -> dict[Filler, int]:
        """A family is the fillers that differ only in their function tags. Family 0 is nothing."""
        return numbered(dict.fromkeys(tuple(map(bare, filler)) for filler in self.fillers))

    @cached_property
    def families(self) -> NDArray[np.int64]:
        """Each filler's family."""
        return np.array([self.family_of(filler) for filler in self.fillers], np.int64)

    def family_of(self, filler: Sequence[Tree | Leaf]) -> int | None:
        return self.family_ids.get(tuple(map(bare, filler)))

    @cached_property
    def fillers_holding(self) -> dict[Tree | Leaf, list[int]]:
        """For each subtree without function tags, the fillers that it is part of."""
        found: dict[Tree | Leaf, list[int]] = {}
        for number, filler in enumerate(self.fillers):
            for shape in set(map(bare, filler)):
                found.setdefault(shape, []).append(number)
        return found

    @cached_property
    def allowed_functions(self) -> NDArray[np.bool_]:
        """[categories, sets]"""
        allowed = np.zeros((len(self.categories), len(self.function_sets)), bool)
        allowed[:, 0] = True
        for name, number in self.function_uses:
            allowed[self.category_ids[name], number] = True
        return allowed

    @cached_property
    def antecedent_categories(self) -> dict[Signature, set[str]]:
        found: dict[Signature, set[str]] = {}
        for name, kind, antecedent in self.bonds:
            found.setdefault((name, kind), set()).add(antecedent)
        return found

    @cached_property
    def linked_kinds(self) -> set[str]:
        return {kind for _, kind, _ in self.bonds}

    @cached_property
    def traces_of(self) -> dict[str, NDArray[np.bool_]]:
        """For each category, which fillers are one *T* that it could bind."""
        found = {name: np.zeros(len(self.fillers), bool) for _, kind, name in self.bonds if kind == "*T*"}
        for number, filler in enumerate(self.fillers):
            elements = WorkingTree(Tree("", filler)).root.empty_elements()
            if len(elements) == 1 and kind_of(elements[0]) == "*T*":
                for name in self.antecedent_categories.get(signature(elements[0].carrier), ()):
                    found[name][number] = True
        return found

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"fillers": [tree_to_json(Tree("", filler))[1] for filler in self.fillers]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Vocabulary:
        parts: dict[str, Any] = {
            name: tuple(tuple(entry) if isinstance(entry, list) else entry for entry in entries)
            for name, entries in data.items()
        }
        parts["fillers"] = tuple(tree_from_json(["", filler]).children for filler in data["fillers"])
        return cls(**parts)


def _common(counts: Counter[Entry], one_in: int = _ONE_IN) -> list[Entry]:
    least = counts.total() // one_in
    return [entry for entry, times in counts.most_common() if times > least]
