"""The one matcher.

It works as a database joins tables: a condition takes rows, each a node with the names bound so far, and
gives the ways in which they meet it, in the order in which backtracking would find them. A part of the pattern
that has no names of consequence is tried just once on each node.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parser_core.search.errors import PatternError
from parser_core.search.matching.conditions import (
    AllOf,
    AnyOf,
    Binds,
    Condition,
    Describes,
    Holds,
    Jump,
    Not,
    RefersTo,
    Related,
    all_of,
    mentions,
)
from parser_core.search.matching.forest import Forest, Mask, Numbering, Numbers, Outline
from parser_core.search.matching.relations import Reach

UNBOUND = -1
_MOST_WAYS = 5_000_000  # held at one time


# One way to match: the node, then what each wanted name stands for. Nodes are numbered within their tree.
Way = list[int]


class _Table(NamedTuple):
    rows: Numbers  # which of the given rows each way continues; never falling
    bound: Numbers  # [way, name]


class _TooManyWaysError(PatternError):
    def __init__(self) -> None:
        super().__init__("its names fit one of the trees in too many ways: describe their nodes more closely")


class Matcher:
    """The `wanted` names and variables are reported with each match."""

    def __init__(self, condition: Condition, wanted: Iterable[str] = ()) -> None:
        self._condition, self._vocabulary = condition, Numbering()
        self._wanted = list(dict.fromkeys(wanted))
        repeated = [name for name, count in Counter(mentions(condition)).items() if count > 1]
        self.columns = {name: at for at, name in enumerate(dict.fromkeys(self._wanted + repeated))}
        self.split = cache(self._split)

    def _split(self, condition: Condition) -> tuple[AllOf, AllOf]:
        """The parts that depend on the node alone, and the others."""
        parts = all_of(condition).parts
        plain = [part for part in parts if self.columns.keys().isdisjoint(mentions(part))]
        return AllOf(plain), AllOf([part for part in parts if part not in plain])

    def ways(self, trees: Sequence[str | Outline], first_only: bool = False) -> dict[int, list[Way]]:
        """The ways of each tree that has any, by its place among the trees."""
        return self.ways_in(Forest(trees, self._vocabulary), first_only) if trees else {}

    def ways_in(self, forest: Forest, first_only: bool = False) -> dict[int, list[Way]]:
        """For a forest that several matchers share."""
        trees = forest.trees
        try:
            nodes, bound = _Search(self, forest).run(self._condition)
        except _TooManyWaysError:
            if len(trees) == 1:
                raise
            return {at: ways[0] for at, tree in enumerate(trees) if (ways := self.ways([tree], first_only))}
        table = _distinct(_Table(nodes, bound[:, : len(self._wanted)]))
        if first_only:
            table = _chosen(table, np.unique(forest.tree[table.rows], return_index=True)[1])
        is_node = [True, *(not name.startswith("%") for name in self._wanted)]
        values = np.column_stack(table)
        values -= forest.root[table.rows, None] * (is_node & (values != UNBOUND))
        ways, (places, starts) = values.tolist(), np.unique(forest.tree[table.rows], return_index=True)
        stretches = pairwise([*starts.tolist(), len(ways)])
        return {at: ways[start:end] for at, (start, end) in zip(places.tolist(), stretches, strict=True)}

    def text(self, value: int) -> str:
        """What a variable stands for, from its value in a way."""
        return self._vocabulary.names[value]


class _Search:
    def __init__(self, matcher: Matcher, forest: Forest) -> None:
        self.forest, self.columns, self.split = forest, matcher.columns, matcher.split
        self.meeting: dict[Condition, Numbers] = {}

    def run(self, condition: Condition) -> _Table:
        """Here the rows are the matching nodes themselves."""
        plain, rest = self.split(condition)
        nodes = self.nodes_meeting(plain)
        rows, bound = self.solve(rest, nodes, self.unbound(len(nodes)))
        return _Table(nodes[rows], bound)

    def unbound(self, count: int) -> Numbers:
        return np.full((count, len(self.columns)), UNBOUND)

    def nodes_meeting(self, plain: Condition) -> Numbers:
        if plain not in self.meeting:
            nodes = self.forest.node
            self.meeting[plain] = self.solve(plain, nodes, self.unbound(len(nodes))).rows
        return self.meeting[plain]

    def labels(self, function: Callable[[str], bool | str], nodes: Numbers) -> Numbers:
        return self.forest.vocabulary.column(function)[self.forest.name[nodes]]

    def solve(self, condition: Condition, nodes: Numbers, bound: Numbers) -> _Table:
        table = _Table(np.arange(len(nodes)), bound)
        if not len(nodes):
            return table
        match condition:
            case Describes(test):
                return _chosen(table, self.labels(test, nodes) != 0)
            case Holds(mask):
                return _chosen(table, mask(self.forest)[nodes])
            case Jump(names, locate, target):
                reached = locate(self.forest, nodes, bound[:, [self.columns[name] for name in names]])
                starts = np.flatnonzero(reached >= 0)
                rows, bound = self.solve(target, reached[starts], bound[starts])
                return _Table(starts[rows], bound)
            case Binds(name, part) if name in self.columns:
                old, new = bound[:, self.columns[name]], self.labels(part, nodes) if part else nodes
                bound = bound.copy()
                bound[:, self.columns[name]] = new
                return _chosen(_Table(table.rows, bound), (old == UNBOUND) | (old == new))
            case RefersTo(name, part):
                other = bound[:, self.columns[name]]
                same = self.labels(part, other) == self.labels(part, nodes) if part else other == nodes
                return _chosen(table, same & (other != UNBOUND))
            case AllOf(parts):
                for each in parts:
                    rows, bound = self.solve(each, nodes[table.rows], table.bound)
                    table = _Table(table.rows[rows], bound)
            case AnyOf(parts):
                return _merged([self.solve(each, nodes, bound) for each in parts])
            case Not(each):
                found = self.solve(each, nodes, bound).rows
                return _chosen(table, np.bincount(found, minlength=len(nodes)) == 0)
            case Related():
                return self.follow(condition, nodes, bound)
        return table

    def follow(self, link: Related, nodes: Numbers, bound: Numbers) -> _Table:
        plain, rest = self.split(link.target)
        reach, targets = link.relation(self.forest), self.nodes_meeting(plain)
        starts = np.arange(len(nodes))
        if link.through is not None:
            starts, nodes = self.chain(reach, link.through, nodes, bound)
        if not rest.parts:
            _, low, high = _ranges(reach, nodes, targets)
            rows = np.unique(starts[high > low])
            return _Table(rows, bound[rows])
        rows, reached = _pairs(reach, nodes, targets)
        starts = starts[rows]
        if link.through is not None:  # Nearest first, which is the text's order or its reverse.
            order = np.lexsort((np.where(reached > nodes[rows], reached, -reached), starts))
            starts, reached = starts[order], reached[order]
        rows, bound = self.solve(rest, reached, bound[starts])
        return _distinct(_Table(starts[rows], bound))

    def chain(
        self, reach: Reach, through: Condition, nodes: Numbers, bound: Numbers
    ) -> tuple[Numbers, Numbers]:
        """The nodes, and all that a row of steps through allowed nodes leads to, each with its row."""
        plain, rest = self.split(through)
        allowed, size = self.nodes_meeting(plain), len(self.forest.node)
        found = [np.arange(len(nodes)) * size + nodes]
        while len(found[-1]):
            starts, nodes = np.divmod(found[-1], size)
            rows, nodes = _pairs(reach, nodes, allowed)
            starts = starts[rows]
            rows = self.solve(rest, nodes, bound[starts]).rows
            found.append(np.unique(starts[rows] * size + nodes[rows]))
            if sum(map(len, found)) > _MOST_WAYS:
                raise _TooManyWaysError
        return np.divmod(np.unique(np.concatenate(found)), size)


def _ranges(reach: Reach, nodes: Numbers, targets: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The targets in the key's order, and the stretch of them that each node is related to."""
    targets = targets[np.argsort(reach.key[targets], kind="stable")]
    keys = reach.key[targets]
    return targets, np.searchsorted(keys, reach.low[nodes]), np.searchsorted(keys, reach.high[nodes])


