"""A child process that writes one message a line. Every long task of the window runs in one."""

import contextlib
import logging
import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Qt, Signal

_NICENESS = 10
_log = logging.getLogger(__name__)


class ChildProcess(QProcess):
    """Its signals are queued: writing may also read, and no callback may run inside a request."""

    received = Signal(object)
    ended = Signal()  # by itself, or it never started

    def __init__(self, command: Sequence[str], decode: Callable[[bytes], object], parent: QObject) -> None:
        super().__init__(parent)
        self.last_words = ""  # why it may have ended
        self._decode = decode
        self.setProcessEnvironment(QProcessEnvironment.systemEnvironment())
        # NumPy's other threads take time to start, and would spin on the core that the window paints with.
        self.set_variables(OPENBLAS_NUM_THREADS="1")
        self.setProgram(command[0])
        self.setArguments(command[1:])
        self.readyReadStandardOutput.connect(self._read, Qt.ConnectionType.QueuedConnection)
        self.readyReadStandardError.connect(self._read_errors)
        self.finished.connect(self._end, Qt.ConnectionType.QueuedConnection)
        self.errorOccurred.connect(self._on_error, Qt.ConnectionType.QueuedConnection)

    def set_variables(self, **variables: str) -> None:
        environment = self.processEnvironment()
        for name, value in variables.items():
            environment.insert(name, value)
        self.setProcessEnvironment(environment)

    def send(self, line: bytes) -> None:
        self.write(line)
        if self.state() is QProcess.ProcessState.Running:
            self.waitForBytesWritten(0)  # now, so that the child runs while the window repaints

    def give_way(self) -> None:
        """Lowers its priority below that of the window and its parser."""
        import psutil

        if self.processId():  # To the system, 0 means the window's own process.
            with contextlib.suppress(psutil.Error, OSError):
                low = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else _NICENESS
                psutil.Process(self.processId()).nice(low)

    def cancel(self) -> None:
        """Kills it, whatever it is doing. No signal follows."""
        self.blockSignals(True)
        self.kill()
        self.waitForFinished(3000)
        self.deleteLater()

    def _read(self) -> None:
        while self.canReadLine():
            line = bytes(self.readLine().data())
            try:
                message = self._decode(line)
            except (ValueError, TypeError):
                _log.warning("A child process printed: %r", line[:200])
            else:
                self.received.emit(message)

    def _read_errors(self) -> None:
        if text := bytes(self.readAllStandardError().data()).decode(errors="replace").strip():
            _log.info("A child process says: %s", text)
            self.last_words = text.splitlines()[-1]

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.last_words = self.errorString()
            self._end()

    def _end(self) -> None:
        self._read()
        self.ended.emit()
        self.deleteLater()
