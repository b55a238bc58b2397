"""A tree that is being completed: a working copy that takes wordless subtrees and links, and numbers them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from parser_core.trees.correspondence import Correspondence
from parser_core.trees.fixes import Fix, RequireEmpty, RequireFunctionTags, resolve, split_pins
from parser_core.trees.labels import INDICES, WRAPPERS, category, reindexed, split_label, split_trace
from parser_core.trees.tree import METADATA, Address, Leaf, Tree
from parser_core.trees.wordless import (
    NodeName,
    Wordless,
    bracket_names,
    label_of,
    named_brackets,
    wordless_by_position,
)


@dataclass(eq=False, slots=True)
class Node:
    label: str
    text: str | None  # None for a bracket
    parent: Node | None
    start: int
    end: int
    is_note: bool = False  # an ID or CODE node, or part of one
    leaf: Leaf | None = None  # that it was copied from
    children: list[Node] = field(default_factory=list)

    @property
    def category(self) -> str:
        return category(self.label)

    @property
    def has_words(self) -> bool:
        return self.start < self.end

    @property
    def is_empty_element(self) -> bool:
        return self.text is not None and not self.has_words and not self.is_note

    @property
    def is_wrapper(self) -> bool:
        if self.text is not None or self.label not in WRAPPERS:
            return False
        return self.parent is None or (len(self.parent.children) == 1 and self.parent.is_wrapper)

    @property
    def carrier(self) -> Node:
        """The node that bears an empty element's label: (NP (-NONE- *)), but (NP *) in a .psd file."""
        return self.parent if self.label == "-NONE-" and self.parent and not self.parent.has_words else self

    @property
    def address(self) -> Address:
        steps, node = [], self
        while node.parent:
            steps.append(node.parent.children.index(node))
            node = node.parent
        return tuple(reversed(steps))

    def walk(self) -> Iterator[Node]:
        """The node and all under it, in the order of the text."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def empty_elements(self) -> list[Node]:
        return [node for node in self.walk() if node.is_empty_element]

    def retag(self, tag: str) -> None:
        """An index that a word's tag carries stays."""
        if tag != INDICES.sub("", self.label):
            indices = "" if INDICES.search(tag) else "".join(INDICES.findall(self.label))
            self.label, self.text = tag + indices, self.text or self.label

    def set_function_tags(self, tags: Sequence[str]) -> None:
        label = split_label(self.label)
        if label.function_tags != tuple(tags):
            self.label = str(label._replace(function_tags=tuple(tags)))

    def frozen(self) -> Tree | Leaf:
        made: dict[Node, Tree | Leaf] = {}
        for node in reversed(list(self.walk())):
            if node.leaf is None:
                made[node] = Tree(node.label, tuple([made[child] for child in node.children]))
            else:
                made[node] = replace(node.leaf, tag=node.label, text=node.text or "")
        return made[self]


class Gap(NamedTuple):
    """A place for wordless subtrees: in a bracket, between its daughters that hold words."""

    parent: Node
    position: int

    def subtrees(self) -> list[Node]:
        here = (child for child in self.parent.children if child.start == child.end == self.position)
        return [child for child in here if child.empty_elements()]


def _copy(source: Tree | Leaf, parent: Node | None, start: int) -> Node:
    label = label_of(source)
    is_note = source.is_metadata if isinstance(source, Leaf) else label in METADATA
    in_note = is_note or bool(parent and parent.is_note)
    if isinstance(source, Leaf):
        end = start + (source.is_word and not in_note)
        return Node(label, source.text, parent, start, end, in_note, source)
    node = Node(label, None, parent, start, start, in_note)
    for child in source.children:
        node.children.append(_copy(child, node, node.end))
        node.end = node.children[-1].end
    return node


class WorkingTree:
    def __init__(self, tree: Tree) -> None:
        self.root = _copy(tree, None, 0)
        over_words = [node for node in self.root.walk() if node.has_words]
        self.words = [node for node in over_words if node.text is not None]
        self.brackets = [node for node in over_words if node.text is None]

    def tree(self) -> Tree:
        tree = self.root.frozen()
        assert isinstance(tree, Tree)
        return tree

    def at(self, address: Address) -> Node:
        node = self.root
        for position in address:
            node = node.children[position]
        return node

    def names(self) -> dict[NodeName, Node]:
        nodes = list(self.root.walk())
        return dict(zip(bracket_names((it.start, it.end, it.label) for it in nodes), nodes, strict=True))

    def gaps(self, position: int) -> list[Gap]:
        return [
            Gap(node, position)
            for node in self.brackets
            if node.start == position or any(child.end == position for child in node.children)
        ]

    def insert(self, gap: Gap, shape: Tree | Leaf, before: Node | None = None) -> Node:
        """Puts a wordless subtree last in a gap, or before one that is there."""
        sisters, node = gap.parent.children, _copy(shape, gap.parent, gap.position)
        slot = sisters.index(before) if before else sum(sister.end <= gap.position for sister in sisters)
        sisters.insert(slot, node)
        return node

    def remove(self, node: Node) -> None:
        assert node.parent
        node.parent.children.remove(node)

    def link(self, element: Node, antecedent: Node, on_label: bool = False) -> None:
        """Coindexes an empty element with its antecedent, by that one's index or the lowest that is free."""
        index = split_label(antecedent.label).index
        if not index:
            used = {index for node in self.root.walk() for index in indices_of(node)}
            index = next(str(number) for number in count(1) if str(number) not in used)
            antecedent.label += f"-{index}"
        carrier = element.carrier
        if not on_label or carrier.label == "-NONE-":
            element.text = f"{element.text}-{index}"
        elif own := split_label(carrier.label).index:
            self._rewrite_indices(lambda old: index if old == own else old)
        else:
            carrier.label += f"-{index}"

    def renumber(self) -> None:
        """Numbers the indices from 1 in the order of the text, and drops those that link nothing."""
        uses = Counter(index for node in self.root.walk() for index in indices_of(node))
        anchored = {index for node in self.root.walk() for index in split_label(node.label)[2:]}
        linking = (index for index, times in uses.items() if times > 1 and index in anchored)
        numbers = {index: str(number) for number, index in enumerate(linking, 1)}
        self._rewrite_indices(lambda old: numbers.get(old, ""))

    def _rewrite_indices(self, new: Callable[[str], str]) -> None:
        for node in self.root.walk():
            if indices_of(node):
                node.label = reindexed(node.label, new)
                if node.is_empty_element:
                    node.text = reindexed(node.text or "", new)


