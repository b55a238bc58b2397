"""Asks before torch is installed, shows how far that is, and then does what needed it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from app.commands.editor import Editor
from app.processes.child import ChildProcess
from app.widgets import dialogs
from app.widgets.parts import as_sentence
from parser_core.basics import torch_setup
from parser_core.basics.errors import InputError
from parser_core.models.format import ModelName, lacks_torch


def with_torch(editor: Editor, needer: str, command: Callable[[], object]) -> None:
    if torch_setup.is_missing():
        editor.part(TorchInstaller).offer(needer, command)
    else:
        command()


def with_model(editor: Editor, model: ModelName, command: Callable[[], object]) -> None:
    if model and lacks_torch(model):
        with_torch(editor, f"The model {Path(model).name}", command)
    else:
        command()


class TorchInstaller(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self._banner = editor, editor.installing
        self._running: tuple[torch_setup.Installation, ChildProcess] | None = None
        self._waiting: Callable[[], object] = lambda: None
        editor.closing.connect(self._stop)

    def offer(self, needer: str, command: Callable[[], object]) -> None:
        """Only the last command that was asked for runs afterwards."""
        torch_setup.check_installable()
        self._waiting = command
        if self._running:
            self._editor.tell(f"{needer} waits for PyTorch, which is being installed.")
            return
        dialogs.ask(
            self._editor.window,
            f"{needer} needs PyTorch. Install it now?",
            f"It is downloaded once: {torch_setup.SIZE}. You can go on working meanwhile.",
            {"Install": partial(self._editor.attempt, self._start), "Not now": None},
        )

    def _start(self) -> None:
        installation = torch_setup.Installation()
        pip = ChildProcess(installation.command, torch_setup.read_progress, self)
        pip.set_variables(**installation.variables)
        pip.started.connect(pip.give_way)
        pip.received.connect(self._show_progress)
        pip.ended.connect(self._conclude)
        self._running = installation, pip
        self._banner.say("", {"Cancel": self._cancel}, closable=False)
        self._show_progress(None)
        pip.start()

    def _show_progress(self, download: torch_setup.Download | None) -> None:
        done, size = download or (0, 0)
        part = f": downloading a part, {done / 1e6:,.0f} of {size / 1e6:,.0f} MB" if size else ""
        self._banner.label.setText(f"Installing PyTorch{part}…")
        self._banner.show_progress(done // 1000, size // 1000)

    def _conclude(self) -> None:
        if self._running is None:
            return
        (installation, pip), self._running = self._running, None
        self._banner.clear()
        succeeded = pip.error() == pip.ProcessError.UnknownError and pip.exitCode() == 0  # Qt's "no error"
        try:
            installation.finish(succeeded, pip.last_words)
        except InputError as error:
            self._banner.say(f"⚠ {as_sentence(str(error))}", {"Try again": self._start})
        else:
            self._editor.tell("PyTorch is installed.")
            self._editor.attempt(self._waiting)

    def _cancel(self) -> None:
        self._stop()
        self._editor.tell("PyTorch was not installed.")

    def _stop(self) -> None:
        if self._running:
            (installation, pip), self._running = self._running, None
            pip.cancel()
            installation.close()
        self._banner.clear()
