"""The client of the process that searches and checks. Cancelling kills it, whatever it is doing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.processes.asker import Asker
from app.processes.client import Client
from parser_core.basics.processes import espalier_command
from parser_core.worker.protocol import Reply, Request
from parser_core.worker.survey import Prepare, Results, Surveyor


class Survey(Client):
    """One request at a time; a new one cancels the last."""

    progressed = Signal(float)
    failed = Signal(str, int)  # the cause, and the column of a pattern's fault or 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(espalier_command("survey"), parent)
        self._asker = Asker(self, self)
        self.reported.connect(self._take_rows)

    @property
    def is_busy(self) -> bool:
        return not isinstance(self._asker.awaited, Prepare | None)

    def prepare(self) -> None:
        """Start the process ahead of the first request."""
        if self.process is None:
            self._asker.ask(Prepare(), lambda _: None)

    def run(
        self,
        request: Request[Surveyor, Reply],
        on_end: Callable[[Reply], object],
        on_rows: Callable[[list[Any]], object] = lambda _: None,
    ) -> None:
        self.cancel()
        self._on_rows = on_rows
        self._asker.ask(request, on_end, lambda failure: self.failed.emit(failure.cause, failure.column))

    def cancel(self) -> None:
        """Ends the work in hand. An idle process stays, ready for the next request."""
        if self.is_busy:
            self.stop()

    def _take_rows(self, found: Results) -> None:
        self.progressed.emit(found.done)
        self._on_rows(found.rows)
