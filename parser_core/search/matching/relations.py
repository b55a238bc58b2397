"""The relations between nodes. Each one is a range of a sort key, so that partners are found by bisection."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from parser_core.search.matching.forest import Forest, Mask, Numbers


class Reach(NamedTuple):
    """A is related to each B with low[A] <= key[B] < high[A].

    They are tried in the key's order, or against it, unless `rank` gives each pair of them its turn.
    """

    key: Numbers
    low: Numbers
    high: Numbers
    backwards: bool = False
    rank: Callable[[Numbers, Numbers], Numbers] | None = None


Relation = Callable[[Forest], Reach]


def _equal(key: Numbers, wanted: Numbers) -> Reach:
    return Reach(key, wanted, wanted + 1)


def later(forest: Forest, group: Numbers, backwards: bool = False) -> Reach:
    """The nodes of the same group that come after a node in the bracket text."""
    start = group * len(group)
    return Reach(start + forest.node, start + forest.node + 1, start + len(group), backwards)


def earlier(forest: Forest, group: Numbers, backwards: bool = True) -> Reach:
    start = group * len(group)
    return Reach(start + forest.node, start, start + forest.node, backwards)


def _child(forest: Forest, chosen: Mask) -> Reach:
    return _equal(np.where(chosen, forest.parent, -1), forest.node)


def _parent(forest: Forest, chosen: Mask) -> Reach:
    return _equal(forest.node, np.where(chosen, forest.parent, -1))


def _sister(forest: Forest, steps: int) -> Reach:
    place = forest.parent * (len(forest.node) + 1) + forest.position
    return _equal(place, place + steps)


def _is_number(forest: Forest, number: int) -> Mask:
    return forest.position == number - 1 if number > 0 else forest.position_from_end == number


def nth_child(number: int) -> Relation:
    """Children count from 1, or backwards from -1."""
    return lambda forest: _child(forest, _is_number(forest, number))


def parent_of_nth(number: int) -> Relation:
    return lambda forest: _parent(forest, _is_number(forest, number))


def nth_leaf(number: int) -> Relation:
    def reach(forest: Forest) -> Reach:
        edge = forest.left_edge + number - 1 if number > 0 else forest.right_edge + number
        inside = (forest.left_edge <= edge) & (edge < forest.right_edge) & ~forest.is_leaf
        return _equal(np.where(forest.is_leaf, forest.left_edge, -1), np.where(inside, edge, -2))

    return reach


def step_back(forest: Forest) -> Reach:
    """One step of Tregex's ,+(C), as its results show: to the top node just before, and its *first* children."""
    highest = np.full(forest.right_edge[-1] + 1, len(forest.node))
    np.minimum.at(highest, forest.right_edge, forest.node)
    top = highest[forest.left_edge]
    ends = np.append(np.searchsorted(forest.left_edge, forest.left_edge, side="right"), len(forest.node))
    return Reach(forest.node, top, ends[top])


def _outermost_first(forest: Forest, nodes: Numbers, others: Numbers) -> Numbers:
    """Tregex tries the sisters of a node's highest ancestor first, from the nearest, each from its top down."""
    tops, size = others.copy(), len(forest.node)
    while True:
        above = forest.parent[tops]
        is_apart = (nodes < above) | (forest.end[above] <= nodes)
        if not is_apart.any():
            return (above * size + abs(tops - nodes)) * size + others
        tops[is_apart] = above[is_apart]


def _following(forest: Forest) -> Reach:
    return Reach(forest.node, forest.end, forest.end[forest.root], rank=partial(_outermost_first, forest))


def _preceding(forest: Forest) -> Reach:
    return Reach(forest.end, forest.root + 1, forest.node + 1, rank=partial(_outermost_first, forest))


RELATIONS: dict[str, Relation] = {
    "<": lambda forest: _equal(forest.parent, forest.node),
    ">": lambda forest: _equal(forest.node, forest.parent),
    "<:": lambda forest: _child(forest, forest.is_only_child),
    ">:": lambda forest: _parent(forest, forest.is_only_child),
    "<#": lambda forest: _child(forest, forest.is_head),
    ">#": lambda forest: _parent(forest, forest.is_head),
    "<<": lambda forest: Reach(forest.node, forest.node + 1, forest.end),
    "<<<": lambda forest: Reach(forest.node * forest.is_leaf, forest.node + 1, forest.end),
    "<<,": lambda forest: later(forest, forest.left_edge),
    ">>,": lambda forest: earlier(forest, forest.left_edge),
    "<<-": lambda forest: later(forest, forest.right_edge),
    ">>-": lambda forest: earlier(forest, forest.right_edge),
    "<<:": lambda forest: later(forest, forest.unary_top),
    ">>:": lambda forest: earlier(forest, forest.unary_top),
    "<<#": lambda forest: later(forest, forest.head_leaf),
    ">>#": lambda forest: earlier(forest, forest.head_leaf),
    ".": lambda forest: _equal(forest.left_edge, forest.right_edge),
    ",": lambda forest: _equal(forest.right_edge, forest.left_edge),
    "..": _following,
    ",,": _preceding,
    "$.": lambda forest: _sister(forest, 1),
    "$,": lambda forest: _sister(forest, -1),
    # On either side, the farthest sister is tried first.
    "$..": lambda forest: later(forest, forest.parent, backwards=True),
    "$,,": lambda forest: earlier(forest, forest.parent, backwards=False),
    ":": lambda forest: _equal(forest.tree, forest.tree),
    "~": lambda forest: _equal(*[forest.name * len(forest.node) + forest.tree] * 2),
}
