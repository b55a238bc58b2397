"""What the panels of results share: a list of places that follows the document."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from app.commands.editor import Editor
from app.processes.survey import Survey
from app.views.results.scope import Scope
from app.views.results.view import ResultsView
from app.widgets import parts
from app.widgets.flow import Flow
from app.widgets.rows import keep_in_view
from app.widgets.tables import Column, RowsModel
from parser_core.basics.errors import InputError
from parser_core.worker.results import Result


class ResultsPanel(QWidget):
    """Moving to a row shows its place. Enter and Escape hand the keys back to the tree."""

    introduction = ""
    dock_name: str  # of the editor's panel that it fills

    def __init__(self, editor: Editor, name: str, columns: Sequence[Column]) -> None:
        super().__init__()
        self.editor, self.session, self.scope = editor, editor.session, Scope(editor)
        self.survey = Survey(self)
        self.is_shown = self._rearranging = False
        self._subject, self.shown_at = self.scope.subject, 0.0
        places = [
            Column("File", lambda row: self.session.name_of(row.file), 150),
            Column("Sentence", lambda row: row.sentence + 1, 84),
        ]
        self.model = RowsModel([*places, *columns], self)
        self.view = ResultsView(self.model, name)
        self.summary = parts.Label(self.introduction, "muted", wrap=True)
        self.summary.setMinimumWidth(1)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setMaximumHeight(6)
        self.stop_button = self.button("Stop", self.cancel)
        self.controls = parts.row()
        self.footer = Flow()
        state = parts.row(self.summary, self.stop_button, grows=self.summary)
        below = parts.column(self.bar, state, self.footer, margins=(10, 6, 10, 8))
        self.setLayout(parts.column(self.controls, self.view, below, grows=self.view, spacing=0))
        self.setFocusProxy(self.view)
        self.view.selectionModel().currentRowChanged.connect(self._open_current)
        self.view.clicked.connect(self._open_current)
        self.view.activated.connect(self._leave)
        self.survey.progressed.connect(self.show_progress)
        self.survey.failed.connect(self.fail)
        self.session.document_changed.connect(self._follow_document)
        self.session.sentences_replaced.connect(self._follow_sentences)
        editor.closing.connect(self.halt)
        self.view.show_files(self.session.file_count > 1)
        editor.panels[self.dock_name].setWidget(self)
        editor.panels[self.dock_name].visibilityChanged.connect(self.set_shown)

    def bring_forward(self) -> None:
        self.editor.show_panel(self.dock_name)
        self.shown_at = time.monotonic()

    def button(self, text: str, command: Callable[[], object], tip: str = "") -> QPushButton:
        return parts.button(text, partial(self.editor.attempt, command), tip)

    def add_button(self, text: str, command: Callable[[], object], tip: str = "") -> QPushButton:
        """In the footer."""
        self.footer.addWidget(made := self.button(text, command, tip))
        return made

    @property
    def is_busy(self) -> bool:
        return self.survey.is_busy

    def say(self, message: str, warning: bool = False) -> None:
        """Also brings the controls up to date."""
        self.summary.say(message, warning)
        self.update_controls()

    def update_controls(self) -> None:
        self.bar.setVisible(self.is_busy)
        self.stop_button.setVisible(self.is_busy)

    def show_progress(self, share: float) -> None:
        self.bar.setValue(round(100 * share))

    def set_shown(self, shown: bool) -> None:
        self.is_shown = shown
        if shown:
            self.shown_at = time.monotonic()
            self.update_controls()

    def halt(self) -> None:
        self.survey.stop()

    def cancel(self) -> None:
        self.halt()
        self.say("Stopped. The list is not complete.")

    def fail(self, cause: str, column: int = 0) -> None:
        self.say(parts.capitalised(cause) if column else cause, warning=True)

    def reset(self) -> None:
        """Another document or folder is open."""
        self.halt()
        self.model.set_rows([])
        self.say(self.introduction)

    def step(self, direction: int) -> None:
        position = self.view.currentIndex().row()
        self.view.make_current(
            (position + direction if position >= 0 else min(direction, 0)) % len(self.model.rows)
        )
        self._open_current()

    def rearrange(self, rows: list[Any]) -> None:
        """Change the list under the user's hand without moving them to another sentence."""
        current, position = self.view.current_row(), self.view.currentIndex().row()
        scrolled = self.view.verticalScrollBar().value()
        self._rearranging = True
        self.model.set_rows(rows)
        kept = next((at for at, row in enumerate(rows) if row is current), None)
        if kept is not None:
            self.view.make_current(kept)
        elif 0 < position <= len(rows):
            # The row has gone. With the one before it current but unselected, the next step is to its successor.
            self.view.make_current(position - 1)
            self.view.clearSelection()
        self.view.doItemsLayout()
        self.view.verticalScrollBar().setValue(scrolled)
        self._rearranging = False
        self.update_controls()

    def followed_rows(self) -> Sequence[Result]:
        """Those whose sentence numbers follow splits and merges."""
        return self.model.rows

    def chosen_row(self) -> Any:
        return self.view.current_row() if self.view.selectionModel().hasSelection() else None

    def _open_current(self) -> None:
        if not self._rearranging and (row := self.view.current_row()):
            self.editor.attempt(partial(self.scope.go_to, row))
            self.update_controls()

    def _leave(self) -> None:
        self._open_current()
        self.editor.canvas.setFocus()

    def _follow_document(self) -> None:
        if self.scope.subject is not self._subject or self._subject is None:
            self._subject = self.scope.subject
            self.reset()
            self.view.show_files(self.session.file_count > 1)

    def _follow_sentences(self, file: int, start: int, gone: int, came: int) -> None:
        if gone != came:
            for row in self.followed_rows():
                if row.file == file and row.sentence >= start:
                    later = row.sentence >= start + gone
                    row.sentence = row.sentence + came - gone if later else start
            self.model.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        keep_in_view(self.view, self.view.currentIndex(), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.is_busy:
            self.cancel()
        else:
            self.editor.canvas.setFocus()


def step_through_results(editor: Editor, direction: int) -> None:
    """In the panel that was shown last."""
    panel = max(editor.window.findChildren(ResultsPanel), key=lambda panel: panel.shown_at, default=None)
    if not (panel and panel.model.rows):
        raise InputError("There are no results to step through. Search first.")
    panel.step(direction)