def indices_of(node: Node) -> list[str]:
    if node.is_note:
        return []
    label = split_label(node.label)
    own = [index for index in (label.gap_index, label.index) if index.isdecimal()]
    return own + split_trace(node.text or "")[1] if node.is_empty_element else own


class PinnedTree(WorkingTree):
    """A tree with the annotator's pins on function tags and empty elements made.

    `afresh` first takes away the empty elements that are not pinned. Indices that link brackets to one
    another, as in gapping, are never predicted, so they stay.
    """

    def __init__(self, tree: Tree, fixes: Iterable[Fix], afresh: bool) -> None:
        super().__init__(tree)
        fixes = [fix for fix in resolve(split_pins(fixes))[0] if fix.span[1] <= len(self.words)]
        pins = {fix.position: fix.subtrees for fix in fixes if isinstance(fix, RequireEmpty)}
        self.pinned_positions = set(pins)
        self.pinned_brackets: set[Node] = set()  # those whose function tags are pinned
        self.orphans: list[Node] = []  # pinned empty elements whose antecedent is gone
        self._pin_function_tags([fix for fix in fixes if isinstance(fix, RequireFunctionTags)])
        present = wordless_by_position(tree)
        pinned = [subtree for subtrees in pins.values() for subtree in subtrees]
        if afresh:
            self._replace(pinned, present, _twins(pinned, tree))
        elif any(present.get(at, ()) != pins[at] for at in pins):
            kept = [subtree for at in present if at not in pins for subtree in present[at]]
            self._replace([*kept, *pinned], present, _twins(pinned, tree))
            self.renumber()

    def _pin_function_tags(self, pins: Sequence[RequireFunctionTags]) -> None:
        names = self.names() if pins else {}
        for pin in pins:
            if pin.bracket in names:
                names[pin.bracket].set_function_tags(pin.tags)
                self.pinned_brackets.add(names[pin.bracket])

    def _replace(
        self, subtrees: Sequence[Wordless], filled: Iterable[int], twins: Mapping[NodeName, NodeName]
    ) -> None:
        """Takes the wordless subtrees at the `filled` positions away, with their indices, and puts these in."""

        def now(name: NodeName) -> Node | None:
            return names.get(name) or names.get(twins.get(name, name))

        names = self.names()
        labels = {name: split_label(node.label) for name, node in names.items() if not node.is_note}
        over_words = Counter(label.index for name, label in labels.items() if name.start < name.end)
        kept = {label.gap_index for label in labels.values()} | {i for i, n in over_words.items() if n > 1}
        for position in filled:
            for gap in self.gaps(position):
                for node in gap.subtrees():
                    self.remove(node)
        self._rewrite_indices(lambda old: old if old in kept else "")
        placed = []
        for subtree in subtrees:
            gaps = self.gaps(subtree.position)
            parent = now(subtree.parent)
            place = next((gap for gap in gaps if gap.parent is parent), None)
            placed.append(self.insert(place or Gap(_lowest_around(gaps), subtree.position), subtree.shape))
        names = self.names()
        for name, node in names.items():
            if name.start == name.end and name in labels:
                index, gap_index = (index if index in kept else "" for index in labels[name][2:])
                node.label = str(split_label(node.label)._replace(index=index, gap_index=gap_index))
        for subtree, node in zip(subtrees, placed, strict=True):
            for element, wanted in zip(node.empty_elements(), subtree.antecedents, strict=True):
                antecedent = wanted and now(wanted)
                if antecedent and antecedent not in (element, element.carrier):
                    self.link(element, antecedent, subtree.index_on_label)
                elif wanted:
                    self.orphans.append(element)


def _twins(subtrees: Sequence[Wordless], tree: Tree) -> dict[NodeName, NodeName]:
    """For pins that were made on other brackets: of that tree, only the brackets that they name are known."""
    named = {name for each in subtrees for name in (each.parent, *each.antecedents) if name}
    new = named_brackets(tree)
    old = [name for name in named if name.start < name.end <= len(tree.words)]
    if all(name in new for name in old):
        return {}
    old.sort(key=lambda name: (name.start, -name.end, name.rank))
    return Correspondence({name: name.category for name in old}, new, tree.words).twins


def _lowest_around(gaps: Sequence[Gap]) -> Node:
    """The bracket that has words on both sides of the gaps; at an end of the sentence, its top bracket."""
    inside = [gap.parent for gap in gaps if gap.parent.start < gap.position < gap.parent.end]
    return next(iter(inside or [gap.parent for gap in gaps if not gap.parent.is_wrapper]), gaps[0].parent)
