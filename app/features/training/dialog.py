"""Model > Train: choose, check the data, train, and see whether it helped."""

import contextlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.features.training.choices_page import ChoicesPage
from app.features.training.report_pages import CheckPage, ResultPage, RunPage, duration
from app.processes import runs
from app.processes.training import Event, TrainingProcess
from app.session.models import current_model, switch_model
from app.widgets import dialogs
from app.widgets.banner import Banner
from app.widgets.dialogs import Dialog
from app.widgets.parts import Label, as_sentence, button, column, row
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError
from parser_core.models import library

_STEPS = ("Choose", "Check", "Train", "Result")


class TrainDialog(Dialog):
    """It is not modal, and closing it only hides it: the run goes on, and the status bar leads back here."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Train a model", 780, 640, lasting=True)
        self._editor = editor
        self.run: runs.Run | None = None
        self.process: TrainingProcess | None = None
        self._unfinished: runs.Run | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.choices, self.check = ChoicesPage(), CheckPage()
        self.progress, self.outcome = RunPage(), ResultPage()
        self.pages = QStackedWidget()
        for step in (self.choices, self.check, self.progress, self.outcome):
            self.pages.addWidget(step)
        self._steps = [Label(f"{n}  {name}") for n, name in enumerate(_STEPS, 1)]
        self.banner = Banner(self._attempt)
        self.problem = Label(role="warning", wrap=True)
        self._button_row = row()
        parts = (row(*self._steps, spacing=4), self.pages, self.problem, row(None, self._button_row))
        body = column(*parts, grows=self.pages, spacing=14, margins=(22, 12, 22, 16))
        self.setLayout(column(self.banner, body, spacing=0))
        self.indicator = button("", self.present)
        self.indicator.setFlat(True)
        editor.window.statusBar().insertPermanentWidget(2, self.indicator)
        self.indicator.hide()
        editor.closing.connect(self._leave)
        self._accepted = AcceptedTrees.of(editor.session)
        self._accepted.changed.connect(self._offer_accepted)
        self._show_choices()

    @property
    def is_training(self) -> bool:
        return self.process is not None and self.pages.currentWidget() is self.progress

    def present(self) -> None:
        if self.pages.currentWidget() is self.choices:
            self._refresh_choices()
        if not self.is_training:
            self.indicator.hide()
        dialogs.present(self)

    def reject(self) -> None:
        if self.pages.currentWidget() in (self.check, self.outcome):
            self._show_choices()
        super().reject()

    def _attempt(self, command: Callable[[], object]) -> None:
        try:
            command()
        except InputError as error:
            self.problem.complain(str(error))

    def _turn_to(self, page: QWidget, buttons: Mapping[str, Callable[[], object]]) -> list[QPushButton]:
        """Returns the buttons. The last is the one that Enter presses."""
        self.pages.setCurrentWidget(page)
        self.problem.hide()
        self.banner.clear()
        theme = current_theme()
        for number, label in enumerate(self._steps):
            current = number == self.pages.currentIndex()
            colour = theme.accent if number <= self.pages.currentIndex() else theme.border
            text = f"color: {theme.text}; font-weight: 600" if current else f"color: {theme.muted}"
            label.setStyleSheet(f"border: 0; border-bottom: 3px solid {colour}; padding: 6px 0; {text}")
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {
            name: button(name, partial(self._attempt, command)) for name, command in buttons.items()
        }
        for each in self.buttons.values():
            self._button_row.addWidget(each)
        each.setDefault(True)
        each.setFocus()
        return list(self.buttons.values())

    # Choosing

    def _show_choices(self) -> None:
        self._end_run()
        self._turn_to(self.choices, {"Close": self.reject, "Check the data": self._check})

    def _go_back(self) -> None:
        self._show_choices()
        self._refresh_choices()

    def _refresh_choices(self) -> None:
        session, folder = self._editor.session, self._editor.session.folder
        name = folder.name if folder else "" if session.document is None else session.document.name
        self.choices.offer(current_model(session), name)
        self._offer_accepted()
        self._unfinished = self._unfinished or runs.take_unfinished_run()
        if self._unfinished:
            message = f"Training of “{self._unfinished.name}” is unfinished. It can go on from where it was."
            self.banner.say(message, {"Resume": self._resume, "Discard": self._discard}, closable=False)

    def _resume(self) -> None:
        self._end_run()
        self.run, self._unfinished = self._unfinished, None
        self._train("--resume")

    def _discard(self) -> None:
        if self._unfinished:
            self._unfinished.discard()
        self._unfinished = None
        self.banner.clear()
        self._refresh_choices()

    # Checking

    def _offer_accepted(self) -> None:
        if self.pages.currentWidget() is self.choices:
            self.choices.offer_accepted(list(self._accepted.texts.elements()))

    def _check(self) -> None:
        self.run = runs.new_run(self.choices.job(), self.choices.chosen_accepted())
        self.check.wait()
        _, self._start_button = self._turn_to(
            self.check, {"Back": self._go_back, "Start training": self._train}
        )
        self._start_button.setEnabled(False)
        self._launch(self._on_checked, "--check")

    def _on_checked(self, found: Event) -> None:
        self.process = None
        self.check.show_check(found)
        self._start_button.setEnabled(True)
        self._start_button.setFocus()

    # Training

    def _launch(self, on_success: Callable[[Event], None], *options: str) -> None:
        assert self.run
        self.process = process = TrainingProcess(self.run.job_file, list(options), self)
        process.received.connect(self._on_event)
        process.succeeded.connect(on_success)
        process.failed.connect(self._on_failed)
        process.start()

    def _train(self, *options: str) -> None:
        assert self.run
        self.progress.begin(self.run.name, adapts=self.run.job.start_from is not None)
        self._stop_button, _ = self._turn_to(
            self.progress, {"Stop": self._stop, "Go on annotating": self.reject}
        )
        self._indicate("Training…")
        self._launch(self._on_finished, *options)

    def _indicate(self, text: str) -> None:
        self.indicator.setText(text)
        self.indicator.show()

    def _on_event(self, event: Event) -> None:
        if self.is_training and self.run:
            encoder = self.run.job.encoder
            self.progress.follow(event, downloads=bool(encoder and not Path(encoder).is_dir()))
            if event["event"] == "step":
                self._indicate(f"Training: {event['fraction']:.0%}, {duration(event['seconds_left'])} left")

    def _stop(self) -> None:
        if self.process and self.process.has_begun:
            self._stop_button.setEnabled(False)
            self.progress.show_stopping()
            self.process.stop()
        else:
            self._go_back()

    def _on_failed(self, message: str) -> None:
        self.process, trained = None, self.pages.currentWidget() is self.progress
        if self.run:  # The copy of the accepted sentences is no file that the user knows.
            message = message.replace(str(self.run.accepted_file), "The accepted sentences")
        self._go_back()
        self.problem.complain(as_sentence(message) + " Your models are as they were." * trained)
        if not self.isVisible():
            self._indicate("Training failed")
            self._editor.tell(f"Training failed: {message}", warning=True)

    def _on_finished(self, result: Event) -> None:
        self.process, model = None, Path(result["model"])
        buttons: dict[str, Callable[[], object]] = {"Train another": self._go_back, "Close": self.reject}
        if result["stopped"]:
            buttons = {"Resume": partial(self._train, "--resume")} | buttons
        if not result["kept_start"]:
            buttons["Use this model"] = partial(self._use, model)
        elif model != current_model(self._editor.session):
            with contextlib.suppress(InputError):  # It is only a copy of the model that it started from.
                library.delete_model(model)
        self.outcome.show_result(result, model.name)
        self._turn_to(self.outcome, buttons)
        self._indicate("Training has ended: see the result")
        if self.isVisible():
            self.indicator.hide()
        else:
            self._editor.tell(self.outcome.verdict.text() + ".")

    def _use(self, model: Path) -> None:
        switch_model(self._editor.session, model)
        self.reject()

    def _end_run(self) -> None:
        if self.process:
            self.process.cancel()
        if self.run:
            self.run.put_down()
        self.process = self.run = None
        self.indicator.hide()

    def _leave(self) -> None:
        """A run that the closing window cuts short resumes from its last checkpoint."""
        self._end_run()
        if self._unfinished:
            self._unfinished.put_down()
        self.hide()
