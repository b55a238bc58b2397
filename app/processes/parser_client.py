"""The client of the parser's process. It keeps a model loaded, and its requests outlive a crash."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

from app.processes.client import Client, Ticket
from parser_core.basics.processes import espalier_command
from parser_core.parsing.setup import Setup
from parser_core.worker.parsing import Load, ModelInfo
from parser_core.worker.protocol import Failure

_RESTARTS = 3


class State(Enum):
    LOADING = "loading"
    READY = "ready"
    FAILED = "failed"
    STOPPED = "stopped"


class ParserClient(Client):
    state_changed = Signal()
    loaded = Signal()  # after `load`, and not after a restart with the same model
    trouble = Signal(str)

    def __init__(self, command: Sequence[str] | None = None, parent: QObject | None = None) -> None:
        super().__init__(command or espalier_command("worker"), parent)
        self.state = State.STOPPED
        self.info = ModelInfo()
        self.error = ""
        self.setup = Setup()
        self._crashes = 0
        self._is_new_model = False

    @property
    def model(self) -> str | None:
        return self.setup.model

    @property
    def is_available(self) -> bool:
        """Whether a request will be answered, now or once the model has loaded."""
        return self.state in (State.LOADING, State.READY)

    def set_up(self, setup: Setup) -> None:
        """Loads the model again if the worker has to know. Each request tells it whether to complete."""
        before, self.setup = self.setup, setup
        if replace(before, complete=setup.complete) != setup:
            self.load(setup.model)

    def load(self, model: str | None = None) -> None:
        """Start the worker if need be, and load a model under the rest of the set-up. Requests wait for it."""
        self.setup, self._crashes = replace(self.setup, model=model), 0
        self._is_new_model = True
        self._queue_load()

    def stop(self) -> None:
        super().stop()
        self.state = State.STOPPED

    def _queue_load(self) -> None:
        for old in self._waiting + self._sent:
            if isinstance(old.request, Load):
                old.is_open = False
        self._waiting.insert(0, Ticket(Load(self.setup), self._on_loaded, self._fail))
        self._set_state(State.LOADING)
        self._send_next()

    def _set_state(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()

    def _on_loaded(self, info: ModelInfo) -> None:
        self.info, self.error = info, ""
        self._set_state(State.READY)
        if self._is_new_model:
            self._is_new_model = False
            self.loaded.emit()

    def _fail(self, failure: Failure) -> None:
        self.error = failure.cause
        self._set_state(State.FAILED)
        self.trouble.emit(f"The parser is not available: {failure}")
        self._refuse_waiting()

    def _refuse_waiting(self) -> None:
        while self.state is State.FAILED and self._waiting:
            self._waiting.pop(0).deliver(Failure(self.error))

    def _send_next(self) -> None:
        if self.state is State.FAILED:
            QTimer.singleShot(0, self, self._refuse_waiting)
        elif self.state is not State.STOPPED:
            super()._send_next()

    def _on_reply(self, reply: object) -> None:
        if not isinstance(self._sent[0].request, Load):
            self._crashes = 0
        super()._on_reply(reply)

    def _on_end(self) -> None:
        last_words, self.process = self.process and self.process.last_words, None
        unanswered, self._sent = [each for each in self._sent if not isinstance(each.request, Load)], []
        self._crashes += 1
        culprit = None
        if unanswered:
            unanswered[0].crashes += 1
            # A request that has stopped the worker twice is the likely cause, and is not tried again.
            culprit = unanswered.pop(0) if unanswered[0].crashes > 1 else None
        self._waiting[:0] = unanswered
        if self._crashes > _RESTARTS:
            self._fail(Failure(last_words or "it stops each time that it is started"))
        else:
            self.trouble.emit("The parser stopped and is being restarted. You can go on editing.")
            self._queue_load()
        if culprit:
            culprit.deliver(Failure("the parser stopped on this sentence"))
