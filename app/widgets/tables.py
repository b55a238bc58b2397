"""Tables of plain text, and the column that shows a result's words among their neighbours."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QEvent, QObject, QRect, Qt
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
)

from app.widgets.parts import button
from app.widgets.rows import ROOT, Index, direction_of, is_cut, paint_text
from app.widgets.theme import current_theme
from parser_core.worker.results import Result


class Column(NamedTuple):
    """A width of 0 shares the room that is left."""

    title: str
    text: Callable[[Any], object]
    width: int = 0
    is_number: bool = False


WORDS = Column("Words", lambda row: row.in_context)


class RowsModel(QAbstractTableModel):
    """With `ticked`, the first column has a check box, which starts ticked."""

    def __init__(self, columns: Sequence[Column], parent: QObject, ticked: bool = False) -> None:
        super().__init__(parent)
        self.columns, self._ticked = columns, ticked
        self.rows: list[Any] = []
        self._unticked: set[int] = set()  # by the rows' identities

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return str(self.columns[index.column()].text(self.rows[index.row()]))
        if role == Qt.ItemDataRole.CheckStateRole and self._ticked and index.column() == 0:
            return (
                Qt.CheckState.Checked if self.is_ticked(self.rows[index.row()]) else Qt.CheckState.Unchecked
            )
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.tick(Qt.CheckState(value) == Qt.CheckState.Checked, [self.rows[index.row()]])
        return True

    def is_ticked(self, row: object) -> bool:
        return id(row) not in self._unticked

    def ticked_rows(self) -> list[Any]:
        return list(filter(self.is_ticked, self.rows))

    def tick(self, ticked: bool, rows: Sequence[object] | None = None) -> None:
        """By default, all."""
        chosen = set(map(id, self.rows if rows is None else rows))
        self._unticked = self._unticked - chosen if ticked else self._unticked | chosen
        self.refresh()

    def tick_buttons(self) -> list[QPushButton]:
        return [button("Tick all", partial(self.tick, True)), button("Tick none", partial(self.tick, False))]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsUserCheckable if self._ticked and index.column() == 0 else flags

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.columns[section].title
        return self._alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.columns[column].is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def add_rows(self, rows: Sequence[Any]) -> None:
        if rows:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def set_rows(self, rows: list[Any]) -> None:
        self.beginResetModel()
        self.rows, self._unticked = rows, set()
        self.endResetModel()

    def refresh(self) -> None:
        if self.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self.columns) - 1))

    def table(self) -> list[list[object]]:
        """The titles and the cells."""
        return [
            [column.title for column in self.columns],
            *([column.text(row) for column in self.columns] for row in self.rows),
        ]


def paint_in_context(painter: QPainter, area: QRect, row: Result, aligned: bool = True) -> None:
    """If `aligned`, the words of every row start at the same place, as in a concordance."""
    theme, indent = current_theme(), min(area.width() * 3 // 10, 230)
    left, right = row.before, row.after
    if direction_of(row.in_context) is Qt.LayoutDirection.RightToLeft:
        left, right = right, left
    if not aligned:
        indent = min(indent, painter.fontMetrics().horizontalAdvance(left) + 7) if left else 0
    paint_text(painter, area.adjusted(0, 0, indent - area.width() - 5, 0), left, theme.muted, right=True)
    indent += paint_text(painter, area.adjusted(indent, 0, 0, 0), row.words, theme.text, strong=True) + 5
    paint_text(painter, area.adjusted(indent, 0, 0, 0), right, theme.muted)


class _CellDelegate(QStyledItemDelegate):
    """A faint selection, so that the words column stays readable, and no focus frame round one cell."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.state & QStyle.StateFlag.State_Selected:
            option.backgroundBrush = QBrush(QColor(current_theme().wash))
        option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if is_cut(option):
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(current_theme().wash))
        model = index.model()
        if isinstance(model, RowsModel) and model.columns[index.column()] is WORDS:
            painter.setFont(option.font)
            paint_in_context(painter, option.rect.adjusted(6, 0, -6, 0), model.rows[index.row()])
        else:
            super().paint(painter, option, index)


class RowsView(QTableView):
    def __init__(self, model: RowsModel, name: str, framed: bool = True) -> None:
        super().__init__()
        self.rows_model = model
        self.setModel(model)
        self.setAccessibleName(name)
        self.setItemDelegate(_CellDelegate(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setStyleSheet("QTableView::item { padding: 0 7px; }")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        if not framed:
            self.setFrameShape(QFrame.Shape.NoFrame)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        for number, column in enumerate(model.columns):
            if column.width:
                header.resizeSection(number, column.width)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)

    def viewportEvent(self, event: QEvent) -> bool:
        """A cell that is cut off has its whole text as a tip."""
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        index = self.indexAt(event.pos())
        text = index.data() or ""
        is_long = self.fontMetrics().horizontalAdvance(text) + 20 > self.columnWidth(index.column())
        QToolTip.showText(
            event.globalPos(), f"<p>{html.escape(text[:2000])}</p>" if text and is_long else "", self
        )
        return True

    def current_row(self) -> Any:
        return self.rows_model.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def make_current(self, position: int) -> None:
        self.setCurrentIndex(self.rows_model.index(position, 0))
