"""What happens on an error that nothing expected: it is logged and shown, and the window carries on."""

from __future__ import annotations

import logging
import sys
import threading
import traceback
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit

from app.features.help.logs import log_file, versions
from app.widgets.dialogs import Dialog
from app.widgets.parts import Label, fixed_font, named
from parser_core.basics.errors import InputError

if TYPE_CHECKING:  # This module loads before the parser is started, and the editor after.
    from app.commands.editor import Editor

_log = logging.getLogger(__name__)
_MOST_SHOWN = 10
_REMINDER_MS = 10_000


class ErrorDialog(Dialog):
    """Not modal, so that it never stands between the user and Save."""

    def __init__(self, editor: Editor | None) -> None:
        super().__init__(editor.window if editor else None, "Unexpected error", 720, 420, lasting=True)
        self.message = Label(wrap=True)
        self.details = named("Details of the error", QPlainTextEdit(versions(), readOnly=True))
        self.details.setFont(fixed_font())
        self.buttons = self.button_box()
        self.copy = self.buttons.addButton("&Copy the details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        if editor:
            self.save = self.buttons.addButton("&Save my edits", QDialogButtonBox.ButtonRole.AcceptRole)
            self.save.clicked.connect(self.accept)
            self.accepted.connect(partial(editor.actions.run, "save"))
        # It may appear in the middle of typing, when an Enter must not write a file.
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
        self.fill(self.message, self.details, self.buttons)

    def report(self, message: str, details: str) -> None:
        self.message.setText(f"{message}\n\nThe details may quote your text. The log is {log_file()}")
        self.details.appendPlainText(f"\n{details}")
        self.copy.setText("&Copy the details")
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("&Copied")


class ErrorReports(QObject):
    """Takes over the uncaught exceptions of every thread."""

    _caught = Signal(object, str)

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self.editor: Editor | None = None
        self.dialog: ErrorDialog | None = None
        self._seen: set[str] = set()
        self._reminder = QTimer(self, singleShot=True, interval=_REMINDER_MS)
        # Queued, since the error may come from another thread, or from the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda it: self._catch(it.exc_type, it.exc_value, it.exc_traceback)

    def _catch(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, SystemExit | KeyboardInterrupt):
            return
        details = "".join(traceback.format_exception(kind, error, trace)).rstrip()
        place = "".join(traceback.format_tb(trace)) + kind.__name__
        # An error in painting or in a timer repeats without end, and would bury the window and the log.
        repeated = place in self._seen
        self._seen.add(place)
        if not repeated:
            _log.error("Unexpected error\n%s", details)
        if self.editor is None:  # While starting, there may never be an event loop to show it.
            print(f"espalier: the window could not start: {error} (see {log_file()})", file=sys.stderr)
            self._show_at_start(details)
        else:
            self._caught.emit(error, "" if repeated or len(self._seen) > _MOST_SHOWN else details)

    def _show_at_start(self, details: str) -> None:
        self.dialog = ErrorDialog(None)
        self.dialog.report("Espalier could not start. Your files have not been changed.", details)
        if QApplication.platformName() != "offscreen":
            self.dialog.exec()

    def _show(self, error: BaseException | None, details: str) -> None:
        assert self.editor
        if isinstance(error, InputError):
            self.editor.tell(str(error), warning=True)
        elif details:
            self.dialog = self.dialog or ErrorDialog(self.editor)
            self.dialog.report(f"Something went wrong inside Espalier. {self._state_of_edits()}", details)
        elif not self._reminder.isActive():  # Telling repaints, which may raise the same error again.
            self._reminder.start()
            self.editor.tell(f"An unexpected error came again. See {log_file()}", warning=True)

    def _state_of_edits(self) -> str:
        assert self.editor
        unsaved = self.editor.session.unsaved()
        if not unsaved:
            return "You have no unsaved edits, and can go on working."
        if any(document.recovery_problem for document in unsaved):
            return "Your edits are still in the window, but no recovery file holds them: save them now."
        return (
            "Your edits are still in the window and in a recovery file. You can save them and go on working."
        )
