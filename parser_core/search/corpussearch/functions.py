"""The search functions, as conditions on the node of their first argument."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from parser_core.search.corpussearch.labels import Labels, labels_of, roots
from parser_core.search.matching.conditions import (
    ANYTHING,
    AnyOf,
    Condition,
    Describes,
    Holds,
    Not,
    Related,
    all_of,
)
from parser_core.search.matching.forest import Forest, Mask, Numbers
from parser_core.search.matching.relations import RELATIONS, Reach, earlier, later

# A word such as 1-1 is a number with its lemma.
_INDEX = re.compile(r"^([^\W\d].*?[-=]|\*.*?[-=]|0-)(\d{1,9})(?=[-=]|$)")
_CHILD = RELATIONS["<"]


class _View:
    """A forest as it looks without its ignored nodes. A tag is ignored if its word is."""

    def __init__(self, forest: Forest, ignored: Labels) -> None:
        self.forest, named = forest, ignored.mask(forest)
        self.is_kept = ~(named | np.roll(named & forest.is_leaf & forest.is_only_child, -1))

    @cached_property
    def children(self) -> Numbers:
        """How many each node has."""
        kept = self.is_kept & ~self.forest.is_root
        return np.bincount(self.forest.parent[kept], minlength=len(kept))

    @cached_property
    def place(self) -> Numbers:
        """Among the sisters, from 1; 0 for an ignored node."""
        kept = np.flatnonzero(self.is_kept & ~self.forest.is_root)
        kept = kept[np.argsort(self.forest.parent[kept], kind="stable")]
        place = np.zeros_like(self.forest.node)
        first_sister = (np.cumsum(self.children) - self.children)[self.forest.parent[kept]]
        place[kept] = np.arange(len(kept)) + 1 - first_sister
        return place

    @cached_property
    def is_last(self) -> Mask:
        return (self.place > 0) & (self.place == self.children[np.maximum(self.forest.parent, 0)])

    @cached_property
    def next_nodes(self) -> Reach:
        """The first node that is kept after a node, then its first child, and so on down."""
        forest, size = self.forest, len(self.forest.node)
        end, is_skipped = np.append(forest.end, size), np.append(~self.is_kept, False)
        following = forest.end.copy()
        while (skipping := np.flatnonzero(is_skipped[following])).size:
            following[skipping] = end[following[skipping]]
        bottom = np.append(forest.last_through(self.place == 1), 0) * size
        low, high = bottom[following] + following, bottom[following] + size
        return Reach(bottom[:-1] + forest.node, low, np.where(following < forest.end[forest.root], high, low))


_view = lru_cache(maxsize=2)(_View)


class Operands(NamedTuple):
    """What a function is called with, besides its first argument."""

    ignored: Labels
    ignored_words: Labels
    number: int
    labels: Labels  # an argument that is tested, but stands for no node
    is_negated: bool  # of those labels
    target: Condition = ANYTHING

    def where(self, mask: Callable[[_View], Mask]) -> Condition:
        return Holds(lambda forest: mask(_view(forest, self.ignored)))

    @property
    def kept(self) -> Condition:
        return self.where(lambda view: view.is_kept)

    @property
    def kept_target(self) -> Condition:
        return all_of(self.kept, self.target)

    @property
    def labelled(self) -> Condition:
        return Not(Holds(self.labels.mask)) if self.is_negated else Holds(self.labels.mask)

    def child(self, mask: Callable[[_View], Mask]) -> Condition:
        return Related(_CHILD, all_of(self.where(mask), self.target))

    def beside(self, *relations: Callable[[Forest], Reach]) -> Condition:
        """The text of an ignored tag, such as ID, does not stand beside anything."""
        seen = self.where(lambda view: view.is_kept & (np.roll(view.is_kept, 1) | ~view.forest.is_leaf))
        sides = AnyOf([Related(relation, all_of(seen, self.target)) for relation in relations])
        return all_of(self.kept, sides)


def index_in(name: str) -> str:
    return found[2] if (found := _INDEX.match(name)) else ""


def _coindexed(target: Condition) -> Condition:
    def indices(forest: Forest) -> Numbers:
        return forest.vocabulary.column(index_in)[forest.name]

    def groups(forest: Forest) -> Numbers:
        return indices(forest) * (forest.tree[-1] + 1) + forest.tree

    has_index = Holds(lambda forest: indices(forest) != forest.vocabulary.number(""))
    sides = (lambda forest: earlier(forest, groups(forest)), lambda forest: later(forest, groups(forest)))
    return all_of(has_index, AnyOf([Related(side, all_of(has_index, target)) for side in sides]))


def _commanded(forest: Forest, before: bool) -> Reach:
    """What the first branching ancestor holds on one side of a node."""
    top = forest.unary_top
    above = np.where(forest.is_root[top], top, forest.parent[top])
    if before:
        return Reach(forest.node, np.minimum(above + 1, top), top)
    return Reach(forest.node, forest.end[top], forest.end[above])


def _following(forest: Forest) -> Reach:
    return RELATIONS[".."](forest)._replace(rank=None)


def _count_words(compare: Callable[[Numbers, int], Mask], given: Operands) -> Condition:
    def mask(forest: Forest) -> Mask:
        ignored = given.ignored_words.mask(forest)
        is_word = forest.is_leaf & ~ignored & ~np.roll(ignored, 1)
        before = np.append(0, np.cumsum(is_word))
        words = before[forest.end] - before[:-1]
        # CorpusSearch does not take a node without words to have fewer than some.
        return compare(words, given.number) & ~forest.is_leaf & ((words > 0) | (given.number == 0))

    return Holds(mask)


def _count_children(compare: Callable[[Numbers, int], Mask], given: Operands) -> Condition:
    return given.where(lambda view: compare(view.children, given.number) & ~view.forest.is_leaf)


def _column(given: Operands) -> Condition:
    def fits(codes: str) -> bool:
        return any(given.labels.include(code) != given.is_negated for code in codes.split(":")[at : at + 1])

    at = given.number - 1
    return Related(_CHILD, all_of(Holds(lambda forest: forest.is_leaf), Describes(fits)))


def _in_id(given: Operands) -> Condition:
    note = all_of(Holds(labels_of("ID").mask), Related(_CHILD, Holds(given.labels.mask)))
    found = Related(RELATIONS[":"], note)
    return Not(found) if given.is_negated else found


class SearchFunction(NamedTuple):
    """`takes` lists the arguments around the name: a node `x` or `y`, a number `n`, labels `l`.

    `is_near` if the two nodes are next to each other, so that a negated argument still stands for one node.
    """

    name: str
    takes: str
    condition: Callable[[Operands], Condition]
    is_near: bool = False
    skips_ignored: bool = True


_COMPARISONS = {"": operator.eq, "<": operator.lt, ">": operator.gt}
_FUNCTIONS = [
    SearchFunction("exists", "x", lambda given: ANYTHING),
    SearchFunction("isRoot", "x", lambda given: Holds(roots)),
    SearchFunction("hasLabel", "xl", lambda given: given.labelled),
    SearchFunction("inID", "l", _in_id),
    SearchFunction("column", "xnl", _column),
    SearchFunction("dominates", "xy", lambda given: Related(RELATIONS["<<"], given.kept_target)),
    SearchFunction("iDominates", "xy", lambda given: Related(_CHILD, given.kept_target), True),
    SearchFunction("iDomsFirst", "xy", lambda given: given.child(lambda view: view.place == 1), True),
    SearchFunction("iDomsLast", "xy", lambda given: given.child(lambda view: view.is_last), True),
    SearchFunction(
        "iDomsOnly", "xy", lambda given: given.child(lambda view: view.is_last & (view.place == 1)), True
    ),
    SearchFunction(
        "iDomsNumber", "xny", lambda given: given.child(lambda view: view.place == given.number), True
    ),
    SearchFunction(
        "iDomsMod", "xly", lambda given: Related(_CHILD, given.kept_target, through=given.labelled)
    ),
    SearchFunction(
        "iDomsViaTrace",
        "xly",
        lambda given: Related(_CHILD, all_of(given.labelled, _coindexed(Related(_CHILD, given.kept_target)))),
    ),
    SearchFunction("hasSister", "xy", lambda given: given.beside(RELATIONS["$,,"], RELATIONS["$.."]), True),
    SearchFunction("precedes", "xy", lambda given: given.beside(_following)),
    SearchFunction(
        "iPrecedes",
        "xy",
        lambda given: given.beside(lambda forest: _view(forest, given.ignored).next_nodes),
        True,
    ),
    SearchFunction(
        "cCommands",
        "xy",
        lambda given: given.beside(*(partial(_commanded, before=it) for it in (True, False))),
    ),
    SearchFunction("sameIndex", "xy", lambda given: _coindexed(given.target), skips_ignored=False),
    *(
        SearchFunction(name + sign, "xn", partial(count, compare))
        for name, count in (("domsWords", _count_words), ("iDomsTotal", _count_children))
        for sign, compare in _COMPARISONS.items()
    ),
]
FUNCTIONS = {function.name.lower(): function for function in _FUNCTIONS}
_SHORT = {"col": "column", "doms": "dominates", "idoms": "idominates", "idomsnum": "idomsnumber"}
_SHORT |= {"pres": "precedes", "ipres": "iprecedes"}
FUNCTIONS |= {short: FUNCTIONS[name] for short, name in _SHORT.items()}
