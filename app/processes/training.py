"""`espalier train` as a child process, so that training can neither freeze the window nor take it down."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.processes.child import ChildProcess
from parser_core.basics.batching import core_count
from parser_core.basics.processes import espalier_command

Event = dict[str, Any]  # a line of `--progress json`, which is public

_KILLED = "Training was ended from outside. The system does that when memory runs out: close other programs."


class TrainingProcess(ChildProcess):
    """Ends with one of `succeeded` and `failed`, unless it is cancelled."""

    succeeded = Signal(object)  # the last event
    failed = Signal(str)

    def __init__(self, job_file: Path, options: list[str], parent: QObject) -> None:
        command = espalier_command("train", "--job", str(job_file), "--progress", "json", "--stop-with-stdin")
        super().__init__([*command, *options], lambda line: dict(json.loads(line)), parent)
        self.has_begun = False  # whether there is a run to keep
        self._last: Event = {}
        cores = core_count() - (core_count() > 2)  # One stays free for the annotator's parser.
        # Threads that spin while they wait for one that has given way would slow the run many times over.
        self.set_variables(ESPALIER_THREADS=str(cores), OMP_WAIT_POLICY="PASSIVE")
        self.started.connect(self.give_way)
        self.received.connect(self._note)
        self.ended.connect(self._conclude)

    def stop(self) -> None:
        """Asks for the best model so far."""
        self.send(b"stop\n")

    def _note(self, event: Event) -> None:
        self._last = event
        self.has_begun |= event.get("event") == "started"

    def _conclude(self) -> None:
        code, crashed = self.exitCode(), self.exitStatus() == self.ExitStatus.CrashExit
        if self.error() == self.ProcessError.FailedToStart:
            self.failed.emit(f"Training could not be started: {self.last_words}")
        elif self._last.get("event") == "error":
            self.failed.emit(self._last["message"])
        elif self._last.get("event") == "finished" or (self._last and not (crashed or code)):
            self.succeeded.emit(self._last)
        elif crashed:
            self.failed.emit(_KILLED)
        else:
            self.failed.emit(f"Training ended unexpectedly: {self.last_words or f'exit status {code}'}")
