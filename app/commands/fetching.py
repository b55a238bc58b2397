"""Asks before the multilingual encoder is downloaded, shows how far that is, and then starts the parser again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from app.commands.editor import Editor
from app.commands.installing import with_torch
from app.processes.asker import Asker
from app.processes.learner import LearnerClient
from app.processes.parser_client import State
from app.session.models import switch_model
from app.widgets import dialogs
from app.widgets.parts import as_sentence
from parser_core.basics import torch_setup
from parser_core.encoder import cache
from parser_core.models.format import EMBEDDED, MULTILINGUAL, SCRATCH
from parser_core.worker.learning import FetchEncoder
from parser_core.worker.protocol import Advanced, Failure


class EncoderFetcher(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self.banner = editor, editor.add_banner()
        self._client = LearnerClient(self)
        self._asker = Asker(self._client, self)
        self._client.reported.connect(self._show_progress)
        editor.closing.connect(self._client.stop)

    def follow_parser(self) -> bool:
        """Whether the parser has failed for want of the encoder. That is then offered, or taken from a copy."""
        client = self._editor.session.client
        is_wanted = client.state is State.FAILED and cache.lacks_encoder(client.model)
        if not (self._asker.awaited or is_wanted):
            self.banner.clear()
        elif self.banner.isHidden() and cache.local_source() and not torch_setup.is_missing():
            self.start()
        elif self.banner.isHidden():
            self._say(f"This project’s parser needs the encoder {cache.NAME} ({cache.SIZE}).")
        return is_wanted

    def start(self, folder: Path | None = None) -> None:
        self.banner.say("Preparing the encoder…", {"Stop": self._stop}, closable=False)
        self.banner.show_progress()
        self._asker.ask(FetchEncoder(folder), self._conclude, self._fail)

    def _say(self, text: str) -> None:
        editor, session = self._editor, self._editor.session

        def fetch(folder: Path | None = None) -> None:
            editor.attempt(partial(with_torch, editor, "Learning", partial(self.start, folder)))

        buttons: dict[str, Callable[[], object]] = {
            "Download": fetch,
            "From a folder…": partial(dialogs.choose_path, editor.window, "The encoder's folder", fetch, "folder"),
            "Do without…": partial(
                dialogs.ask, editor.window, "Learn without an encoder?", cache.COST_OF_NONE,
                {"Do without": partial(switch_model, session, EMBEDDED / SCRATCH), "Cancel": None},
            ),
        }  # fmt: skip
        self.banner.say(text, buttons)

    def _show_progress(self, progress: Advanced) -> None:
        done, total = round(progress.done / 1e6), round(progress.total / 1e6)
        downloading = (
            f"Downloading the encoder: {done:,} of {total:,} MB. You can begin the first tree meanwhile."
        )
        self.banner.label.setText(downloading if done < total else "Preparing the encoder…")
        self.banner.show_progress(done, total if done < total else 0)

    def _conclude(self, _: None) -> None:
        self._client.stop()
        self.banner.clear()
        self._editor.tell("The encoder is ready.")
        if self._editor.session.client.model == MULTILINGUAL:
            self._editor.session.client.load(MULTILINGUAL)

    def _fail(self, failure: Failure) -> None:
        self._client.stop()
        self._say(f"⚠ {as_sentence(failure.cause)}")

    def _stop(self) -> None:
        self._client.stop()
        self._say("The encoder is not ready. A download goes on from where it stopped.")
