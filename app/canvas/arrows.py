"""Draws an index as an arrow from a trace to its antecedent, with its number on the way."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.canvas.ink import draw_rounded, draw_text, measure, pen
from app.canvas.scene import Arc
from app.widgets.theme import Theme

_CORNER = 7.0
_HEAD = 7.0


def paint_arc(painter: QPainter, arc: Arc, theme: Theme, is_selected: bool) -> None:
    start, *corners, tip = (QPointF(*point) for point in arc.points)
    last = QLineF(tip, [start, *corners][-1])
    neck = last.pointAt(_HEAD * arc.has_head / max(last.length(), _HEAD))
    path, points = QPainterPath(start), [start, *corners, neck]
    for before, corner, after in zip(points, corners, points[2:], strict=False):
        path.lineTo(_towards(corner, before))
        path.quadTo(corner, _towards(corner, after))
    path.lineTo(neck)
    painter.strokePath(path, pen(theme.index, 2.4 if is_selected else 1.2, arc.is_gap))
    wing = QPointF(neck.y() - tip.y(), tip.x() - neck.x()) * (0.7 if is_selected else 0.55)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.index))
    painter.drawPolygon([tip, neck + wing, neck - wing])


def paint_badge(painter: QPainter, arc: Arc, theme: Theme, is_selected: bool) -> None:
    text = f"={arc.index}" if arc.is_gap else arc.index
    badge = QRectF(0, 0, measure(text, "small") + 9, 12)
    badge.moveCenter(QPointF(*arc.badge))
    ground, ink = (theme.index, theme.canvas) if is_selected else (theme.canvas, theme.index)
    draw_rounded(painter, badge, ground, pen(theme.index), 6)
    draw_text(painter, badge, text, "small", ink)


def _towards(point: QPointF, other: QPointF) -> QPointF:
    """At most half way."""
    line = QLineF(point, other)
    return line.pointAt(min(_CORNER / max(line.length(), 1), 0.5))
