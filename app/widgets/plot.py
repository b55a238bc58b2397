"""A small live line chart."""

import math
from collections import defaultdict
from statistics import fmean

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.widgets.theme import current_theme

_BINS = 120
_Align = Qt.AlignmentFlag


def axis_ticks(low: float, high: float) -> list[float]:
    """A few round numbers, from at most `low` to at least `high`."""
    reach = max(high - low, 1.0)
    unit = 10 ** math.floor(math.log10(reach / 4))
    step = next(unit * factor for factor in (1, 2, 5, 10) if reach / (unit * factor) <= 4)
    first = math.floor(low / step)
    return [round(step * number, 6) for number in range(first, max(math.ceil(high / step), first + 1) + 1)]


class Plot(QWidget):
    """Values against a share of the whole. Values that fall close together are averaged into one point."""

    def __init__(self, title: str, hint: str, dotted: bool = False) -> None:
        super().__init__()
        self._title, self._hint, self._dotted = title, hint, dotted
        self._bins: dict[int, list[float]] = defaultdict(list)
        self.reference: tuple[str, float] | None = None  # a named level, drawn dashed
        self.reach = 0  # the count that the whole stands for; with 0, the axis shows percentages
        self.setAccessibleName(f"Plot of {title}")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def points(self) -> list[tuple[float, float]]:
        return [(at / _BINS, fmean(values)) for at, values in sorted(self._bins.items())]

    def add(self, fraction: float, value: float) -> None:
        if math.isfinite(value):
            self._bins[round(fraction * _BINS)].append(value)
            self.update()

    def clear(self) -> None:
        self._bins.clear()
        self.reference = None
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 190)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, points = current_theme(), self.fontMetrics().height(), self.points
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.canvas))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            heading = QRectF(14, 10, self.width() - 28, line)
            painter.setPen(QColor(theme.muted))
            painter.drawText(heading.translated(0, line), _Align.AlignLeft, self._hint)
            area = QRectF(self.rect()).adjusted(2.8 * line, 3.6 * line, -22, -2 * line)
            if points or self.reference:
                self._draw_chart(painter, area, points)
            else:
                painter.drawText(self.rect(), _Align.AlignCenter, "No figures yet")
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            painter.setPen(QColor(theme.text))
            painter.drawText(heading, _Align.AlignLeft, self._title)
            if points:
                painter.setPen(QColor(theme.accent))
                painter.drawText(heading, _Align.AlignRight, f"{points[-1][1]:.{1 if self.reach else 2}f}")

    def _draw_chart(self, painter: QPainter, area: QRectF, points: list[tuple[float, float]]) -> None:
        theme, line = current_theme(), self.fontMetrics().height()
        values = [value for _, value in points]
        if self.reference or self.reach:
            values.append(self.reference[1] if self.reference else 0)
        ticks = axis_ticks(min(values), max(values))

        def place(fraction: float, value: float) -> QPointF:
            height = (value - ticks[0]) / (ticks[-1] - ticks[0])
            return QPointF(area.left() + fraction * area.width(), area.bottom() - height * area.height())

        for tick in ticks:
            painter.setPen(QColor(theme.bar))
            painter.drawLine(place(0, tick), place(1, tick))
            painter.setPen(QColor(theme.muted))
            box = QRectF(0, place(0, tick).y() - line / 2, area.left() - 8, line)
            painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, f"{tick:g}")
        counts = {
            tick / self.reach: f"{tick:,.0f}"
            for tick in axis_ticks(0, self.reach)
            if self.reach >= tick >= 1 and tick % 1 == 0
        }
        for fraction, text in (counts or {0: "0%", 0.5: "50%", 1: "100%"}).items():
            box = QRectF(place(fraction, 0).x() - 30, area.bottom() + 6, 60, line)
            painter.drawText(box, _Align.AlignCenter, text)
        if self.reference:
            name, level = self.reference
            painter.setPen(QPen(QColor(theme.doubt), 1, Qt.PenStyle.DashLine))
            painter.drawLine(place(0, level), place(1, level))
            box = QRectF(area.left(), place(0, level).y() - line - 1, area.width(), line)
            painter.drawText(box, _Align.AlignRight, name)
        curve = [place(*point) for point in points]
        painter.setPen(QPen(QColor(theme.accent), 2, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(curve))
        for point in curve if self._dotted else curve[-1:]:
            painter.drawEllipse(point, 3, 3)
