"""A tree's wordless subtrees, described without index numbers, so that they outlive a change of brackets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from parser_core.trees.labels import category, split_label, split_trace
from parser_core.trees.tree import (
    METADATA,
    Address,
    Leaf,
    Located,
    Tree,
    remembered,
    tree_from_json,
    tree_to_json,
)


class NodeName(NamedTuple):
    """Names a node by its words. `rank` tells apart those of one span and category, in the order of the text."""

    start: int
    end: int
    category: str
    rank: int = 0


class Wordless(NamedTuple):
    """A largest subtree that holds empty elements and no words, such as (SBAR 0 (S *T*-1))."""

    position: int  # the number of words before it
    parent: NodeName
    shape: Tree | Leaf  # with function tags, without indices
    antecedents: tuple[NodeName | None, ...]  # one for each of its empty elements
    index_on_label: bool = False  # (NP-1 (-NONE- *T*)) as in CRAFT, and (NP-SBJ-1 *exp*)


def label_of(node: Tree | Leaf) -> str:
    return node.label if isinstance(node, Tree) else node.tag


def bracket_names(brackets: Iterable[tuple[int, int, str]]) -> dict[NodeName, str]:
    """The name of each (start, end, label), given parents first, with its label."""
    names: dict[NodeName, str] = {}
    for start, end, label in brackets:
        name = NodeName(start, end, category(label))
        while name in names:
            name = name._replace(rank=name.rank + 1)
        names[name] = label
    return names


@remembered
def named_brackets(tree: Tree) -> dict[NodeName, str]:
    """Each bracket over words, parents first, with its whole label."""
    return bracket_names(tree.labelled_brackets())


def node_names(places: Sequence[Located]) -> dict[Address, NodeName]:
    names = bracket_names((start, end, label_of(node)) for node, _, start, end in places)
    return {place.address: name for place, name in zip(places, names, strict=True)}


def empty_leaves(node: Tree | Leaf) -> list[Leaf]:
    leaves, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tree):
            waiting += reversed(node.children) if node.label not in METADATA else ()
        elif node.is_empty_element:
            leaves.append(node)
    return leaves


def writes_empty_elements(trees: Sequence[Tree]) -> bool:
    """Whether these trees are complete ones, rather than skeletons with perhaps a stray empty element."""
    sample = trees[:: 1 + len(trees) // 500]
    return sum(bool(empty_leaves(tree)) for tree in sample) > len(sample) / 50


def shape_of(node: Tree | Leaf) -> Tree | Leaf:
    """The node without its indices."""
    label = str(split_label(label_of(node))._replace(index="", gap_index=""))
    if isinstance(node, Tree):
        return Tree(label, tuple(map(shape_of, node.children)))
    return Leaf(label, split_trace(node.text)[0]) if node.is_empty_element else node


@remembered
def wordless_subtrees(tree: Tree) -> dict[Address, Wordless]:
    """In the order of the text. Of several labels with one index, the first over words is the antecedent."""
    places = tree.locate()
    by_address = {place.address: place for place in places}
    largest = [
        place
        for place in places[1:]
        if place.start == place.end
        and by_address[place.address[:-1]].start < by_address[place.address[:-1]].end
        and empty_leaves(place.node)
    ]
    if not largest:
        return {}
    names = node_names(places)
    indexed: dict[str, list[Address]] = defaultdict(list)
    for place in sorted(places, key=lambda place: place.start == place.end):
        if index := split_label(label_of(place.node)).index:
            indexed[index].append(place.address)

    def link(place: Located) -> tuple[NodeName | None, bool]:
        assert isinstance(place.node, Leaf)
        for index in split_trace(place.node.text)[1][:1]:
            return (names[indexed[index][0]] if indexed[index] else None), False
        own = place if place.node.tag != "-NONE-" else by_address[place.address[:-1]]
        sharing = indexed[split_label(label_of(own.node)).index]
        if own.start == own.end and sharing and sharing[0] != own.address:
            return names[sharing[0]], True
        return None, False

    leaves = [place for place in places if isinstance(place.node, Leaf) and place.node.is_empty_element]
    found = {}
    for node, address, position, _ in largest:
        links = [link(leaf) for leaf in leaves if leaf.address[: len(address)] == address]
        antecedents, on_label = zip(*links, strict=True)
        found[address] = Wordless(position, names[address[:-1]], shape_of(node), antecedents, any(on_label))
    return found


def wordless_by_position(tree: Tree) -> dict[int, tuple[Wordless, ...]]:
    """From left to right, for the positions that have any."""
    groups = groupby(wordless_subtrees(tree).values(), lambda subtree: subtree.position)
    return {position: tuple(subtrees) for position, subtrees in groups}


def wordless_to_json(wordless: Wordless) -> list[Any]:
    antecedents = [list(name) if name else None for name in wordless.antecedents]
    return [list(wordless.parent), tree_to_json(wordless.shape), antecedents, wordless.index_on_label]


def wordless_from_json(position: int, data: Sequence[Any]) -> Wordless:
    parent, shape, antecedents, on_label = data
    names = tuple(NodeName(*name) if name else None for name in antecedents)
    return Wordless(position, NodeName(*parent), tree_from_json(["", [shape]]).children[0], names, on_label)


def name_wordless(node: Tree | Leaf) -> str:
    """As the guidelines write it: (SBAR 0 (S *T*-1))."""
    if isinstance(node, Leaf):
        return node.text if node.tag == "-NONE-" else str(node)
    return f"({node.label} {' '.join(map(name_wordless, node.children))})"
