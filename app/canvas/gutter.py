"""The level numbers at the side of the canvas."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from app.canvas.ink import draw_rounded, draw_text, pen
from app.canvas.layout import Band, SceneLayout
from app.widgets.theme import Theme

GUTTER = 34
_STEP = 17.0


def level_rows(layout: SceneLayout, origin: float, zoom: float, height: float) -> list[Band]:
    """In the viewport, where the layout's y = 0 is at `origin`. A view without rows of levels gets a ladder."""
    if layout.bands:
        return [
            Band(level, origin + top * zoom, origin + bottom * zoom) for level, top, bottom in layout.bands
        ]
    count = max((box.level for box in layout.brackets), default=0)
    step = min(_STEP, height / (count + 1))
    return [Band(level, height - level * step, height - (level - 1) * step) for level in range(1, count + 1)]


def paint_gutter(
    painter: QPainter, rows: list[Band], layout: SceneLayout, current: int, theme: Theme, width: float
) -> None:
    def write(text: str, top: float, height: float, role: str, colour: str) -> None:
        draw_text(painter, QRectF(0, top, GUTTER - 2, height), text, role, colour)

    if rows and not layout.bands:
        top = rows[-1].top - _STEP
        draw_rounded(
            painter, QRectF(-6, top, GUTTER + 3, rows[0].bottom - top + 2), theme.band, pen(theme.border)
        )
        write("Level", top, _STEP, "small", theme.muted)
    for level, top, bottom in rows:
        height, is_current = bottom - top, level == current
        if level % 2 and height >= 11 if layout.words_in_a_row else is_current and layout.bands:
            painter.fillRect(QRectF(0, top, width, height), QColor(theme.band))
        if is_current:
            painter.fillRect(QRectF(0, top, GUTTER - 4, height), QColor(theme.wash))
            painter.fillRect(QRectF(0, top, 3, height), QColor(theme.accent))
        if height >= 11:
            write(str(level), top, height, *(("label", theme.accent) if is_current else ("tag", theme.muted)))
