"""The choices for exporting a document's trees."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from app.widgets.dialogs import Dialog
from app.widgets.parts import Label, combo
from parser_core.corpus.state.review import Progress
from parser_core.formats.table import BRACKETS, WRITTEN

_STYLES = {
    "keep": "As in this document",
    "penn": "Indented, as in the Penn Treebank",
    "line": "One tree a line",
}


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, progress: Progress, on_chosen: Callable[[str, str, bool, bool], object]
    ) -> None:
        super().__init__(parent, "Export", 460, 0)
        self.formats = combo("Format", {key: format.title for key, format in WRITTEN.items()})
        self.styles = combo("Layout", _STYLES)
        self.accepted_only = QCheckBox(
            f"&Accepted sentences only ({progress.accepted:,} of {progress.total:,})"
        )
        self.accepted_only.setEnabled(progress.accepted > 0)
        self.strip = QCheckBox("&Drop empty elements, function tags and indices")
        buttons, _ = self.confirming("Export…")
        form = QFormLayout(self)
        form.setContentsMargins(18, 16, 18, 14)
        form.setVerticalSpacing(12)
        form.addRow("&Format", self.formats)
        form.addRow("&Layout", self.styles)
        self.note = Label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(4 * self.note.fontMetrics().lineSpacing())
        for widget in (self.accepted_only, self.strip, self.note, buttons):
            form.addRow(widget)
        self.formats.currentIndexChanged.connect(self._describe_format)
        self._describe_format()
        buttons.accepted.connect(self.accept)
        self.accepted.connect(
            lambda: on_chosen(
                self.formats.currentData(),
                self.styles.currentData(),
                self.strip.isChecked(),
                self.accepted_only.isChecked(),
            )
        )

    def _describe_format(self) -> None:
        format = self.formats.currentData()
        self.styles.setEnabled(format == BRACKETS.name)
        self.note.setText(f"{WRITTEN[format].limits} No export says which sentences were accepted.")
