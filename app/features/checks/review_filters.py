"""Narrowing the likely errors to one kind and one label."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from app.widgets.parts import combo, row
from parser_core.worker.results import LikelyError

_KINDS = {
    "": "All kinds",
    "label": "Wrong label",
    "missing": "Missing bracket",
    "extra": "Extra bracket",
    "attachment": "Wrong attachment",
    "parser": "The parser disagrees",
    "corpus": "The corpus disagrees",
}


class ReviewFilters(QWidget):
    def __init__(self, on_change: Callable[[], object]) -> None:
        super().__init__()
        self.kind, self.label = combo("Kind", _KINDS), combo("Label", {"": "All labels"})
        self.setLayout(row(self.kind, self.label, None, margins=(10, 2, 10, 8)))
        for box in (self.kind, self.label):
            box.currentIndexChanged.connect(lambda: on_change())

    def select(self, rows: Sequence[LikelyError]) -> list[LikelyError]:
        """The rows that pass. Any new labels among the others are offered from now on."""
        offered = [self.label.itemText(at) for at in range(1, self.label.count())]
        self.label.blockSignals(True)
        for at, name in enumerate(sorted({*offered, *(name for each in rows for name in each.labels)}), 1):
            if name not in offered:
                self.label.insertItem(at, name, name)
        self.label.blockSignals(False)
        kind, label = self.kind.currentData(), self.label.currentData()
        return [each for each in rows if kind in ("", *each.kinds) and label in ("", *each.labels)]
