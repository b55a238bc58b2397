"""A row of headline figures."""

from collections.abc import Sequence

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGridLayout, QWidget

from app.widgets.parts import Label


class Figures(QWidget):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.values = [Label("–") for _ in titles]
        grid = QGridLayout(self)
        grid.setContentsMargins(2, 4, 2, 6)
        grid.setVerticalSpacing(0)
        large = QFont(self.font())
        large.setPointSizeF(large.pointSizeF() * 2)
        large.setWeight(QFont.Weight.DemiBold)
        for column, (title, value) in enumerate(zip(titles, self.values, strict=True)):
            value.setFont(large)
            value.setAccessibleDescription(title)
            grid.addWidget(value, 0, column)
            grid.addWidget(Label(title, "muted"), 1, column)
            grid.setColumnStretch(column, 1)

    def show_values(self, values: Sequence[str]) -> None:
        for label, value in zip(self.values, values, strict=True):
            label.setText(value)
