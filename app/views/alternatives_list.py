"""A bracket's alternatives, each as a small tree under its name."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from app.canvas.sketch import Sketch
from app.widgets.prompt import ChoiceDelegate, ChoiceList
from app.widgets.rows import Index, is_cut, paint_current
from app.widgets.theme import current_theme

_UNDER_SKETCH = 6


class AlternativesList(ChoiceList):
    def __init__(self) -> None:
        super().__init__()
        self.sketches: Sequence[Sketch] = ()  # set before the choices
        self.setUniformItemSizes(False)
        self.setItemDelegate(_SketchDelegate(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)


class _SketchDelegate(ChoiceDelegate):
    def __init__(self, view: AlternativesList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        sketches = self._view.sketches[index.row() :][:1]
        return QSize(0, self._view.row_height() + sum(round(it.height) + _UNDER_SKETCH for it in sketches))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, name = current_theme(), QRect(option.rect)
        name.setHeight(self._view.row_height())
        if name.bottom() > self._view.viewport().height():
            return
        if option.state & QStyle.StateFlag.State_Selected:
            paint_current(painter, option.rect)
        self.paint_line(painter, option, name, index)
        if is_cut(option):
            return
        area = QRectF(option.rect.adjusted(8, name.height(), -8, 0))
        self._view.sketches[index.row()].paint(painter, area, theme)
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), QColor(theme.border))
