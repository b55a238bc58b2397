"""What every view shows of a tree: a box for each visible node, and an arc for each index. No Qt here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from app.session.selection import Outline, is_inside
from app.session.wording import count_of
from app.widgets.direction import is_right_to_left
from parser_core.edits.links import links
from parser_core.trees.lemmas import split_lemma, stored_lemma
from parser_core.trees.tree import METADATA, Address, Leaf, Located, Span, Tree

Point = tuple[float, float]


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def distance(self, x: float, y: float) -> float:
        return abs(complex(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom)))

    def lowered(self, by: float) -> Rect:
        return Rect(self.left, self.top + by, self.right, self.bottom + by)


def around(rects: Collection[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True)
class Options:
    """How a tree is shown."""

    view: str = "levels"
    folded: Collection[Span] = frozenset()
    iobes: bool = False
    lemmas: bool = False  # whether the words are written form-lemma
    longest_text: int | None = 40


class Kind(Enum):
    WORD = auto()
    EMPTY = auto()
    NOTE = auto()
    FOLDED = auto()  # the one column that stands for a folded bracket's words
    BRACKET = auto()


@dataclass(slots=True, eq=False)
class Box:
    """A layout gives it its place."""

    node: Tree | Leaf
    address: Address
    start: int
    end: int
    kind: Kind
    label: str
    text: str = ""
    lemma: str = ""
    level: int = 0
    depth: int = 0
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    left: float = 0.0
    right: float = 0.0
    top: float = 0.0
    bottom: float = 0.0
    later_pieces: list[Rect] = field(default_factory=list)  # of a bracket that goes on in the next lines

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def rect(self) -> Rect:
        return Rect(self.left, self.top, self.right, self.bottom)

    @property
    def pieces(self) -> list[Rect]:
        return [self.rect, *self.later_pieces]

    def distance(self, x: float, y: float) -> float:
        return min(piece.distance(x, y) for piece in self.pieces)


@dataclass(slots=True)
class Arc:
    source: Box
    target: Box
    index: str
    is_gap: bool
    has_head: bool = True
    points: list[Point] = field(default_factory=list)  # its corners, from the source to the target
    badge: Point = (0.0, 0.0)  # where its index is written


class Scene:
    longest_phrase = 0  # A folded phrase of more letters than this shows its first and last words only.

    def __init__(self, tree: Tree, options: Options) -> None:
        self.tree, self.options = tree, options
        self.boxes: dict[Address, Box] = {}
        self.in_order: list[Box] = []  # as in bracket text
        self._collect(Outline.of(tree))
        self.roots = [box for box in self.in_order if box.parent is None]
        self.columns = [box for box in self.in_order if box.kind is not Kind.BRACKET]
        self.brackets = [box for box in reversed(self.in_order) if box.kind is Kind.BRACKET]  # children first
        # A folded column appears once for each of its words.
        self.word_columns = [column for column in self.columns for _ in range(*column.span)]
        self.is_right_to_left = is_right_to_left(column.text for column in self.word_columns)
        self.arcs: list[Arc] = []
        for link in links(tree):
            source = self.visible_box(link.source.address)
            target = self.visible_box(link.target.address) if link.target else None
            if source and target and source is not target:
                self.arcs.append(Arc(source, target, link.index, link.kind == "gap"))

    def visible_box(self, address: Address) -> Box | None:
        """The node's box, or that of the folded bracket which hides it."""
        while address and address not in self.boxes:
            address = address[:-1]
        return self.boxes.get(address)

    def shortened(self, text: str) -> str:
        length = self.options.longest_text
        return text if length is None or len(text) <= length else text[: length - 1] + "…"

    def phrase(self, words: list[str], longest: int) -> str:
        forms = [self._form_and_lemma(word)[0] for word in words]
        whole = " ".join(forms)
        if len(whole) <= longest:
            return whole
        return self.shortened(whole if len(forms) < 3 else f"{forms[0]} … {forms[-1]}")

    def _form_and_lemma(self, word: str) -> tuple[str, str]:
        return split_lemma(word) if self.options.lemmas else (word, "")

    def _collect(self, outline: Outline) -> None:
        closed: Address | None = None
        for address, place in outline.nodes.items():
            if closed is not None and is_inside(address, closed):
                continue
            box = self._box(place, outline)
            self._add(box, self.boxes.get(address[:-1]) if address else None)
            self.boxes[address] = box
            if isinstance(place.node, Tree) and box.span in self.options.folded and box.end > box.start:
                words, closed = place.node.words, address
                count = count_of(len(words), "word")
                self._add(Box(*place, Kind.FOLDED, count, self.phrase(words, self.longest_phrase)), box)

    def _box(self, place: Located, outline: Outline) -> Box:
        node = place.node
        if isinstance(node, Tree) and node.label in METADATA:
            inside = " ".join(at.node.word for at in node.locate() if isinstance(at.node, Leaf))
            return Box(*place, Kind.NOTE, node.label, self.shortened(inside))
        if isinstance(node, Tree):
            return Box(*place, Kind.BRACKET, node.label, level=outline.levels.get(place[2:], 1))
        if place.start == place.end:
            kind = Kind.NOTE if node.is_metadata else Kind.EMPTY
            return Box(*place, kind, node.tag, self.shortened(node.word))
        form, lemma = self._form_and_lemma(node.word)
        return Box(
            *place, Kind.WORD, node.tag, self.shortened(form), self.shortened(stored_lemma(node) or lemma)
        )

    def _add(self, box: Box, parent: Box | None) -> None:
        self.in_order.append(box)
        if parent:
            box.parent, box.depth = parent, parent.depth + 1
            parent.children.append(box)
