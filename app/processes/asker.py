"""The one way to ask a child process: whoever asks again, or moves on, never hears the stale answer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from app.processes.client import Client, Ticket
from parser_core.worker.protocol import Failure, Reply, Request


class Asker(QObject):
    """Holds one question at a time. Its owner keeps an asker for each thing that it wants to know."""

    def __init__(self, client: Client, owner: QObject) -> None:
        super().__init__(owner)
        self._client = client
        self._ticket: Ticket | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._send)

    @property
    def awaited(self) -> Request[Any, Any] | None:
        return self._ticket.request if self._ticket and self._ticket.is_open else None

    def ask(
        self,
        request: Request[Any, Reply],
        take: Callable[[Reply], object],
        refused: Callable[[Failure], object] | None = None,
        background: bool = False,
        pause_ms: int = 0,
    ) -> None:
        """In place of the question before. One callback runs later, never during this call.

        With a pause, a question that is soon replaced costs the child nothing.
        """
        self.drop()
        self._ticket = Ticket(request, take, refused, background)
        if pause_ms:
            self._pause.start(pause_ms)
        else:
            self._send()

    def when_answered(self, then: Callable[[], object]) -> None:
        """Runs `then` once the awaited answer is taken, or now. The user waits, so a pause is cut short."""
        if self._ticket is None or not self._ticket.is_open:
            then()
            return
        self._ticket.afterwards.append(then)
        if self._pause.isActive():
            self._ticket.background = False
            self._send()

    def drop(self) -> None:
        """None of the question's callbacks will run."""
        self._pause.stop()
        if self._ticket:
            self._ticket.is_open, self._ticket.afterwards = False, []

    def _send(self) -> None:
        self._pause.stop()
        if self._ticket:
            self._client.queue(self._ticket)
