"""Asks the second parser about the current sentence. It has its own worker, so no fix ever waits for it."""

from collections import deque
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.features.second_opinion.proposals import Proposal, propose
from app.processes.asker import Asker
from app.processes.parser_client import ParserClient, State
from app.session.language import ENGLISH_MODELS
from app.session.session import Session
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.models.format import DEFAULT_MODEL, lacks_torch
from parser_core.trees.tree import Tree
from parser_core.worker.parsing import BestTrees
from parser_core.worker.protocol import Failure

TREES = 8
_PAUSE_MS = 400
_SETTING = "second_opinion_model"
_USUAL_MODEL = "lc-generative"

_Answer = list[tuple[Tree, float]] | str  # scored trees, or why there are none


class Opinion(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.client = ParserClient(session.client.command, self)
        self.is_on = False
        self.proposals: list[Proposal] = []
        self.silence = ""  # why there are no proposals
        self.is_waiting = False
        self._answers: deque[tuple[BestTrees, _Answer]] = deque(maxlen=30)
        self._asker = Asker(self.client, self)
        self.client.loaded.connect(self.client.give_way)
        for signal in (session.sentence_changed, session.tree_changed, self.client.state_changed):
            signal.connect(self._update)
        session.client.loaded.connect(self._load)

    @property
    def model(self) -> str:
        """The user's choice, or else a parser of another kind than the one in use."""
        is_usual = self._session.client.info.get("architecture") == _USUAL_MODEL
        return self._session.settings.get(_SETTING, "") or (DEFAULT_MODEL if is_usual else _USUAL_MODEL)

    @property
    def model_name(self) -> str:
        return Path(self.model).name

    def choose_model(self, model: str) -> None:
        self._session.settings.set(_SETTING, model)
        self._load()

    def try_again(self) -> None:
        if self.client.state is State.FAILED:
            self._load()

    def switch(self, on: bool) -> None:
        """Off, the worker ends and gives its memory back."""
        if on != self.is_on:
            self.is_on = on
            self._load()

    def _load(self) -> None:
        self._answers.clear()
        self._asker.drop()
        if self.is_on:
            self.client.setup = self._session.client.setup
            self.client.load(self.model)
        else:
            self.client.stop()
        self._update()

    def _obstacle(self) -> str:
        sentence = self._session.sentence
        if self.client.state is State.FAILED:
            if lacks_torch(self.model):
                return f"{self.model_name} needs PyTorch. Choose the model above to install it."
            return f"The second parser is not available: {self.client.error}"
        if sentence is None or sentence.damage or not sentence.words:
            return "There is no tree here."
        if self._session.language and self.model in ENGLISH_MODELS and not self._session.is_waived:
            return f"{self.model_name} is English, and this seems to be {self._session.language}."
        if len(sentence.words) > MAX_WORDS_TO_PARSE:
            return f"The parsers take up to {MAX_WORDS_TO_PARSE:,} words."
        if sentence.tree is None:
            return "This sentence has no tree yet."
        tags, known = list(filter(None, sentence.tree.tags)), self.client.info.get("tags", ())
        if self.client.state is State.READY and 2 * sum(tag in known for tag in tags) < len(tags):
            return f"{self.model_name} knows few of this sentence’s tags. Choose a model of the same scheme."
        return ""

    def _update(self) -> None:
        sentence, self.is_waiting = self._session.sentence, False
        answer: _Answer = self._obstacle() if self.is_on else "The second opinion is off."
        if answer or sentence is None:
            self._asker.drop()
        else:
            answer = self._answer(BestTrees(sentence.words, sentence.fixes, TREES))
        if isinstance(answer, str):
            self.proposals, self.silence = [], answer
        elif sentence and sentence.tree:
            self.proposals, self.silence = propose(sentence.tree, sentence.fixes, answer), ""
        self.changed.emit()

    def _answer(self, question: BestTrees) -> _Answer:
        """What is known already. Anything else is asked for, in place of the question before."""
        for known, answer in self._answers:
            if known == question:
                return answer
        self.is_waiting = True
        if self.client.state is not State.READY:
            return "The second parser is starting…"
        if self._asker.awaited != question:
            # Parsing waits for a pause in the editing, so that it takes no core from a fix and its re-decode.
            take = partial(self._remember, question)
            self._asker.ask(question, take, take, background=True, pause_ms=_PAUSE_MS)
        return "Parsing…"

    def _remember(self, question: BestTrees, answer: _Answer | Failure) -> None:
        if isinstance(answer, Failure):
            answer = f"There is no second opinion on this sentence: {answer}"
        self._answers.appendleft((question, answer))
        self._update()