def _pairs(reach: Reach, nodes: Numbers, targets: Numbers) -> tuple[Numbers, Numbers]:
    """Each related target, with the row of its node."""
    targets, low, high = _ranges(reach, nodes, targets)
    counts = high - low
    if counts.sum() > _MOST_WAYS:
        raise _TooManyWaysError
    rows = np.repeat(np.arange(len(nodes)), counts)
    steps = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    reached = targets[high[rows] - 1 - steps if reach.backwards else low[rows] + steps]
    return rows, reached[np.lexsort((reach.rank(nodes[rows], reached), rows))] if reach.rank else reached


def _chosen(table: _Table, ways: Mask | Numbers) -> _Table:
    return _Table(table.rows[ways], table.bound[ways])


def _merged(tables: Sequence[_Table]) -> _Table:
    whole = _Table(*map(np.concatenate, zip(*tables, strict=True)))
    return _distinct(_chosen(whole, np.argsort(whole.rows, kind="stable")))


def _distinct(table: _Table) -> _Table:
    """Of equal ways, the first."""
    if (table.rows[1:] != table.rows[:-1]).all():
        return table
    order = np.lexsort((*table.bound.T, table.rows))
    rows, bound = _chosen(table, order)
    is_new = np.append(True, (rows[1:] != rows[:-1]) | (bound[1:] != bound[:-1]).any(axis=1))
    return _chosen(table, np.sort(order[is_new]))
