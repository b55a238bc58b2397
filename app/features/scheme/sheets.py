"""The small tables in which a scheme is typed."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem


class Sheet(QTableWidget):
    """Its last row is always blank, for the next entry, and Delete clears a row.

    With a `remark`, the last column is not typed: it says something of its row, in words or as a colour.
    """

    def __init__(
        self, name: str, headings: Sequence[str], remark: Callable[[list[str]], str | QColor] | None = None
    ) -> None:
        super().__init__(0, len(headings))
        self._remark, self._typed = remark, len(headings) - bool(remark)
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(list(headings))
        self.setEditTriggers(self.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableView::item { padding: 0 7px; }")
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 9)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(150)
        header.setSectionResizeMode(self._typed - 1, QHeaderView.ResizeMode.Stretch)
        if remark:
            header.resizeSection(self._typed, 230)
        self.itemChanged.connect(self._tidy)

    def rows(self) -> list[list[str]]:
        return [row for row in map(self._row, range(self.rowCount())) if any(row)]

    def set_rows(self, rows: Iterable[Sequence[str]]) -> None:
        with QSignalBlocker(self):
            self.setRowCount(0)
            for number, row in enumerate(rows):
                self.insertRow(number)
                for column, text in enumerate(row):
                    self.setItem(number, column, QTableWidgetItem(text))
        self._tidy()

    def _row(self, number: int) -> list[str]:
        items = (self.item(number, column) for column in range(self._typed))
        return [item.text().strip() if item else "" for item in items]

    def _tidy(self) -> None:
        if not self.rowCount() or any(self._row(self.rowCount() - 1)):
            self.insertRow(self.rowCount())
        if self._remark is None:
            return
        with QSignalBlocker(self):
            for number in range(self.rowCount()):
                remark = self._remark(row) if any(row := self._row(number)) else ""
                item = QTableWidgetItem(remark if isinstance(remark, str) else "")
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                if isinstance(remark, QColor):
                    item.setData(Qt.ItemDataRole.DecorationRole, remark)
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.setItem(number, self._typed, item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self.currentRow() >= 0:
            self.removeRow(self.currentRow())
            self._tidy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # It ends the typing of a cell, and must not close the dialog too.
        else:
            super().keyPressEvent(event)
