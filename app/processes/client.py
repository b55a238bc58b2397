"""The window's end of the protocol: a queue of typed requests to a child process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.processes.child import ChildProcess
from parser_core.basics.interruption import Interrupted
from parser_core.worker.protocol import Envelope, Failure, Interim, Request, decode, encode


@dataclass(eq=False)
class Ticket:
    request: Request[Any, Any]
    on_reply: Callable[[Any], object]
    on_error: Callable[[Failure], object] | None = None
    background: bool = False
    is_open: bool = True  # until it is answered or dropped
    crashes: int = 0
    afterwards: list[Callable[[], object]] = field(default_factory=list)

    def deliver(self, reply: object) -> None:
        if self.is_open:
            self.is_open = False
            if callback := self.on_error if isinstance(reply, Failure) else self.on_reply:
                callback(reply)  # type: ignore[arg-type]
            while self.afterwards:
                self.afterwards.pop(0)()


class Client(QObject):
    """Requests wait here, so that an urgent one can overtake them. It also interrupts background work."""

    reported = Signal(object)  # an Interim reply

    def __init__(self, command: Sequence[str], parent: QObject | None) -> None:
        super().__init__(parent)
        self.command = list(command)
        self.process: ChildProcess | None = None
        self._waiting: list[Ticket] = []
        self._sent: list[Ticket] = []

    @property
    def process_id(self) -> int:
        return self.process.processId() if self.process else 0

    @property
    def is_idle(self) -> bool:
        return not self._sent and not any(ticket.is_open for ticket in self._waiting)

    def queue(self, ticket: Ticket) -> None:
        self._waiting.append(ticket)
        self._send_next()

    def give_way(self) -> None:
        if self.process:
            self.process.give_way()

    def stop(self) -> None:
        """Kills the process, and forgets every request."""
        if self.process:
            self.process.cancel()
        for ticket in self._sent + self._waiting:
            ticket.is_open = False
        self.process, self._waiting, self._sent = None, [], []

    def _send_next(self) -> None:
        self._waiting = [ticket for ticket in self._waiting if ticket.is_open]
        ticket = min(self._waiting, key=lambda ticket: ticket.background, default=None)
        if ticket is None or any(ticket.background or not sent.background for sent in self._sent):
            return
        if self.process is None:
            self.process = ChildProcess(self.command, decode, self)
            self._prepare(self.process)
            self.process.received.connect(self._on_reply)
            self.process.ended.connect(self._on_end)
            self.process.start()
        self._waiting.remove(ticket)
        self._sent.append(ticket)
        self.process.send(encode(Envelope(ticket.request, ticket.background)))

    def _prepare(self, process: ChildProcess) -> None:
        """Before it starts."""

    def _on_reply(self, reply: object) -> None:
        try:
            if isinstance(reply, Interim):
                self.reported.emit(reply)
            elif isinstance(reply, Interrupted):
                self._waiting.insert(0, self._sent.pop(0))
            else:
                self._sent.pop(0).deliver(reply)
        finally:
            self._send_next()

    def _on_end(self) -> None:
        lost, self._sent, self._waiting = self._sent + self._waiting, [], []
        self.stop()
        for ticket in lost:
            ticket.deliver(Failure("The work stopped unexpectedly. Try again."))
