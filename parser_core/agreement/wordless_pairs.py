"""Which empty elements of two trees correspond, and what each side says of each antecedent."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from parser_core.agreement.alignment import position_of, words_at
from parser_core.agreement.sides import Insert, Side, plain
from parser_core.edits.links import links, marks
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Leaf, Located, Span, Tree
from parser_core.trees.wordless import NodeName, empty_leaves, label_of


class Slot(NamedTuple):
    """What each side has at one place; None for nothing."""

    inserts: tuple[Insert | None, Insert | None]
    is_disputed: bool


class InSlot(NamedTuple):
    """Names a node without words: an empty element by its number in the slot, a bracket by its path."""

    slot: int
    part: int | Address


Name = NodeName | InSlot


class IndexUse(NamedTuple):
    """A node's index, as a trace's (*T*-1), a gap's (NP=1) or its label's (NP-1)."""

    name: Name
    kind: Literal["trace", "gap", "coindex"]
    turn: int  # A trace may have several indices.


class Target(NamedTuple):
    name: Name | None  # None: the index is on nothing else
    by_gap: bool  # the antecedent has an equals sign too
    number: str


def _spelling(node: Tree | Leaf) -> Hashable:
    inside = node.text if isinstance(node, Leaf) else tuple(map(_spelling, node.children))
    return plain(label_of(node)), inside


def _akin(first: Insert, second: Insert) -> bool:
    """Whether two subtrees that differ are rivals for one place, as (NP *) and (NP-SBJ *PRO*) are."""
    if first.is_note:
        return False
    kinds = {empty_leaves(each.shape)[0].text for each in (first, second)}
    return len(kinds) == 1 or category(label_of(first.shape)) == category(label_of(second.shape))


def _rivals(ours: Sequence[Insert], theirs: Sequence[Insert]) -> Iterator[Slot]:
    for insert in ours:
        rival = next((at for at, other in enumerate(theirs) if _akin(insert, other)), None)
        if rival is None:
            yield Slot((insert, None), not insert.is_note)
        else:
            yield from (Slot((None, other), True) for other in theirs[:rival])
            yield Slot((insert, theirs[rival]), True)
            theirs = theirs[rival + 1 :]
    yield from (Slot((None, other), True) for other in theirs)


def pair_inserts(first: Side, second: Side, runs: Sequence[Span]) -> list[Slot]:
    """In the order of the text. Notes are A's, and never disputed.

    Two empty elements are attached alike if the nearest bracket above them that both sides have is the same.
    """
    shared = set(first.names.values()) & set(second.names.values())
    # Before and after a word that only A has is one place to B.
    extra = {run[1]: run[0] for run in runs if not range(*words_at(run, second.extents))}
    by_position: dict[int, tuple[list[Insert], list[Insert]]] = defaultdict(lambda: ([], []))
    for side, inserts in enumerate([first.inserts, [each for each in second.inserts if not each.is_note]]):
        for insert in inserts:
            position = position_of(extra.get(insert.point, insert.point), first.extents)
            by_position[position][side].append(insert)

    def key(insert: Insert) -> Hashable:
        return _spelling(insert.shape), next((name for name in insert.ancestors if name in shared), None)

    slots: list[Slot] = []
    for _, (ours, theirs) in sorted(by_position.items()):
        matcher = SequenceMatcher(None, [*map(key, ours)], [*map(key, theirs)], autojunk=False)
        for operation, start, end, other_start, other_end in matcher.get_opcodes():
            own, other = ours[start:end], theirs[other_start:other_end]
            if operation == "equal":
                slots += [Slot(pair, False) for pair in zip(own, other, strict=True)]
            else:
                slots += _rivals(own, other)
    return slots


def parts_of(node: Tree | Leaf) -> dict[Address, int | Address]:
    """For each path in a subtree without words, its `InSlot.part`."""
    places = Tree("", (node,)).locate()[1:]
    elements = [at.address for at in places if isinstance(at.node, Leaf) and at.node.is_empty_element]
    return {
        at.address[1:]: elements.index(at.address) if at.address in elements else at.address[1:]
        for at in places
    }


class Indices:
    """One side's links, in names that the other side's can be compared with."""

    def __init__(self, side: Side, inserts: Sequence[Insert | None]) -> None:
        names: dict[Address, Name] = dict(side.names)
        for slot, insert in enumerate(inserts):
            if insert and not insert.is_note:
                root = insert.place.address
                names |= {
                    root + path: InSlot(slot, part) for path, part in parts_of(insert.place.node).items()
                }
        self.places: dict[Name, Located] = {
            names[place.address]: place for place in side.tree.locate() if place.address in names
        }
        self.targets: dict[IndexUse, Target] = {}
        turns: Counter[tuple[Name, str]] = Counter()
        for number, kind, source, target in links(side.tree):
            if name := names.get(source.address):
                by_gap = target is not None and split_label(label_of(target.node)).index != number
                key = IndexUse(name, kind, turns[name, kind])
                self.targets[key] = Target(target and names.get(target.address), by_gap, number)
                turns[name, kind] += 1
        linked = {target.number for target in self.targets.values()}
        self.idle = {
            names[mark.place.address]: mark.index
            for mark in marks(side.tree)
            if mark.index not in linked and mark.place.address in names
        }


def pair_indices(sides: Sequence[Side], slots: Sequence[Slot]) -> tuple[Indices, Indices]:
    """An index that links nothing counts too, unless the other side's trace explains it."""
    first, second = (Indices(side, [slot.inserts[at] for slot in slots]) for at, side in enumerate(sides))
    for own, other in ((first, second), (second, first)):
        antecedents = {target.name for target in other.targets.values()}
        for name in own.idle.keys() - antecedents:
            own.targets[IndexUse(name, "coindex", 0)] = Target(None, False, own.idle[name])
    return first, second
