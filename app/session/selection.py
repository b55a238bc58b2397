"""What is selected in a tree, and where each arrow key leads. No Qt here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from parser_core.basics.errors import InputError
from parser_core.trees.labels import category
from parser_core.trees.levels import span_levels
from parser_core.trees.tree import METADATA, Address, Leaf, Located, Span, Tree
from parser_core.trees.wordless import Wordless, label_of, shape_of, wordless_subtrees


class Outline:
    """A tree's selectable nodes: all but its wrapper and the insides of its notes."""

    _latest: Outline | None = None

    @classmethod
    def of(cls, tree: Tree) -> Outline:
        """The session and then the canvas ask for the same one, at every edit."""
        if cls._latest is None or cls._latest.tree is not tree:
            cls._latest = cls(tree)
        return cls._latest

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.nodes: dict[Address, Located] = {}
        self.leaves: list[Located] = []
        note: Address | None = None
        for place in tree.locate():
            node, address = place.node, place.address
            if note is not None and is_inside(address, note):
                continue
            if isinstance(node, Tree) and node.is_wrapper and not self.nodes:
                above = tree.at(address[:-1])
                if not address or (isinstance(above, Tree) and len(above.children) == 1):
                    continue
            self.nodes[address] = place
            if isinstance(node, Tree) and node.label in METADATA:
                note = address
            if isinstance(node, Leaf) or note == address:
                self.leaves.append(place)
        self.words = [leaf for leaf in self.leaves if leaf.end > leaf.start]

    @cached_property
    def levels(self) -> dict[Span, int]:
        return span_levels(self.tree.chains())

    @cached_property
    def wordless(self) -> dict[Address, Wordless]:
        return wordless_subtrees(self.tree)

    def children(self, address: Address) -> list[Located]:
        node = self.tree.at(address)
        count = len(node.children) if isinstance(node, Tree) else 0
        return [self.nodes[at] for position in range(count) if (at := (*address, position)) in self.nodes]

    def brackets_at(self, span: Span) -> list[Located]:
        """Top first."""
        return [at for at in self.nodes.values() if (at.start, at.end) == span and isinstance(at.node, Tree)]

    def select(self, address: Address) -> Selection:
        return Selection(self, address, address)

    def select_span(self, span: Span) -> Selection:
        """The top bracket over the span, or else its words. An empty span is what stands there."""
        if span[0] == span[1]:
            here = [address for address, subtree in self.wordless.items() if subtree.position == span[0]]
            return self.select(here[0] if here else self.words[min(span[0], len(self.words) - 1)].address)
        if brackets := self.brackets_at(span):
            return self.select(brackets[0].address)
        return Selection(self, self.words[span[0]].address, self.words[span[1] - 1].address)

    def first_at_level(self, level: int) -> Selection | None:
        spans = [span for span, each in self.levels.items() if each == level]
        return self.select_span(min(spans)) if spans else None


def _shared(first: Address, second: Address) -> Address:
    while not is_inside(second, first):
        first = first[:-1]
    return first


def is_inside(address: Address, outer: Address) -> bool:
    return address[: len(outer)] == outer


