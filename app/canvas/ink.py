"""The canvas's fonts and pens, and the strokes that all its drawing is made of."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPen,
    QStaticText,
    QTextOption,
)

from app.canvas.scene import Rect

_SIZES = {"word": 14, "empty": 13, "label": 12, "tag": 12, "lemma": 12, "small": 10}  # 12 pixels are 9 points


@cache
def font(role: str) -> QFont:
    result = QFont(QGuiApplication.font())
    result.setPixelSize(_SIZES[role])
    result.setWeight(QFont.Weight.DemiBold if role == "label" else QFont.Weight.Normal)
    result.setItalic(role in ("empty", "lemma"))
    # Hinted widths do not scale with the zoom.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@cache
def _metrics(role: str) -> QFontMetricsF:
    return QFontMetricsF(font(role))


@lru_cache(maxsize=20000)
def measure(text: str, role: str) -> float:
    return _metrics(role).horizontalAdvance(text)


@lru_cache(maxsize=4000)
def _shaped(text: str, role: str, right_to_left: bool) -> QStaticText:
    """Keeps the glyphs, whose shaping would otherwise be a large part of each repaint."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    option = QTextOption()
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight
    )
    shaped.setTextOption(option)
    return shaped


@cache
def pen(colour: str, width: float = 1.0, dashed: bool = False) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)


def draw_rounded(
    painter: QPainter, rect: QRectF, fill: str | QColor | None, outline: QPen | None = None, radius: float = 4
) -> None:
    if fill or outline:
        painter.setPen(outline or QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect, radius, radius)


def is_mirrored(painter: QPainter) -> bool:
    return painter.transform().m11() < 0


def draw_text(painter: QPainter, rect: QRectF, text: str, role: str, colour: str) -> None:
    """Centred, and readable in a mirrored drawing too. Text that is too wide is cut short."""
    metrics, middle = _metrics(role), rect.center()
    if measure(text, role) > rect.width():
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    left, top = -measure(text, role) / 2, middle.y() + metrics.capHeight() / 2 - metrics.ascent()
    painter.setFont(font(role))
    painter.setPen(pen(colour))
    if not is_mirrored(painter):
        painter.drawStaticText(QPointF(middle.x() + left, top), _shaped(text, role, False))
        return
    painter.scale(-1, 1)
    painter.drawStaticText(QPointF(left - middle.x(), top), _shaped(text, role, role == "word"))
    painter.scale(-1, 1)
