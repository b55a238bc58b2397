"""A small tree of just the place where two trees differ, with the difference marked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from app.canvas.ink import draw_rounded, draw_text, measure, pen
from app.widgets.direction import is_right_to_left
from app.widgets.theme import Theme
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import contains, crosses
from parser_core.trees.tree import Span, Tree

_ROW, _LABEL_HEIGHT = 19.0, 12.0
_MOST_ROWS = 4
_GAP = 8.0
_WORD_WIDTHS = (150, 110, 80, 60, 44, 30, 16)


@dataclass
class Twig:
    """A bracket, or without a label a run of words. One without children shows its words."""

    span: Span
    label: str = ""
    state: Literal["kept", "new", "gone"] = "kept"
    children: list[Twig] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return bool(self.label) + max((child.rows for child in self.children), default=0)

    def walk(self) -> Iterator[Twig]:
        yield self
        for child in self.children:
            yield from child.walk()


class Sketch:
    def __init__(self, before: Tree, after: Tree, words: Sequence[str]) -> None:
        """`words` are the trees' own, as they should be shown."""
        old, new = before.chains(), after.chains()
        self._words, self._changed = words, set(changed_spans(old, new))
        gone = {
            span: old[span] for span in old.keys() - new.keys() if not any(crosses(span, it) for it in new)
        }
        self._chains, self._gone = new | gone, set(gone)
        whole = (0, len(words))
        starts, ends = zip(*(self._changed or [whole]), strict=True)
        around = (span for span in old.keys() & new.keys() if contains(span, (min(starts), max(ends))))
        self.root = self._twig(min(around, key=lambda span: span[1] - span[0], default=whole), _MOST_ROWS)
        self.height = self.root.rows * _ROW + _LABEL_HEIGHT

    def _twig(self, span: Span, rows: int) -> Twig:
        twig = Twig(span, " ".join(self._chains.get(span, ())))
        is_opened = any(contains(span, other) or crosses(span, other) for other in self._changed - {span})
        if span in self._gone:
            twig.state = "gone"
        elif span in self._changed or (rows == 1 and any(contains(span, it) for it in self._changed)):
            twig.state = "new"
        at = span[0]
        while rows > 1 and (is_opened or (span in self._changed and span[1] - span[0] > 1)) and at < span[1]:
            ends = [
                end for start, end in self._chains if start == at and end <= span[1] and (at, end) != span
            ]
            if ends:
                twig.children.append(self._twig((at, max(ends)), rows - 1))
            elif twig.children and not twig.children[-1].label:
                twig.children[-1].span = (twig.children[-1].span[0], at + 1)
            else:
                twig.children.append(Twig((at, at + 1)))
            at = twig.children[-1].span[1]
        return twig

    def _text(self, twig: Twig, room: float) -> str:
        words = self._words[slice(*twig.span)]
        whole = " ".join(words)
        shorter = (f"{words[0]} … {words[-1]}", f"{words[0]} …") if len(words) > 1 else ()
        return next((text for text in (whole, *shorter) if measure(text, "small") <= room), whole)

    def _width(self, twig: Twig, room: float) -> float:
        below = sum(self._width(child, room) for child in twig.children)
        below = below or min(measure(self._text(twig, room), "small"), room) + _GAP
        return max(below, measure(twig.label, "small") + _GAP + 4)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        room = next(
            (it for it in _WORD_WIDTHS if self._width(self.root, it) <= area.width()), _WORD_WIDTHS[-1]
        )
        width = self._width(self.root, room)
        scale = min(area.width() / width, 1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.center().x(), area.top())
        painter.scale(-scale if is_right_to_left(self._words) else scale, scale)
        self._paint(painter, self.root, QPointF(-width / 2, 0), room, theme)
        painter.restore()

    def _paint(self, painter: QPainter, twig: Twig, corner: QPointF, room: float, theme: Theme) -> QPointF:
        """Returns the point that its parent's branch leads to."""
        width, floor = self._width(twig, room), self.root.rows * _ROW
        middle, top = corner.x() + width / 2, corner.y()
        left = corner.x() + (width - sum(self._width(child, room) for child in twig.children)) / 2
        tips = []
        for child in twig.children:
            tips.append(
                self._paint(painter, child, QPointF(left, top + _ROW * bool(twig.label)), room, theme)
            )
            left += self._width(child, room)
        if not twig.children:
            words = QRectF(middle - width / 2 + 2, floor, width - 4, _LABEL_HEIGHT)
            draw_text(painter, words, self._text(twig, room), "small", theme.muted)
            painter.setPen(pen(theme.line))
            painter.drawLine(QLineF(middle, top + _LABEL_HEIGHT * bool(twig.label), middle, floor))
        if twig.label:
            painter.setPen(pen(theme.line, 1, twig.state == "gone"))
            foot = QPointF(middle, top + _LABEL_HEIGHT)
            painter.drawLines([QLineF(foot, tip) for tip in tips])
            half = measure(twig.label, "small") / 2 + 4
            label = QRectF(middle - half, top, 2 * half, _LABEL_HEIGHT)
            if twig.state == "new":
                draw_rounded(painter, label, theme.changed, pen(theme.muted))
            draw_text(
                painter, label, twig.label, "small", theme.doubt if twig.state == "gone" else theme.text
            )
            if twig.state == "gone":
                painter.drawLine(QLineF(label.left(), label.center().y(), label.right(), label.center().y()))
        return QPointF(middle, top)