@dataclass(frozen=True)
class Selection:
    """All that lies from one node to another. It may cut through brackets, as a new one may."""

    outline: Outline
    anchor: Address
    focus: Address

    @property
    def place(self) -> Located:
        """The node that the arrow keys move from."""
        return self.outline.nodes[self.focus]

    @property
    def is_single(self) -> bool:
        return self.anchor == self.focus

    @property
    def span(self) -> Span:
        first, last = self.outline.nodes[self.anchor], self.place
        return min(first.start, last.start), max(first.end, last.end)

    @property
    def has_words(self) -> bool:
        return self.span[1] > self.span[0]

    @property
    def is_bracket(self) -> bool:
        return self.is_single and isinstance(self.place.node, Tree)

    @property
    def is_word(self) -> bool:
        return self.is_single and isinstance(self.place.node, Leaf) and self.has_words

    @property
    def has_empty_edge(self) -> bool:
        """Whether it starts or ends with a wordless node, which a span cannot say."""
        return any(
            self.outline.nodes[at].start == self.outline.nodes[at].end for at in (self.anchor, self.focus)
        )

    @property
    def label(self) -> str:
        return label_of(self.place.node)

    @property
    def level(self) -> int:
        return self.outline.levels.get(self.span, 0) if self.is_bracket else 0

    def wordless_top(self) -> Address | None:
        """The largest wordless subtree that the selection is part of."""
        shared = _shared(self.anchor, self.focus)
        return next((top for top in self.outline.wordless if is_inside(shared, top)), None)

    def words(self) -> list[str]:
        return self.outline.tree.words[slice(*self.span)]

    def contains(self, address: Address) -> bool:
        first, last = sorted((self.anchor, self.focus))
        return first <= address and (address <= last or is_inside(address, last))

    def sisters(self) -> tuple[Address, Address]:
        """The first and the last of the sisters that the selection covers."""
        if self.is_single:
            return self.focus, self.focus
        first, last = sorted((self.anchor, self.focus))
        depth = len(_shared(first, last)) + 1
        first, last = first[:depth], last[:depth]
        if (self.outline.nodes[first].start, self.outline.nodes[last].end) != self.span:
            raise InputError("The selection cuts through a bracket. Select whole sisters.")
        return first, last

    def carried_to(self, outline: Outline) -> Selection | None:
        """The nearest thing to this selection in another version of the tree."""
        if not outline.nodes:
            return None
        if not self.has_words:
            node = self.place.node
            here = [
                at
                for at in outline.nodes.values()
                if at[2:] == self.place[2:] and type(at.node) is type(node)
            ]
            if here:
                best = min(
                    here, key=lambda at: (shape_of(at.node) != shape_of(node), at.address != self.focus)
                )
                return outline.select(best.address)
        if not outline.words:
            return outline.select(outline.leaves[0].address) if outline.leaves else None
        start = min(self.span[0], len(outline.words) - 1)
        end = min(max(self.span[1], start + 1), len(outline.words))
        if self.is_bracket and (brackets := outline.brackets_at((start, end))):
            best = min(
                brackets,
                key=lambda at: (
                    category(label_of(at.node)) != category(self.label),
                    at.address != self.focus,
                ),
            )
            return outline.select(best.address)
        ends = [outline.words[start].address, outline.words[end - 1].address]
        return Selection(outline, *sorted(ends, reverse=self.focus < self.anchor))

    def stepped(self, step: int, folded: Collection[Span] = (), level: int = 1) -> Selection:
        """From a word to the next word, and from a bracket to the next one no higher than it or `level`."""
        edge = self.outline.select((max if step > 0 else min)(self.anchor, self.focus))
        if edge.is_bracket and edge.place not in self.outline.leaves and edge.span not in folded:
            highest = max(edge.level, level)
            row = [
                at
                for at in self.outline.nodes.values()
                if isinstance(at.node, Tree) and self.outline.levels.get((at.start, at.end), 1) <= highest
            ]
        else:
            row = self.outline.leaves
        beyond = [
            at.address
            for at in row
            if (at.address > edge.focus) == (step > 0)
            and not is_inside(at.address, edge.focus)
            and not is_inside(edge.focus, at.address)
        ]
        if not beyond:
            return edge
        nearest = beyond[0] if step > 0 else next(at for at in beyond if is_inside(beyond[-1], at))
        above = (self.outline.nodes.get(nearest[:depth]) for depth in range(len(nearest)))
        return self.outline.select(
            next((at.address for at in above if at and (at.start, at.end) in folded), nearest)
        )

    def grown(self, step: int) -> Selection:
        """One more (or one less) sister of a bracket, or one more word."""
        sister = (*self.focus[:-1], self.focus[-1] + step) if self.focus else None
        anchor_is_bracket = isinstance(self.outline.nodes[self.anchor].node, Tree)
        if anchor_is_bracket and sister in self.outline.nodes and self.anchor[:-1] == self.focus[:-1]:
            return Selection(self.outline, self.anchor, sister)
        for leaf in self.outline.leaves[::step]:
            if (leaf.address > self.focus) == (step > 0) and not is_inside(leaf.address, self.focus):
                focus = self.anchor if is_inside(leaf.address, self.anchor) else leaf.address
                return Selection(self.outline, self.anchor, focus)
        return self

    def parent(self) -> Selection:
        above = self.focus[:-1] if self.is_single else _shared(self.anchor, self.focus)
        return self.outline.select(above) if above in self.outline.nodes else self

    def child(self, towards: Address = ()) -> Selection:
        """The child on the way to `towards`, so that Down retraces Up; or else the first."""
        children = [at.address for at in self.outline.children(self.focus)]
        if not children:
            return self.outline.select(self.focus)
        return self.outline.select(next((at for at in children if is_inside(towards, at)), children[0]))
