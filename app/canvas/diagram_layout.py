"""The Tree diagram view. As in Reingold and Tilford (1981), sisters come as close as their contours allow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import median

from app.canvas.arcs import Shore, route, stacked
from app.canvas.layout import ARC_LANE, Direction, SceneLayout
from app.canvas.look import Mark
from app.canvas.scene import Box, Kind, Rect, around

_ROW_HEIGHT = 32.0
_MOST_ADDED = 20.0
_LABEL_HEIGHT = 18.0
_GAP = 6.0
_APEX_REACH = 120.0
_WORD_STEP = 24.0  # A word may tuck under the one before it, but lies at least this much further right.


@dataclass
class _Contour:
    """A subtree's edges in each of its rows, and the middles of its first and last leaf."""

    lefts: list[float]
    rights: list[float]
    first: float = 0.0
    last: float = 0.0

    def moved(self, by: float) -> "_Contour":
        lefts, rights = ([x + by for x in side] for side in (self.lefts, self.rights))
        return _Contour(lefts, rights, self.first + by, self.last + by)

    def join(self, following: "_Contour") -> float:
        """Take in the next sister. Returns how far she was moved."""
        overlap = max(right - left for right, left in zip(self.rights, following.lefts, strict=False))
        shift = max(overlap + _GAP, self.last + _WORD_STEP - following.first)
        moved = following.moved(shift)
        self.lefts += moved.lefts[len(self.lefts) :]
        self.rights[: len(moved.rights)], self.last = moved.rights, moved.last
        return shift


def _apex(daughters: list[float]) -> float:
    """Over the middle, but near most of them: a far full stop must not draw the root out of sight."""
    most = median(daughters)
    return min(max(daughters[-1] / 2, most - _APEX_REACH), most + _APEX_REACH)


class DiagramLayout(SceneLayout):
    frames_labels = False
    line_colour = "muted"
    zoom_range = (0.8, 1.25)
    stem = 5.0
    longest_phrase = 32

    def aside(self, box: Box) -> Rect:
        return Rect(box.right + _GAP - 27, box.top - 13, box.right + _GAP, box.top - 3)

    def parts(self, column: Box) -> dict[str, Rect]:
        parts = super().parts(column)
        if column.kind is Kind.FOLDED:
            del parts["tag"]  # The triangle is there.
        return parts

    def neighbour(self, box: Box, direction: Direction) -> Box | None:
        """Left and Right go from a bracket to the next node in its row."""
        if direction in ("up", "down") or box.kind is not Kind.BRACKET:
            return None
        row = [each for each in self.boxes.values() if each.depth == box.depth]
        at = row.index(box) + (1 if direction == "right" else -1)
        return row[at] if 0 <= at < len(row) else box

    def _place(self, previous: SceneLayout | None, marks: Sequence[Mark]) -> None:
        offsets = self._offsets()
        tops = self._row_tops(offsets)
        for box in self.in_order:
            middle = offsets[box] + (box.parent.middle if box.parent else 0)
            half = self._width(box) / 2
            box.left, box.right, box.top = middle - half, middle + half, tops[box.depth]
            box.bottom = box.top + (_LABEL_HEIGHT if box.kind is Kind.BRACKET else self.leaf_height)
            if box.kind is Kind.FOLDED:
                self.lines += self._triangle(box, self.parts(box)["word"].top)
                continue
            if box.parent:
                self.lines.append((box.parent.middle, box.parent.bottom, middle, box.top))
            if box.kind is not Kind.BRACKET and box.label:
                parts = self.parts(box)
                self.lines.append((middle, parts["tag"].bottom, middle, parts["word"].top + 3))
        taken = self._route_arcs()
        for mark in marks:
            words = self.cover(mark.start, mark.end)
            left, _, right, _ = around(words)
            self.marks.append(
                self._mark_under(mark, left, right, taken, self.marks)._replace(underlines=words)
            )

    def _route_arcs(self) -> list[Shore]:
        """From under a trace to a tray under the whole of its antecedent. Returns how far down all reaches."""
        reach: dict[Box, Rect] = {}  # of each whole subtree
        for box in reversed(self.in_order):
            reach[box] = around([box.rect, *(reach[child] for child in box.children)])
        ends = (box for arc in self.arcs for box in (arc.source, arc.target))
        feet = stacked({box: Shore(reach[box].left, reach[box].right, reach[box].bottom + 3) for box in ends})
        for start, end, depth in (foot for box, foot in feet.items() if box.children):
            self.underlines += [(start, depth, end, depth), *((x, depth, x, depth - 6) for x in (start, end))]
        taken = [*(Shore(box.left, box.right, box.bottom) for box in self.in_order), *feet.values()]
        route(self.arcs, feet.__getitem__, taken, ARC_LANE + 4)
        return taken

    def _row_tops(self, offsets: dict[Box, float]) -> list[float]:
        """A row with long branches to it lies lower, so that they do not run together."""
        longest = [0.0] * (max((box.depth for box in self.in_order), default=0) + 1)
        for box in self.in_order:
            longest[box.depth] = max(longest[box.depth], abs(offsets[box]))
        return [
            *accumulate((_ROW_HEIGHT + min(reach / 20, _MOST_ADDED) for reach in longest[1:]), initial=0.0)
        ]

    def _width(self, box: Box) -> float:
        if box.kind is Kind.BRACKET:
            return self.measure(self.shortened(box.label), "label") + 20
        return self.column_width(box)

    def _offsets(self) -> dict[Box, float]:
        """From each parent's middle to its child's."""
        offsets: dict[Box, float] = {}
        contours: dict[Box, _Contour] = {}
        leaf_rows = math.ceil((self.leaf_height + 4) / _ROW_HEIGHT)
        last_rows = {column: column.depth + leaf_rows - 1 for column in self.columns}
        rows = max(last_rows.values(), default=0) + 1
        linked = {box for arc in self.arcs for box in (arc.source, arc.target)}

        def side_by_side(sisters: list[Box], centred: bool) -> _Contour:
            whole = contours.pop(sisters[0])
            shifts = [0.0, *(whole.join(contours.pop(sister)) for sister in sisters[1:])]
            origin = _apex(shifts) if centred else min(whole.lefts)
            offsets.update((sister, shift - origin) for sister, shift in zip(sisters, shifts, strict=True))
            return whole.moved(-origin)

        for box in reversed(self.in_order):
            half = self._width(box) / 2
            if box.children:
                contour = side_by_side(box.children, centred=True)
                contour.lefts.insert(0, -half)
                contour.rights.insert(0, half)
                last_rows[box] = max(last_rows[child] for child in box.children)
            else:
                contour = _Contour([-half] * leaf_rows, [half] * leaf_rows)
            if box in linked:  # Nothing may tuck in where its arc goes down.
                own, below = last_rows[box] - box.depth, rows - last_rows[box]
                contour.lefts[own:] = [min(contour.lefts)] * below
                contour.rights[own:] = [max(contour.rights)] * below
            contours[box] = contour
        if self.roots:
            side_by_side(self.roots, centred=False)
        return offsets
