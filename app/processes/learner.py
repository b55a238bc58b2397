"""The client of the learner's process, which holds torch and yields the processor to the parser."""

from PySide6.QtCore import QObject

from app.processes.child import ChildProcess
from app.processes.client import Client
from parser_core.basics.batching import core_count
from parser_core.basics.processes import espalier_command


class LearnerClient(Client):
    def __init__(self, parent: QObject) -> None:
        super().__init__(espalier_command("learner"), parent)

    def _prepare(self, process: ChildProcess) -> None:
        threads = str(min(max(core_count() - 1, 1), 4))  # One core stays free for the window and its parser.
        process.set_variables(ESPALIER_THREADS=threads, OMP_NUM_THREADS=threads, OMP_WAIT_POLICY="PASSIVE")
        process.started.connect(process.give_way)
