"""A strip with a notice and its buttons. Unlike a dialog, it lets the work go on."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from app.widgets.parts import Label, button, row


class Banner(QFrame):
    def __init__(
        self, attempt: Callable[[Callable[[], object]], None], return_focus: QWidget | None = None
    ) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._attempt, self._return_focus = attempt, return_focus
        self.label, self.bar = Label(wrap=True), QProgressBar()
        self.bar.setMaximumWidth(220)
        self.subject: object = None  # what the notice is about, for whoever may withdraw it
        self._wording: Callable[[], str] | None = None
        self.buttons: dict[str, QPushButton] = {}
        self._row = row(self.label, self.bar, grows=self.label, spacing=6, margins=(16, 6, 10, 6))
        self.setLayout(self._row)
        self.hide()

    def say(
        self,
        text: str | Callable[[], str],
        buttons: Mapping[str, Callable[[], object]] | None = None,
        closable: bool = True,
        subject: object = None,
    ) -> None:
        """A function for the text is asked again at each `refresh`. Once it gives none, the banner goes."""
        self.clear()
        self.subject, self._wording = subject, text if callable(text) else None
        self.label.setText(text() if callable(text) else text)
        for name, command in {**(buttons or {}), **({"Dismiss": self.clear} if closable else {})}.items():
            self.buttons[name] = made = button(name, partial(self._attempt, command))
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._row.addWidget(made)
        self.show()

    def show_progress(self, done: int = 0, total: int = 0) -> None:
        """With no total, the bar only shows that something is going on."""
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.show()

    def refresh(self) -> None:
        if self._wording and (text := self._wording()):
            self.label.setText(text)
        elif self._wording:
            self.clear()

    def clear(self) -> None:
        if self._return_focus and any(each.hasFocus() for each in self.buttons.values()):
            self._return_focus.setFocus()
        self.hide()
        self.bar.hide()
        self.subject = self._wording = None
        self.label.clear()
        while self.buttons:
            old = self.buttons.popitem()[1]
            old.hide()
            old.deleteLater()
