"""A read-only, zoomable picture of one tree, in any view. One that is read from the right is mirrored."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from app.canvas.gutter import GUTTER, level_rows, paint_gutter
from app.canvas.ink import font, measure, qt_rect
from app.canvas.layout import Band, Room, SceneLayout
from app.canvas.look import Look, Mark
from app.canvas.overview import OVERVIEW_HEIGHT, paint_overview
from app.canvas.scene import Box, Options, Rect
from app.canvas.tree_painter import TreePainter
from app.canvas.views import VIEWS, lay_out
from app.widgets.theme import current_theme
from parser_core.trees.tree import Address, Tree

_MARGIN, _TOP_MARGIN = 12, 5
_ZOOM_RANGE = (0.03, 4.0)
_ROOM_TO_GROW = 1.1  # A small tree is not enlarged so far that the first edit shrinks it again.
_ON, _OFF = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff


class TreeCanvas(QAbstractScrollArea):
    zoom_changed = Signal(float)
    shrinking = 1.0  # how much smaller than its view's reading size a tree may be made, to fit

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tree_layout: SceneLayout | None = None
        self.options = Options()
        self.look = Look()
        self.zoom = 1.0
        self.placeholder = ""
        self._fit = "readable"  # or "whole", or "" after the user has chosen a zoom
        self._indent = self._above = 0.0  # of a tree that is smaller than the viewport
        self._in_overview = False
        self._fitted_size = (0, 0)
        self._overlays: dict[str, Sequence[Mark]] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        # Scroll bars that came and went would move the words.
        self.setHorizontalScrollBarPolicy(_OFF)
        self.setVerticalScrollBarPolicy(_ON)
        self.horizontalScrollBar().setSingleStep(30)
        self.verticalScrollBar().setSingleStep(30)
        self.setAccessibleName("Tree")

    def show_tree(self, tree: Tree | None, keep_place: bool = False, options: Options | None = None) -> None:
        """With `keep_place`, the zoom, the scroll position and the words stay as they are, if all fits."""
        earlier, previous, self.options = self.options, self.tree_layout, options or self.options
        self.setHorizontalScrollBarPolicy(_OFF if VIEWS[self.options.view].layout.wraps else _ON)
        if tree and previous and keep_place and replace(earlier, folded=self.options.folded) == self.options:
            fitted, room = not self._overflows(), self._room(self.zoom)
            self.tree_layout = lay_out(tree, self.options, measure, room, previous, self.marks())
            self._update_ranges()
            is_crowded = (fitted and self._overflows()) or self.tree_layout.line_count > previous.line_count
            if is_crowded and (self.fits_whole or (self._fit and self.zoom > 1)):
                self._refit(tree)
        else:
            self._refit(tree)
            self.horizontalScrollBar().setValue(0)
            self.verticalScrollBar().setValue(0)

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.viewport().update()

    def set_overlay(self, name: str, marks: Sequence[Mark], at_once: bool = True) -> None:
        """Show marks on the words until `name` is set again. Without `at_once` they wait for the next tree."""
        if tuple(marks) != self._overlays.get(name, ()):
            self._overlays[name] = tuple(marks)
            if at_once:
                self.show_tree(self._tree, keep_place=True)

    def marks(self) -> list[Mark]:
        return [mark for marks in self._overlays.values() for mark in marks]

    def set_zoom(self, zoom: float, around: QPointF | None = None) -> None:
        """`around` is the point in the viewport that stays still."""
        around = QRectF(self.viewport().rect()).center() if around is None else around
        still = QPointF(*self.to_layout(around))
        self._fit = ""
        self.zoom = min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._refit(self._tree)
        drift = self._transform().map(still) - around
        self.scroll_by(drift.x(), drift.y())

    @property
    def fits_whole(self) -> bool:
        return self._fit == "whole"

    def fit(self, whole: bool) -> None:
        """Fit this tree and the next ones: whole, or only as far as the words stay easy to read."""
        self._fit = "whole" if whole else "readable"
        self._refit(self._tree)

    def box_at(self, point: QPointF) -> Box | None:
        return self.tree_layout.box_at(*self.to_layout(point)) if self.tree_layout else None

    def is_in_gutter(self, point: QPointF) -> bool:
        return self._mirror().map(point).x() < GUTTER

    def level_at(self, point: QPointF) -> int | None:
        """The level whose number is beside the point."""
        return next((level for level, top, bottom in self._level_rows() if top <= point.y() < bottom), None)

    def to_layout(self, point: QPointF) -> tuple[float, float]:
        at = self._transform().inverted()[0].map(point)
        return at.x(), at.y()

    def from_layout(self, rect: Rect) -> QRectF:
        return self._transform().mapRect(qt_rect(rect))

    def box_of(self, address: Address) -> Box | None:
        """A node's own box, or that of the folded bracket that hides it."""
        return self.tree_layout.visible_box(address) if self.tree_layout else None

    def rect_of(self, box: Box) -> QRectF:
        """Where a box is in the viewport."""
        return self.from_layout(box.rect)

    def reveal(self, box: Box) -> None:
        """Scroll as little as will bring the box into view, with its first word if both fit."""
        rect, floor = self._mirror().mapRect(self.rect_of(box)), self._floor()
        if self.tree_layout and (words := self.tree_layout.cover(box.start, min(box.end, box.start + 1))):
            rect.setBottom(
                max(rect.bottom(), min(self.from_layout(words[0]).bottom(), rect.top() + floor - 16))
            )
        across = _shortfall(rect.left(), rect.right(), GUTTER, self.viewport().width())
        self.scroll_by(
            -across if self.is_mirrored else across, _shortfall(rect.top(), rect.bottom(), 0, floor)
        )

    def scroll_by(self, right: float, down: float) -> None:
        across = -right if self.is_mirrored else right
        for bar, distance in ((self.horizontalScrollBar(), across), (self.verticalScrollBar(), down)):
            bar.setValue(bar.value() + round(distance))

    @property
    def has_row_of_words(self) -> bool:
        return VIEWS[self.options.view].layout.words_in_a_row

    @property
    def is_mirrored(self) -> bool:
        return bool(self.tree_layout and self.tree_layout.is_right_to_left)

    @property
    def _tree(self) -> Tree | None:
        return self.tree_layout.tree if self.tree_layout else None

    def _room(self, zoom: float = 1.0) -> Room:
        width, height = self.maximumViewportSize().width(), self.maximumViewportSize().height()
        return Room(max(width - GUTTER - 2 * _MARGIN, 50) / zoom, max(height - 2 * _TOP_MARGIN, 50) / zoom)

    def _floor(self) -> float:
        """How far down the viewport the tree is seen."""
        overview = self._overview()
        return overview.top() if overview else self.viewport().height()

    def _overflows(self) -> bool:
        return bool(self.horizontalScrollBar().maximum() or self.verticalScrollBar().maximum())

    def _mirror(self) -> QTransform:
        """All is worked out from left to right, and then turned over for a sentence that is read the other way."""
        return QTransform(-1, 0, 0, 1, self.viewport().width(), 0) if self.is_mirrored else QTransform()

    def _transform(self) -> QTransform:
        """From the layout to the viewport."""
        x = round(GUTTER + _MARGIN + self._indent) - self.horizontalScrollBar().value()
        y = round(_TOP_MARGIN + self._above) - self.verticalScrollBar().value()
        return QTransform(self.zoom, 0, 0, self.zoom, x, y) * self._mirror()

    def _level_rows(self) -> list[Band]:
        layout = self.tree_layout
        if layout is None or not (layout.bands or self.look.level):
            return []
        return level_rows(layout, self._transform().dy(), self.zoom, self.viewport().height() - 8)

    def _refit(self, tree: Tree | None) -> None:
        self.tree_layout = layout = self._fitted(tree) if tree else None
        if layout:
            room = self._room()
            is_centred = layout.line_count == 1
            self._indent = max(room.width - layout.width * self.zoom, 0) / 2 * is_centred
            self._above = 0 if layout.wraps else max(room.height - layout.bottom * self.zoom, 0) / 3
        direction = Qt.LayoutDirection.RightToLeft if self.is_mirrored else Qt.LayoutDirection.LeftToRight
        self.horizontalScrollBar().setLayoutDirection(direction)
        self._update_ranges()
        self.zoom_changed.emit(self.zoom)

    def _fitted(self, tree: Tree) -> SceneLayout:
        """Also sets the zoom, unless the user has."""

        def at(zoom: float) -> SceneLayout:
            return lay_out(tree, self.options, measure, self._room(zoom), marks=self.marks())

        def scale_to_fit(layout: SceneLayout) -> float:
            room = self._room()
            return min(room.width / max(layout.width, 1), room.height / max(layout.bottom - layout.top, 1))

        if not self._fit:
            return at(self.zoom)
        layout = at(1)
        least, most = layout.zoom_range
        least, scale = 0.001 if self.fits_whole else least * self.shrinking, scale_to_fit(layout)
        if scale >= 1:
            self.zoom = min(max(scale / _ROOM_TO_GROW, 1), most)
        else:  # Smaller type also makes for fewer lines.
            self.zoom = max(scale**0.5 if layout.wraps else scale, least)
        while layout.wraps and self.zoom != 1:
            layout = at(self.zoom)
            if scale_to_fit(layout) >= self.zoom or self.zoom == least:
                break
            self.zoom = max(self.zoom * 0.93, least)
            layout = at(1) if self.zoom == 1 else layout
        return layout

    def _update_ranges(self) -> None:
        layout, room = self.tree_layout, self._room()
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        width, height = (layout.width * self.zoom, layout.bottom * self.zoom) if layout else (0, 0)
        self._indent = min(self._indent, max(room.width - width, 0))
        across.setRange(0, 0 if layout and layout.wraps else max(round(width - room.width), 0))
        down.setRange(0, max(round(self._above + height + _TOP_MARGIN + 2 - self._floor()), 0))
        across.setPageStep(self.viewport().width())
        down.setPageStep(self.viewport().height())
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A notice that appears also resizes the viewport, and moves the words only if it must.
        size = (self.width(), self.window().height())
        if size != self._fitted_size:
            self._fitted_size = size
            self._refit(self._tree)
        elif self.tree_layout and self.tree_layout.room != self._room(self.zoom):
            self.show_tree(self._tree, keep_place=True)
        self._update_ranges()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self._scroll_from_overview(event):
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.set_zoom(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, down = event.angleDelta(), self.verticalScrollBar()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.001 ** turn.y(), event.position())
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not down.maximum():
            self.scroll_by(-(turn.x() or turn.y()), 0)
        else:
            super().wheelEvent(event)

    def _overview(self) -> QRectF | None:
        """Before mirroring."""
        viewport = self.viewport()
        top = viewport.height() - OVERVIEW_HEIGHT - 2
        if top <= 8 * OVERVIEW_HEIGHT or not self.horizontalScrollBar().maximum():
            return None
        return QRectF(GUTTER + _MARGIN, top, viewport.width() - GUTTER - 2 * _MARGIN, OVERVIEW_HEIGHT)

    def _scroll_from_overview(self, event: QMouseEvent) -> bool:
        """Whether this press or drag belongs to the overview."""
        overview, layout, point = self._overview(), self.tree_layout, self._mirror().map(event.position())
        if event.type() == QEvent.Type.MouseButtonPress:
            self._in_overview = bool(overview and overview.contains(point))
        if not (overview and layout and self._in_overview and event.buttons()):
            return False
        x = (point.x() - overview.left()) / overview.width() * layout.width * self.zoom
        self.horizontalScrollBar().setValue(round(x - overview.width() / 2))
        y = (point.y() - overview.top()) / overview.height() * layout.bottom * self.zoom
        self.verticalScrollBar().setValue(round(y - overview.top() / 2))
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area, layout = current_theme(), QRectF(self.viewport().rect()), self.tree_layout
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(theme.canvas))
            if layout is None:
                painter.setPen(QColor(theme.muted))
                painter.setFont(font("word"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(60, 20, -60, -20), flags, self.placeholder)
                return
            seen = QRectF(GUTTER, 0, area.width() - GUTTER, self._floor())
            shown = self._transform().inverted()[0].mapRect(self._mirror().mapRect(seen))
            visible = Rect(shown.left(), shown.top(), shown.right(), shown.bottom())
            painter.setTransform(self._mirror())
            paint_gutter(painter, self._level_rows(), layout, self.look.level, theme, area.width())
            if overview := self._overview():
                paint_overview(painter, overview, layout, self.look, theme, visible)
            painter.setClipRect(seen)
            painter.setTransform(self._transform())
            TreePainter(painter, layout, self.look, theme, visible).paint()
            painter.resetTransform()
            painter.setClipping(False)
            self.paint_gesture(painter)

    def paint_gesture(self, painter: QPainter) -> None:
        """Lets an editor draw a drag in progress over the tree, in the viewport's coordinates."""


def _shortfall(start: float, end: float, low: float, high: float) -> float:
    """How far to scroll so that a stretch is seen between two limits, with some of what lies beyond it."""
    slack = min(60, (high - low - end + start) / 2)
    if slack < 0:
        return start - low - _MARGIN if end < low + 120 or start > high - 120 else 0
    return start - low - slack if start < low else end - high + slack if end > high else 0
