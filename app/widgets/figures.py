"""A row of headline figures."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.widgets.parts import Label, column, row


class Figures(QWidget):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.values = [Label("–", "title", scale=2) for _ in titles]
        figures = row(margins=(2, 4, 2, 6))
        for title, value in zip(titles, self.values, strict=True):
            value.setAccessibleDescription(title)
            figures.addLayout(column(value, Label(title, "muted"), spacing=0), 1)
        self.setLayout(figures)

    def show_values(self, values: Sequence[str]) -> None:
        for label, value in zip(self.values, values, strict=True):
            label.setText(value)
