"""A scene with a place for everything. Each view is a subclass. No Qt here: the caller measures text."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from app.canvas.arcs import Shore, deepest
from app.canvas.look import Mark
from app.canvas.scene import Box, Kind, Options, Rect, Scene, around
from parser_core.trees.tree import Tree

Measure = Callable[[str, str], float]  # (text, a font's role) -> width
Edge = Literal["start", "end"]
Direction = Literal["left", "right", "up", "down"]
Line = tuple[float, float, float, float]

MARK_HEIGHT = 16.0
IOBES_WIDTH = 46.0
ARC_LANE = 13.0
_TAG_HEIGHT = 16.0
_WORD_HEIGHT = 19.0
_SMALL_HEIGHT = 14.0
_MARK_LANES = 4


class Room(NamedTuple):
    """What a view that wraps has to fill."""

    width: float = 900.0
    height: float = math.inf


class Band(NamedTuple):
    """A row whose brackets are all of one level."""

    level: int
    top: float
    bottom: float


class Placed(NamedTuple):
    mark: Mark
    text: str
    rect: Rect
    underlines: Sequence[Rect] = ()  # its words, where it is not right under them


class SceneLayout(Scene, ABC):
    """Unless a view says otherwise, a word lies under its tag. All is placed from left to right."""

    words_in_a_row = False  # in lines, with the brackets over them
    wraps = False  # within `room`, so that it scrolls only downward
    zoom_range = (1.0, 1.25)  # within which a tree is fitted for reading
    frames_labels = True
    line_colour = "line"  # a Theme field
    line_count = 1  # into which the sentence is broken
    stem = 0.0  # the line from a tag to its word

    def __init__(
        self,
        tree: Tree,
        options: Options,
        measure: Measure,
        room: Room,
        previous: SceneLayout | None,
        marks: Sequence[Mark],
    ) -> None:
        super().__init__(tree, options)
        self.measure, self.room = measure, room
        self.lines: list[Line] = []
        self.bands: list[Band] = []
        self.marks: list[Placed] = []
        self.underlines: list[Line] = []  # where arcs end
        self.handles: dict[Box, Rect] = {}  # where a click folds or unfolds a bracket
        self._small_parts = ["lemma"] * any(column.lemma for column in self.columns)
        self._small_parts += ["iobes"] * (options.iobes and not self.words_in_a_row)
        self.leaf_height = _TAG_HEIGHT + self.stem + _WORD_HEIGHT + 1 + _SMALL_HEIGHT * len(self._small_parts)
        marks = [mark for mark in marks if 0 <= mark.start < mark.end <= len(self.word_columns)]
        if self.columns:
            self._place(previous, sorted(marks, key=lambda mark: mark.end - mark.start))
        rects = [piece for box in self.in_order for piece in box.pieces] + [each.rect for each in self.marks]
        rects += [Rect(0, band.top, 0, band.bottom) for band in self.bands]
        rects += [Rect(x, y, x + 10, y + 7) for arc in self.arcs for x, y in arc.points]
        _, self.top, self.width, self.bottom = around(rects or [Rect(0, 0, 0, 0)])

    @abstractmethod
    def _place(self, previous: SceneLayout | None, marks: Sequence[Mark]) -> None:
        """Set the boxes' edges, the lines, the bands, the arcs and the marks."""

    @abstractmethod
    def aside(self, box: Box) -> Rect | None:
        """Where a bracket's percentage goes, if it does not fit beside the label."""

    def is_over_words(self, y: float) -> bool:
        """Whether this height is among the brackets over a line of words."""
        return False

    def space_over(self, words: Rect) -> Rect | None:
        """Where the brackets over a piece of a line lie, in a view that keeps them there."""
        return None

    def ghost(self, start: int, end: int) -> list[Rect]:
        """Where to show that a bracket over these words has gone."""
        return [around(self.cover(start, end))]

    def edge_at(self, box: Box, x: float, y: float, grip: float) -> Edge | None:
        """The end of a bracket that a drag from here takes hold of."""
        last = box.pieces[-1]
        ends: dict[Edge, tuple[Rect, float]] = {"start": (box.rect, box.left), "end": (last, last.right)}
        for edge, (piece, side) in ends.items():
            if piece.distance(x, y) <= 2 and abs(x - side) < min(grip, (piece.right - piece.left) / 5):
                return edge
        return None

    def neighbour(self, box: Box, direction: Direction) -> Box | None:
        """Where an arrow key leads. None leaves that to the tree: to the parent, a child or the next node."""
        return None

    def column_width(self, column: Box) -> float:
        return max(
            16,
            self.measure(column.text, "word") + 6,
            self.measure(column.label, "tag") + 7,
            self.measure(column.lemma, "lemma") + 6,
            IOBES_WIDTH * ("iobes" in self._small_parts),
        )

    def parts(self, column: Box) -> dict[str, Rect]:
        """The places of its "tag" and "word", and perhaps of its "lemma" and "iobes" tag."""
        left, top, right, _ = column.rect
        found = {"tag": Rect(left + 1, top + 1, right - 1, top + _TAG_HEIGHT)}
        top += _TAG_HEIGHT + self.stem
        found["word"] = Rect(left, top, right, top + _WORD_HEIGHT)
        for line, name in enumerate(self._small_parts):
            start = top + _WORD_HEIGHT - 2 + line * _SMALL_HEIGHT
            found[name] = Rect(left, start, right, start + _SMALL_HEIGHT)
        return found

    def part_at(self, column: Box, x: float, y: float) -> str:
        parts = self.parts(column)
        return min(parts, key=lambda name: parts[name].distance(x, y))

    def box_at(self, x: float, y: float) -> Box | None:
        box = nearest(self.in_order, x, y) if self.in_order else None
        return box if box and box.distance(x, y) <= 2 else None

    def cover(self, start: int, end: int) -> list[Rect]:
        """The words of a span, in as few pieces as their rows allow."""
        rows = groupby(self.word_columns[start:end], key=lambda column: column.top)
        return [around([column.rect for column in row]) for _, row in rows]

    def edge_word(self, words: Sequence[Box], edge: Edge, x: float, y: float) -> Box:
        """The word at which a dragged edge would come to lie."""
        return nearest(words, x, y)

    def position_in(self, bracket: Box, x: float, y: float) -> int:
        """Among the children, for what is dropped on a bracket."""
        share = (x - bracket.left) / (bracket.right - bracket.left)
        return min(max(int(share * (len(bracket.children) + 1)), 0), len(bracket.children))

    def _mark_under(
        self, mark: Mark, left: float, right: float, taken: list[Shore], others: list[Placed]
    ) -> Placed:
        """In the first lane under its words and their arcs that has room for it."""
        width = max(right - left, self.measure(mark.text, "tag") + 12)
        left = max(min((left + right - width) / 2, max(self.room.width, right) - width), 0)
        first = deepest(taken, left, left + width) + 9
        tops = (first + lane * (MARK_HEIGHT + 2) for lane in range(_MARK_LANES))
        lanes = [Rect(left, top, left + width, top + MARK_HEIGHT) for top in tops]
        rects = [other.rect for other in others]
        return Placed(mark, mark.text, min(lanes, key=lambda lane: clashes(lane, rects)))

    def _triangle(self, column: Box, base: float) -> list[Line]:
        assert column.kind is Kind.FOLDED and column.parent
        apex, left, right = (column.middle, column.parent.bottom), column.left + 4, column.right - 4
        return [(*apex, left, base), (*apex, right, base), (left, base, right, base)]


def nearest(boxes: Sequence[Box], x: float, y: float) -> Box:
    return min(boxes, key=lambda box: box.distance(x, y))


def clashes(rect: Rect, others: Sequence[Rect]) -> int:
    return sum(
        rect.left < other.right
        and other.left < rect.right
        and rect.top < other.bottom
        and other.top < rect.bottom
        for other in others
    )
