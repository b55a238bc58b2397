"""The last message, the document's progress, the zoom and the parser's state."""

from PySide6.QtWidgets import QStatusBar

from app.canvas.tree_canvas import TreeCanvas
from app.processes.parser_client import State
from app.session.session import Session
from app.widgets.parts import Label, capitalised, delay

_MESSAGE_MS = 12000


class StatusBar(QStatusBar):
    def __init__(self, session: Session, canvas: TreeCanvas) -> None:
        super().__init__()
        self._session = session
        self.message = Label()
        self.progress, self.zoom, self.parser = (Label(role="muted") for _ in range(3))
        self.setSizeGripEnabled(False)
        self.addWidget(self.message.clipped(), 1)
        for label in (self.progress, self.parser, self.zoom):
            self.addPermanentWidget(label)
        self._fading = delay(self, _MESSAGE_MS, self.message.clear)
        # Counting a large document's statuses is too slow to do on the way to a repaint.
        self._counting = delay(self, 150, self._count)
        session.told.connect(self._show)
        session.options_changed.connect(self._show_parser)
        for signal in (session.document_changed, session.tree_changed):
            signal.connect(self._counting.start)
        canvas.zoom_changed.connect(lambda zoom: self.zoom.setText(f"{zoom:.0%}"))

    @property
    def text(self) -> str:
        return self.message.text()

    def _show(self, message: str, warning: bool) -> None:
        self.message.say(f"⚠ {capitalised(message)}" if warning else message, warning, otherwise="")
        self._fading.start()

    def _count(self) -> None:
        document = self._session.document
        if document is None:
            self.progress.clear()
            return
        progress = document.progress()
        flagged = f", {progress.flagged:,} flagged" if progress.flagged else ""
        self.progress.setText(f"{progress.accepted:,} of {progress.total:,} accepted{flagged}")

    def _show_parser(self) -> None:
        client = self._session.client
        if client.state is State.READY:
            off = "" if self._session.settings.is_on("redecode") else ", re-decoding off"
            self.parser.setText(f"Model: {client.info.get('name')}{off}")
        else:
            self.parser.setText("Starting the parser…" if client.state is State.LOADING else "No parser")
