"""Learning while you annotate: starts an update when one is due, and takes it into use or back."""

import contextlib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from app.commands.editor import Editor
from app.features.training.accepted import gather_accepted
from app.features.training.dialog import TrainDialog
from app.processes import runs
from app.processes.training import Event, TrainingProcess
from app.session.models import current_model, switch_model
from app.session.settings import LEARNING
from app.session.wording import count_of
from parser_core.basics import torch_setup
from parser_core.basics.errors import InputError
from parser_core.models import library
from parser_core.training import learnt_models
from parser_core.training.inspection import describe_completion
from parser_core.training.job import Job

_PAUSE_MS = 1500  # after an edit, before the accepted sentences are counted


class Learning(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self._session = editor, editor.session
        self.process: TrainingProcess | None = None
        self._run: runs.Run | None = None
        self._work: object = None  # the corpus or document that `_tried_at` counts in
        self._tried_at = 0
        self._announces = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._count)
        self._session.edited.connect(self._count_soon)
        editor.closing.connect(self._end_run)

    @property
    def is_on(self) -> bool:
        """The setting may date from an installation that had torch."""
        return self._editor.settings.get(LEARNING, False) and not torch_setup.is_missing()

    def switch(self, on: bool) -> None:
        self._editor.settings.set(LEARNING, on)
        if on:
            self._announces = True
            self._count()
        else:
            self._end_run()
            self._session.tell("Learning is off. The model keeps what it has learnt.")

    def roll_back(self) -> None:
        model = current_model(self._session)
        if model is None:
            raise InputError("No model is in use.")
        earlier = learnt_models.model_before(model)
        self._end_run()

        def forget() -> None:
            with contextlib.suppress(InputError):
                runs.delete_unneeded_model(model)

        switch_model(self._session, earlier, f"Rolled back to {earlier.name}.", forget)

    def _count_soon(self) -> None:
        if self.is_on:
            self._pause.start()

    def _count(self) -> None:
        if self.process is None:
            gather_accepted(self._session, self, self._update_if_due)

    def _update_if_due(self, accepted: list[str]) -> None:
        session, model = self._session, current_model(self._session)
        if (work := session.corpus or session.document) is not self._work:
            self._work, self._tried_at = work, 0
        missing = learnt_models.next_update_at(min(self._tried_at, len(accepted))) - len(accepted)
        if self._announces and self.is_on:
            when = f"after {count_of(missing, 'more accepted sentence')}" if missing > 0 else "now"
            session.tell(f"Learning is on. The next update is made in the background {when}.")
        self._announces = False
        # A run of the Train dialog needs the cores, and may need the model that an update would push out.
        dialog = self._editor.window.findChild(TrainDialog)
        busy = self.process is not None or (dialog is not None and dialog.is_training)
        if missing > 0 or model is None or busy or not self.is_on:
            return
        self._tried_at = len(accepted)
        try:
            job = Job((), str(learnt_models.next_folder(model)), start_from=str(model))
            self._run = runs.new_run(job, accepted)
        except InputError as error:
            self._on_failed(str(error))
            return
        self.process = TrainingProcess(self._run.job_file, ["--update"], self)
        self.process.succeeded.connect(self._on_updated)
        self.process.failed.connect(self._on_failed)
        self.process.start()

    def _on_updated(self, result: Event) -> None:
        start = self._run and self._run.job.start_from
        self.process = None
        self._end_run()
        if result["model"] and start != str(current_model(self._session)):
            with contextlib.suppress(InputError):  # The user has chosen another model meanwhile.
                library.delete_model(Path(result["model"]))
        elif result["model"]:
            model = Path(result["model"])
            message = (
                f"Learnt from {count_of(result['sentences'], 'accepted sentence')}. F1 on "
                f"{result['held_out']:,} held out: {result['after']['f1']:.1f}, from {result['before']['f1']:.1f}."
            )
            message += f" {describe_completion(result['completion'])}" if result["completion"] else ""
            tidy = partial(learnt_models.delete_old_updates, model, runs.delete_unneeded_model)
            switch_model(self._session, model, message, tidy)
        elif result["after"]:
            self._session.tell(
                "The last update did not help on held-out sentences, so the model stays as it was."
            )

    def _on_failed(self, message: str) -> None:
        self.process = None
        self._end_run()
        self._session.tell(f"The model could not learn, and stays as it was: {message}", warning=True)

    def _end_run(self) -> None:
        self._pause.stop()
        if self.process:
            self.process.cancel()
        if self._run:
            self._run.put_down()
        self.process = self._run = None
