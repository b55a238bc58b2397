"""The Outline view: a line for each bracket, indented as in a Penn file. Arcs and marks lie to the right."""

from collections.abc import Sequence

from app.canvas.arcs import Shore, deepest, route
from app.canvas.layout import IOBES_WIDTH, MARK_HEIGHT, Band, Direction, Placed, SceneLayout, clashes, nearest
from app.canvas.look import Mark
from app.canvas.scene import Box, Kind, Rect

_LINE_HEIGHT = 24.0
_BOX_HEIGHT = 20.0
_INDENT = 20.0
_HANDLE = 16.0
_PERCENTAGE = 33.0
_GAP = 6.0
_ARC_LANE = 18.0
_MARGIN_SHARE = 0.18  # of the width, kept for arcs and marks


class OutlineLayout(SceneLayout):
    wraps = True
    line_count = 0  # Its lines are not a text's: it starts at the margin, and is never refitted for them.
    zoom_range = (1.0, 1.0)
    line_colour = "border"
    longest_phrase = 70

    def _foot(self, box: Box) -> Shore:
        return Shore(box.top, box.bottom, self._rows[self._row_of[box]][-1].right + 3)

    def aside(self, box: Box) -> Rect:
        return Rect(box.right + 3, box.top + 4, box.right + _PERCENTAGE - 2, box.bottom - 4)

    def parts(self, column: Box) -> dict[str, Rect]:
        widths, found, x = self._part_widths(column), {}, column.left
        scale = (column.right - column.left) / sum(widths.values())
        for name, width in widths.items():
            found[name] = Rect(x, column.top + 2, x + width * scale, column.bottom - 2)
            x += width * scale
        return found

    def neighbour(self, box: Box, direction: Direction) -> Box:
        """Up and Down go by lines and Right in reading order. Left goes along the line, and then outward."""
        number = self._row_of[box]
        row = [each for each in self._rows[number] if each.kind is not Kind.FOLDED]
        at = row.index(box)
        if direction == "left":
            return row[at - 1] if at else box.parent or box
        if direction == "right" and at + 1 < len(row):
            return row[at + 1]
        number += -1 if direction == "up" else 1
        if not 0 <= number < len(self._rows):
            return box
        words = [each for each in self._rows[number] if each.kind not in (Kind.BRACKET, Kind.FOLDED)]
        stays_in_words = direction != "right" and at and words
        return nearest(words, box.middle, box.top) if stays_in_words else self._rows[number][0]

    def _part_widths(self, column: Box) -> dict[str, float]:
        widths = {
            "tag": self.measure(column.label, "tag") + 10,
            "word": self.measure(column.text, "word") + 6,
        }
        if column.lemma:
            widths["lemma"] = self.measure(column.lemma, "lemma") + 8
        if self.options.iobes and column.kind is Kind.WORD:
            widths["iobes"] = IOBES_WIDTH
        return widths

    def _place(self, previous: SceneLayout | None, marks: Sequence[Mark]) -> None:
        self._rows: list[list[Box]] = []
        self._row_of: dict[Box, int] = {}
        limit = self.room.width * (1 - _MARGIN_SHARE)
        indent = min(_INDENT, 0.6 * limit / max((box.depth + 1 for box in self.in_order), default=1))
        # An arc ends at the end of a line, so such a leaf shares its line with nothing but its own bracket.
        linked = {
            box for arc in self.arcs for box in (arc.source, arc.target) if box.kind is not Kind.BRACKET
        }
        for box in self.in_order:
            if box.kind is Kind.BRACKET:
                width = self.measure(self.shortened(box.label), "label") + 26
            else:
                width = sum(self._part_widths(box).values())
            last = self._rows[-1][-1] if self._rows else None
            if last is None or box.kind is Kind.BRACKET or last in linked:
                follows = False
            elif last is box.parent:
                follows = box not in linked or len(last.children) == 1
            else:
                follows = last.parent is box.parent and box not in linked
            box.left = last.right + (_PERCENTAGE if last is box.parent else _GAP) if last else 0
            if not follows or box.left + width > limit:
                self._rows.append([])
                box.left = _HANDLE + box.depth * indent
            self._row_of[box] = len(self._rows) - 1
            self._rows[-1].append(box)
            box.right = min(box.left + width, limit)
            box.top = self._row_of[box] * _LINE_HEIGHT + (_LINE_HEIGHT - _BOX_HEIGHT) / 2
            box.bottom = box.top + _BOX_HEIGHT
        self._add_guides()
        self._route_arcs()
        for mark in marks:
            self.marks.append(self._place_mark(mark, [each.rect for each in self.marks]))

    def _add_guides(self) -> None:
        ends: dict[Box, float] = {}
        for box in self.brackets:
            ends[box] = end = ends.get(box.children[-1], box.children[-1].bottom)
            top, x = self._row_of[box] * _LINE_HEIGHT, box.left - _HANDLE / 2
            self.bands.append(Band(box.level, top, top + _LINE_HEIGHT))
            if end > box.bottom:
                self.lines += [(x, box.bottom, x, end - 4), (x, end - 4, x + 4, end - 4)]
            if box.start < box.end and (end > box.bottom or box.children[0].kind is Kind.FOLDED):
                self.handles[box] = Rect(box.left - _HANDLE, box.top, box.left - 2, box.bottom)

    def _route_arcs(self) -> None:
        self._taken = [self._foot(row[0]) for row in self._rows]
        spare = self.room.width - 12 - max((shore.depth for shore in self._taken), default=0)
        lane = min(_ARC_LANE, spare / (len(self.arcs) + 1))
        route(self.arcs, self._foot, self._taken, lane, sideways=True)

    def _place_mark(self, mark: Mark, others: list[Rect]) -> Placed:
        """After the first of its lines that has room for it. It names its words, which are underlined."""
        words = self.cover(mark.start, mark.end)
        text = f"{mark.text}  “{self.phrase(self.tree.words[mark.start : mark.end], 20)}”"
        places = []
        for line in words:
            top, bottom = line.top + 2, line.top + 2 + MARK_HEIGHT
            beside = [other.right for other in others if other.top == top]
            left = max([deepest(self._taken, top, bottom) + 8, *beside]) + _GAP
            for wording in (text, mark.text):
                width = self.measure(wording, "tag") + 12
                if left + width <= self.room.width:
                    return Placed(mark, wording, Rect(left, top, left + width, bottom), words)
            places.append(Rect(self.room.width - width, top, self.room.width, bottom))
        return Placed(mark, mark.text, min(places, key=lambda place: clashes(place, others)), words)
