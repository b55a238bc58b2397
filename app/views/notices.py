"""The banners above the canvas: about the model, the language, the encoding, the sentence and a save."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from app.commands import application, opening
from app.commands.editor import Editor
from app.commands.encodings import show_encoding
from app.processes.parser_client import State
from app.session.models import switch_model
from app.widgets.banner import Banner
from parser_core.models.format import MULTILINGUAL, lacks_torch


class Notices(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor, session = editor, editor.session
        self.sentence, self.parsing, self.language, self.encoding = (
            Banner(editor.attempt, editor.canvas) for _ in range(4)
        )
        self._foreign: object = None
        self._has_offered_encoder = False
        session.document_changed.connect(self._check_language)
        session.options_changed.connect(self._check_language)
        session.document_changed.connect(self._greet_document)
        for signal in (session.client.state_changed, session.client.loaded):
            signal.connect(self._check_model)
        editor.assistant.lookahead.progress.connect(self._show_parsing)

    def refresh(self) -> None:
        document, sentence = self._editor.session.document, self._editor.session.sentence
        if sentence and sentence.damage and sentence.damage.conflict:
            if self.sentence.subject != sentence.damage:
                buttons = {"Adjudicate…": partial(self._editor.actions.run, "settle_conflict")}
                text = "⚠ This is a merge conflict: git could not join two versions of it."
                self.sentence.say(text, buttons, closable=False, subject=sentence.damage)
        elif not (sentence and sentence.notice):
            self.sentence.clear()
        elif self.sentence.subject != sentence.notice:
            buttons = {"Dismiss": partial(self._editor.actions.run, "dismiss")}
            self.sentence.say(f"⚠ {sentence.notice}", buttons, closable=False, subject=sentence.notice)
        if document is not None and document.recovery_problem:
            self._editor.banner.say(lambda: document.recovery_problem)
        self._editor.banner.refresh()

    def _greet_document(self) -> None:
        opening.greet_document(self._editor)
        show_encoding(self._editor, self.encoding, partial(opening.reopen, self._editor))
        if self._editor.banner.isHidden():
            self._check_model()

    def _check_model(self) -> None:
        session, client, banner = self._editor.session, self._editor.session.client, self._editor.banner
        if client.model == MULTILINGUAL or self._has_offered_encoder:
            from app.commands.fetching import EncoderFetcher

            self._has_offered_encoder = self._editor.part(EncoderFetcher).follow_parser()
        if client.state is State.FAILED and not self._has_offered_encoder:
            remedy = "Install PyTorch…" if lacks_torch(client.model) else "Try again"
            buttons = {remedy: partial(application.restart_parser, self._editor)}
            if client.model:
                buttons["Use the built-in model"] = partial(switch_model, session, None)
            banner.say(
                f"The parser is not available, but editing works. {client.error}", buttons, subject=client
            )
        elif (
            client.state is State.READY
            and session.document
            and not (session.vocabulary.model_fits or session.parser_bar)
        ):
            banner.say(
                f"The model {client.info.get('name')} knows few of this file’s tags, "
                "so it leaves these trees alone. Choose or train another in the Model menu.",
                subject=client,
            )
        elif banner.subject is client:
            banner.clear()

    def _check_language(self) -> None:
        session, actions = self._editor.session, self._editor.actions
        if (foreign := session.document if session.is_foreign else None) is self._foreign:
            return  # A banner that was dismissed stays away.
        self._foreign = foreign
        self.language.clear()
        if foreign is not None:
            buttons: dict[str, Callable[[], object]] = {}
            if "start_project" in actions.table:
                buttons["Start a project in this language…"] = partial(actions.run, "start_project")
            buttons["Use the English model anyway"] = session.use_english_anyway
            self.language.say(
                f"This seems to be {session.language}, so the English model leaves it alone.", buttons
            )

    def _show_parsing(self, done: int, total: int) -> None:
        lookahead = self._editor.assistant.lookahead
        if not lookahead.is_parsing_all:
            self.parsing.clear()
            return
        if self.parsing.isHidden():
            buttons = {"Skip the rest": lookahead.finish_now, "Cancel": lookahead.cancel}
            self.parsing.say(
                "Parsing the remaining sentences before the file is written…", buttons, closable=False
            )
        self.parsing.show_progress(done, total)
