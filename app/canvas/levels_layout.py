"""The Levels view: rows of brackets over the words, which wrap like lines of text.

A bracket has its label on the line where it starts. Later it is a thin bar, unless there is room for more.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from app.canvas.arcs import Shore, route
from app.canvas.layout import ARC_LANE, IOBES_WIDTH, Band, Edge, Placed, SceneLayout
from app.canvas.line_breaks import Bar, break_lines, reaches
from app.canvas.look import Mark
from app.canvas.scene import Arc, Box, Kind, Point, Rect

IOBES_HEIGHT = 15.0
_TIGHTEST, _COMFORTABLE, _ROOMIEST = 16.0, 19.0, 30.0  # from one row of brackets to the next
_TALLEST_BAR = 21.0
_THIN_ROW, _THIN_BAR = 4.0, 2.0
_LINE_GAP, _WIDEST_LINE_GAP = 4.0, 64.0
_COLUMN_GAP = 4.0
_CHANNEL = 11.0  # before a bracket that has an index, for its arrow to rise in
_LEAST_LABEL_PADDING = 6.0

Tier = tuple[int, int]  # a level, and the height within it, since it stacks the labels of a unary chain


class _Density(NamedTuple):
    """The widths leave something over, so that an edit seldom moves a word or breaks the lines anew."""

    names_parents: bool  # that began on an earlier line
    narrowest_word: float
    label_padding: float
    spare_width: float  # as a share of the room


# The first that fits is taken.
_DENSITIES = (_Density(True, 30, 14, 0.04), _Density(False, 30, 14, 0.04), _Density(False, 0, 8, 0))


@dataclass(eq=False)
class _TextLine:
    columns: list[Box]
    right: float
    starting: list[Box] = field(default_factory=list)
    continuing: list[Box] = field(default_factory=list)
    # From the words up, and whether each has its full height.
    rows: dict[Tier, bool] = field(default_factory=dict)
    arcs: list[Arc] = field(default_factory=list)
    marks: list[Placed] = field(default_factory=list)
    depth: float = 0.0  # of the words with their arcs and marks
    top: float = 0.0
    floor: float = 0.0  # the top of the words


class LevelsLayout(SceneLayout):
    words_in_a_row = wraps = True

    def aside(self, box: Box) -> Rect | None:
        has_room = self._pitch == _ROOMIEST
        return Rect(box.middle + 1, box.top - 9, box.middle + 28, box.top) if has_room else None

    def column_width(self, column: Box) -> float:
        return max(super().column_width(column), IOBES_WIDTH * self.options.iobes)

    def is_over_words(self, y: float) -> bool:
        return y < self._line_at(y).floor - 8

    def space_over(self, words: Rect) -> Rect:
        return words._replace(top=self._line_at(words.top).top, bottom=words.top)

    def edge_word(self, words: Sequence[Box], edge: Edge, x: float, y: float) -> Box:
        floor = self._line_at(y).floor
        return min(
            words,
            key=lambda box: (abs(box.top - floor), abs((box.left if edge == "start" else box.right) - x)),
        )

    def position_in(self, bracket: Box, x: float, y: float) -> int:
        here = (self._line_at(y).floor, x)
        return sum((self._line_at(child.top).floor, child.middle) < here for child in bracket.children)

    def ghost(self, start: int, end: int) -> list[Rect]:
        """Just over the brackets that were inside it."""
        inside = [
            rect for box in self.brackets if start <= box.start and box.end <= end for rect in box.pieces
        ]
        found = []
        for words in self.cover(start, end):
            line = self._line_at(words.top)
            top = min((rect.top for rect in inside if line.top <= rect.top < line.floor), default=line.floor)
            found.append(words._replace(top=top - 0.8 * self._pitch, bottom=top - 0.8 * self._pitch + 15))
        return found

    def _line_at(self, y: float) -> _TextLine:
        return next((line for line in self.text_lines if y < line.floor + line.depth), self.text_lines[-1])

    def _place(self, previous: SceneLayout | None, marks: Sequence[Mark]) -> None:
        earlier = previous if isinstance(previous, LevelsLayout) else None
        self._tiers: dict[Box, Tier] = {}
        self._extents = {column: (at, at) for at, column in enumerate(self.columns)}
        for box in self.brackets:
            stacked = [self._tiers[child][1] + 1 for child in box.children if child.level == box.level]
            self._tiers[box] = box.level, max(stacked, default=0)
            self._extents[box] = self._extents[box.children[0]][0], self._extents[box.children[-1]][1]
        first = earlier._density if earlier else _DENSITIES[0]
        for density in _DENSITIES[_DENSITIES.index(first) :]:
            self._density: _Density = density
            if not self._place_across(earlier):
                earlier = None
            self._route_arcs_by_line()
            for line in self.text_lines:
                self._mark_line(line, marks)
            self._place_down(earlier)
            last = self.text_lines[-1]
            is_crowded = not earlier and self._density.names_parents and self._pitch < _COMFORTABLE
            if last.floor + last.depth <= self.room.height and not is_crowded:
                break
            earlier = None
        for line in self.text_lines:
            self._place_line(line)
        self.arcs = [self._lowered(arc, line) for line in self.text_lines for arc in line.arcs]

    def _label_width(self, box: Box) -> float:
        return self.measure(self.shortened(box.label), "label") + self._density.label_padding

    def _column_widths(self, earlier: LevelsLayout | None) -> list[float]:
        """Columns that were there before keep their widths if the labels fit, so that a fix moves no word."""
        kept = {(old.span, old.text): old.right - old.left for old in (earlier.columns if earlier else ())}
        widths = [
            max(
                kept.get((column.span, column.text), 0),
                self._density.narrowest_word * any(map(str.isalnum, column.text)),
                self.column_width(column),
            )
            for column in self.columns
        ]
        for box in self.brackets:
            first, last = self._extents[box]
            lacking = self._label_width(box) - sum(widths[first : last + 1]) - _COLUMN_GAP * (last - first)
            if lacking > (self._density.label_padding - _LEAST_LABEL_PADDING if earlier else 0):
                widths[last] += lacking
        return widths

    def _place_across(self, earlier: LevelsLayout | None) -> bool:
        """Returns whether the lines start with the same words as before."""
        widths, rows = self._column_widths(earlier), sorted(set(self._tiers.values()))
        ends = (box for arc in self.arcs for box in (arc.source, arc.target) if box.kind is Kind.BRACKET)
        channels = {self._extents[box][0] for box in ends}
        leads = [_CHANNEL * (at in channels) for at in range(len(widths))]
        edges = [
            0.0,
            *accumulate(lead + width + _COLUMN_GAP for lead, width in zip(leads, widths, strict=True)),
        ]
        bars = [
            Bar(*self._extents[box], bisect_right(rows, tier), box.level, self._label_width(box) + _CHANNEL)
            for box, tier in self._tiers.items()
        ]
        line_ends, starts = reaches(edges, bars), self._starts_like(earlier) if earlier else []
        is_kept = bool(starts) and all(
            line_ends[end] - edges[start] <= self.room.width
            for start, end in pairwise([*starts, len(widths)])
        )
        if not is_kept:
            starts = break_lines(edges, bars, self.room.width * (1 - self._density.spare_width))
        self.text_lines: list[_TextLine] = []
        self.line_count = len(starts)
        for start, end in pairwise([*starts, len(widths)]):
            line = _TextLine(self.columns[start:end], line_ends[end] - edges[start])
            self.text_lines.append(line)
            for at, column in enumerate(line.columns, start):
                column.left = edges[at] - edges[start] + leads[at]
                column.right, column.bottom = column.left + widths[at], self.leaf_height
            for box in self.brackets:
                first, last = self._extents[box]
                if start <= first < end:
                    line.starting.append(box)
                    box.left = self.columns[first].left
                elif first < start <= last:
                    line.continuing.append(box)
        return is_kept

    def _starts_like(self, earlier: LevelsLayout) -> list[int]:
        """Empty once the words are others, or a fold has come or gone."""
        if [box.span for box in earlier.word_columns] != [box.span for box in self.word_columns]:
            return []
        firsts = {
            (column.start, column.end > column.start): at for at, column in [*enumerate(self.columns)][::-1]
        }
        heads = [line.columns[0] for line in earlier.text_lines[1:]]
        found = (
            firsts.get((old.start, old.end > old.start), firsts.get((old.start, True), 0)) for old in heads
        )
        return sorted({0, *found})

    def _foot(self, box: Box) -> Shore:
        x = box.left - _CHANNEL if box.kind is Kind.BRACKET else box.middle
        return Shore(x, x, self.leaf_height)

    def _route_arcs_by_line(self) -> None:
        """An arc between two lines is cut in two, and each part ends in its index."""
        line_of = {box: line for line in self.text_lines for box in (*line.columns, *line.starting)}
        for arc in self.arcs:
            if line_of[arc.source] is line_of[arc.target]:
                line_of[arc.source].arcs.append(arc)
            else:
                line_of[arc.source].arcs.append(replace(arc, target=arc.source, has_head=False))
                line_of[arc.target].arcs.append(replace(arc, source=arc.target))
        self._taken_by_line = {line: [Shore(0, math.inf, self.leaf_height)] for line in self.text_lines}
        for line, taken in self._taken_by_line.items():
            route(line.arcs, self._foot, taken, ARC_LANE - 1)
            line.depth = max([self.leaf_height, *(arc.badge[1] + 7 for arc in line.arcs)])

    def _mark_line(self, line: _TextLine, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if self.word_columns[mark.start] in line.columns:
                last = min(self.word_columns[mark.end - 1], line.columns[-1], key=self._extents.__getitem__)
                across = self.word_columns[mark.start].left, last.right
                line.marks.append(self._mark_under(mark, *across, self._taken_by_line[line], line.marks))
                line.depth = max(line.depth, line.marks[-1].rect.bottom)

    def _rise(self, line: _TextLine) -> float:
        """The height of a line's brackets."""
        full = sum(line.rows.values())
        levels = len({level for (level, _), is_full in line.rows.items() if is_full}) * self.options.iobes
        return full * self._pitch + (len(line.rows) - full) * _THIN_ROW + levels * IOBES_HEIGHT

    def _floors(self, least: Sequence[float]) -> list[float]:
        """As near to `least` as the lines' heights allow."""
        floors, bottom = [], -_LINE_GAP
        for line, floor in zip(self.text_lines, least, strict=True):
            floors.append(max(floor, bottom + _LINE_GAP + self._rise(line)))
            bottom = floors[-1] + line.depth
        return floors

    def _place_down(self, earlier: LevelsLayout | None) -> None:
        """Words stay at their height while the gaps between the lines can take up a change."""
        lines, floors = self.text_lines, []
        for line in lines:
            named = [
                box.parent
                for box in (*line.columns, *line.starting)
                if box.parent and self._density.names_parents
            ]
            full = {self._tiers[box] for box in (*line.starting, *named)}
            tiers = full | {self._tiers[box] for box in line.continuing}
            line.rows = {tier: tier in full for tier in sorted(tiers)}

        def spare(floors: list[float]) -> float:
            return self.room.height - floors[-1] - lines[-1].depth

        if earlier and len(earlier.text_lines) == len(lines):
            self._pitch: float = earlier._pitch
            floors = self._floors([line.floor for line in earlier.text_lines])
        if not floors or (spare(floors) < 0 and self._pitch > _TIGHTEST):
            self._pitch, packed = 0.0, [0.0] * len(lines)
            # Each line gets room for one more row, if it can.
            rows = sum(sum(line.rows.values()) + 1 for line in lines)
            self._pitch = math.floor(min(max(spare(self._floors(packed)) / rows, _TIGHTEST), _ROOMIEST))
            floors = self._floors(packed)
            free = max(spare(floors), 0) if self.room.height < math.inf else 16.0 * len(lines)
            gap = min(free / (len(lines) + 0.5), _WIDEST_LINE_GAP)
            above = max(free - gap * (len(lines) + 0.5), 0) * 0.4
            floors = [round(floor + above + gap * number) for number, floor in enumerate(floors, 1)]
        elif spare(floors) < 0:
            floors = self._floors([floor + spare(floors) for floor in floors])
        for line, floor in zip(lines, floors, strict=True):
            line.floor, line.top = floor, floor - self._rise(line)

    def _place_line(self, line: _TextLine) -> None:
        for column in line.columns:
            column.top, column.bottom = line.floor, line.floor + self.leaf_height
        heights, y = {}, line.floor
        for level, tiers in groupby(line.rows, key=lambda tier: tier[0]):
            bottom, rows = y, list(tiers)
            y -= IOBES_HEIGHT * (self.options.iobes and any(line.rows[tier] for tier in rows))
            for tier in rows:
                pitch, bar = _THIN_ROW, _THIN_BAR
                if line.rows[tier]:
                    pitch, bar = self._pitch, min(self._pitch - 2 - (self._pitch > 17) * 2, _TALLEST_BAR)
                y -= pitch
                top = y + (pitch - bar) // 2
                heights[tier] = top + 0.5, top + bar - 0.5  # An outline is then one sharp pixel.
            self.bands.append(Band(level, y, bottom))
        pieces: dict[Box, Rect] = {}
        for box in (*line.starting, *line.continuing):
            (top, bottom), last = heights[self._tiers[box]], self.columns[self._extents[box][1]]
            right = last.right if last in line.columns else line.right
            if box in line.continuing:
                box.later_pieces.append(Rect(0, top, right, bottom))
            else:
                box.top, box.right, box.bottom = top, right, bottom
            pieces[box] = box.pieces[-1]
        for box in (*line.columns, *line.starting):
            if box.kind is Kind.FOLDED:
                self.lines += self._triangle(box, box.top)
            elif box.parent:
                self.lines.append((box.middle, box.top, box.middle, pieces[box.parent].bottom))
        self.marks += [each._replace(rect=each.rect.lowered(line.floor)) for each in line.marks]

    def _lowered(self, arc: Arc, line: _TextLine) -> Arc:
        """To its line. At a bracket it rises beside the words, and turns into the bracket's own bar."""

        def way_out(box: Box, foot: Point) -> list[Point]:
            y = (box.top + box.bottom) / 2
            return [(box.left, y), (foot[0], y)] if box.kind is Kind.BRACKET else [foot]

        start, *lane, end, arc.badge = [(x, y + line.floor) for x, y in (*arc.points, arc.badge)]
        arc.points = [*way_out(arc.source, start), *lane, *way_out(arc.target, end)[::-1]]
        if arc.source is arc.target:
            half = len(arc.points) // 2
            arc.points = arc.points[half:] if arc.has_head else arc.points[:half]
        return arc
