"""A strip under a diagram that is wider than the canvas: the whole tree in small, with the part in view framed."""

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.canvas.ink import draw_rounded, pen
from app.canvas.layout import SceneLayout
from app.canvas.look import DOUBTFUL_BELOW, Look
from app.canvas.scene import Rect
from app.widgets.theme import Theme

OVERVIEW_HEIGHT = 36


def paint_overview(
    painter: QPainter, area: QRectF, layout: SceneLayout, look: Look, theme: Theme, visible: Rect
) -> None:
    across, down = area.width() / layout.width, (area.height() - 4) / max(layout.bottom, 1)

    def small(x: float, y: float) -> QPointF:
        return area.topLeft() + QPointF(x * across, 2 + y * down)

    left, right = max(visible.left, 0) * across, min(visible.right, layout.width) * across
    frame = QRectF(area.left() + left, area.top(), right - left, area.height())
    painter.fillRect(area, QColor(theme.band))
    painter.fillRect(frame, QColor(theme.wash))
    painter.setPen(pen(theme.line))
    painter.drawLines([QLineF(small(*line[:2]), small(*line[2:])) for line in layout.lines])
    for box in layout.brackets:
        colour, thickness = theme.line, 1.0
        if box.span in look.pinned:
            colour, thickness = theme.accent, 2.0
        elif box.span in look.changed or look.confidence.get(box.span, 1) < DOUBTFUL_BELOW:
            colour, thickness = theme.doubt, 2.0
        bar = QRectF(small(box.left, box.top), small(box.right, box.top) + QPointF(0, thickness))
        painter.fillRect(bar, QColor(colour))
    draw_rounded(painter, frame, None, pen(theme.accent), 3)
