"""The list of a results panel: a table where there is room, and a few lines for each result where there is not."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.widgets.rows import Index, is_cut, paint_current, paint_text
from app.widgets.tables import WORDS, Column, RowsModel, RowsView, paint_in_context
from app.widgets.theme import current_theme

_NARROWEST_TABLE = 640
_PADDING, _LEFT, _RIGHT = 5, 10, 8
_MOST_LINES = 8
_WRAPPED = Qt.TextFlag.TextWordWrap


def _is_prose(column: Column) -> bool:
    return column is not WORDS and not 0 < column.width <= 200


class ResultsView(RowsView):
    """Its first column names the file. The current card grows until all its text is seen."""

    def __init__(self, model: RowsModel, name: str) -> None:
        super().__init__(model, name, framed=False)
        self._words = model.columns.index(WORDS)
        self._shows_files = self._is_table = True
        self._delegates = {True: self.itemDelegateForColumn(self._words), False: _CardDelegate(self)}
        self._table_row = self.verticalHeader().defaultSectionSize()

    def show_files(self, shown: bool) -> None:
        self._shows_files = shown
        self._arrange()

    def shown_columns(self) -> list[Column]:
        return list(self.rows_model.columns[not self._shows_files :])

    def make_current(self, position: int) -> None:
        self.setCurrentIndex(self.rows_model.index(position, self._words))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_table != (self.width() >= _NARROWEST_TABLE):
            self._is_table = not self._is_table
            self._arrange()
        self._open_current()
        super().resizeEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        if previous.isValid():
            self.setRowHeight(previous.row(), self.verticalHeader().defaultSectionSize())
        self._open_current()
        super().currentChanged(current, previous)

    def _open_current(self) -> None:
        if (row := self.current_row()) is not None:
            metrics, height = self.fontMetrics(), self.verticalHeader().defaultSectionSize()
            room = QRect(0, 0, self.viewport().width() - _LEFT - _RIGHT, 0)
            for column in () if self._is_table else filter(_is_prose, self.rows_model.columns):
                needed = metrics.boundingRect(room, _WRAPPED, str(column.text(row))).height()
                height += max(min(needed, _MOST_LINES * metrics.lineSpacing()) - metrics.lineSpacing(), 0)
            self.setRowHeight(self.currentIndex().row(), height)

    def _arrange(self) -> None:
        shown = self.shown_columns() if self._is_table else [WORDS]
        for number, column in enumerate(self.rows_model.columns):
            self.setColumnHidden(number, column not in shown)
        lines = 2 + sum(map(_is_prose, self.rows_model.columns))
        card = lines * self.fontMetrics().lineSpacing() + 2 * _PADDING
        self.verticalHeader().setDefaultSectionSize(self._table_row if self._is_table else card)
        self.horizontalHeader().setVisible(self._is_table)
        self.setItemDelegateForColumn(self._words, self._delegates[self._is_table])


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: ResultsView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if is_cut(option):
            return
        theme, row = current_theme(), self._view.rows_model.rows[index.row()]
        columns = [column for column in self._view.shown_columns() if column is not WORDS]
        if option.state & QStyle.StateFlag.State_Selected:
            paint_current(painter, option.rect)
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme.border)
        painter.setFont(option.font)
        line = QRect(option.rect.adjusted(_LEFT, _PADDING, -_RIGHT, 0))
        line.setHeight(option.fontMetrics.lineSpacing())
        facts = [(column.title, column.text(row)) for column in columns if not _is_prose(column)]
        # A number means nothing without its column's title.
        named = (f"{title} {text}" if str(text).isdecimal() else str(text) for title, text in facts if text)
        paint_text(painter, line, "  ·  ".join(named), theme.muted)
        line.translate(0, line.height())
        prose = " ".join(str(column.text(row)) for column in filter(_is_prose, columns))
        paint_in_context(painter, line, row, aligned=not prose)
        line.translate(0, line.height())
        if index.row() == self._view.currentIndex().row():
            line.setBottom(option.rect.bottom())
            painter.setPen(QColor(theme.doubt))
            painter.drawText(line, _WRAPPED, prose)
        else:
            paint_text(painter, line, prose, theme.doubt)
