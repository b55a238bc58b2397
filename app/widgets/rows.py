"""Painting the rows of lists and tables."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from app.widgets.direction import is_right_to_left
from app.widgets.theme import current_theme

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


def is_cut(option: QStyleOptionViewItem) -> bool:
    """Whether a row reaches past the foot of its list. It is then left out, rather than shown cut in half."""
    view = option.widget
    return (
        isinstance(view, QAbstractItemView)
        and option.rect.top() > 0
        and option.rect.bottom() > view.viewport().height()
    )


class WholeRowsDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not is_cut(option):
            super().paint(painter, option, index)


def paint_current(painter: QPainter, rect: QRect) -> None:
    painter.fillRect(rect, QColor(current_theme().wash))
    painter.fillRect(QRect(rect.topLeft(), QSize(3, rect.height())), QColor(current_theme().accent))


def direction_of(text: str) -> Qt.LayoutDirection:
    is_turned = not text.isascii() and is_right_to_left(text.split())
    return Qt.LayoutDirection.RightToLeft if is_turned else Qt.LayoutDirection.LeftToRight


def paint_text(
    painter: QPainter, rect: QRect, text: str, colour: str, right: bool = False, strong: bool = False
) -> int:
    """Text that is too long loses the end away from its side. Returns the width that it took."""
    painter.save()
    painter.setLayoutDirection(direction_of(text))
    if strong:
        font = painter.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
    painter.setPen(QColor(colour))
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(
        text, Qt.TextElideMode.ElideLeft if right else Qt.TextElideMode.ElideRight, rect.width()
    )
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    side |= Qt.AlignmentFlag.AlignAbsolute
    painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    painter.restore()
    return metrics.horizontalAdvance(shown)


def keep_in_view(view: QAbstractItemView, index: Index, event: QResizeEvent) -> None:
    """A panel that opens under a list must not cover the row at hand. `event` is that of the list's panel."""
    lost, row = event.oldSize().height() - event.size().height(), view.visualRect(index)
    if index.isValid() and 0 <= row.top() < view.viewport().height() + lost:
        view.scrollTo(index)
