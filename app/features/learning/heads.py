"""Has the learner's process train a start's heads on the accepted trees, and hands each result to the parser."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.processes.asker import Asker
from app.processes.learner import LearnerClient
from app.processes.parser_client import State
from app.session.settings import LEARNING
from parser_core.basics import torch_setup
from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning.cache import Learnt, LearntCache
from parser_core.worker.learning import Adopt, Follow, RollBack, SaveModel, TidyUp
from parser_core.worker.parsing import ModelInfo
from parser_core.worker.protocol import Advanced, Failure

_FIRST_TREES = 10  # Each changes the scheme and the predictions so much that it is worth waiting for.
_SCHEME_TREES = 100
_PAUSE_MS = 3000  # after an update, before the slow work that can wait


class HeadsKeeper(QObject):
    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._session = session = editor.session
        self._lookahead = editor.assistant.lookahead
        self.accepted = AcceptedTrees.of(session)
        self.client = LearnerClient(self)
        self._learning, self._adopting = Asker(self.client, self), Asker(session.client, self)
        self._cache: LearntCache | None = None
        self._adopted: int | None = None
        self.learnt: list[str] | None = None  # the trees that the stored heads stand for
        self.share: float | None = None  # of the work in hand, once it has reported
        self.can_roll_back = False
        self.trouble = self.clash = ""
        self._has_retried = False
        self.accepted.changed.connect(self.follow)
        session.client.state_changed.connect(self._follow_parser)
        self.client.reported.connect(self._advance)
        self.changed.connect(self._hold_predictions)
        editor.closing.connect(self._stop)

    @property
    def is_wanted(self) -> bool:
        return self._cache is not None and self._session.settings.is_on(LEARNING)

    @property
    def is_learning(self) -> bool:
        """Whether some accepted tree, or its withdrawal, has yet to reach the parser."""
        awaited = self._learning.awaited
        return bool(self._adopting.awaited or (awaited and not isinstance(awaited, TidyUp)))

    def follow(self) -> None:
        client = self._session.client
        if client.state is State.LOADING:
            return
        trains = client.state is State.READY and client.info.get("trains")
        cache = LearntCache(str(client.model), self.accepted.place) if trains else None
        if cache != self._cache:
            self._cache, self.learnt, self.trouble, self.clash = cache, None, "", ""
            self._learning.drop()
            if self.share is not None:  # It may have minutes to go.
                self._stop()
            if self._adopted is not None:  # Another project's heads must not parse this one.
                client.load(client.model)
                return
        if self._adopted is None:
            self._adopt(None)
        is_free = self.accepted.is_complete and type(self._learning.awaited) in (TidyUp, type(None))
        if not self.is_wanted or torch_setup.is_missing():
            self._stop()
        elif is_free and list(self.accepted.texts.elements()) != self.learnt:
            self._ask(Follow)
        self.changed.emit()

    def try_again(self) -> None:
        self.trouble, self.learnt = "", None
        self.follow()

    def roll_back(self) -> None:
        self._ask(RollBack)

    def save_model(self, folder: Path, then: Callable[[], object]) -> None:
        self._ask(partial(SaveModel, folder=folder), then)

    def _ask(self, kind: Callable[..., Follow], then: Callable[[], object] = lambda: None) -> None:
        if self._cache is None:
            raise InputError("The model in use does not train while you annotate.")
        request = kind(self._cache, list(self.accepted.texts.elements()))
        can_wait = isinstance(request, TidyUp)
        self.share, take = None, partial(self._take, request, then)
        self._learning.ask(request, take, self._fail, can_wait, _PAUSE_MS if can_wait else 0)
        self.changed.emit()

    def _take(self, request: Follow, then: Callable[[], object], learnt: Learnt) -> None:
        self.learnt, self.can_roll_back = list(request.texts), learnt.can_roll_back
        self.trouble, self.share, self._has_retried = "", None, False
        if learnt.notice:
            self._session.tell(learnt.notice)
        if learnt.heads != self._adopted:
            self._adopt(learnt.heads)
        if isinstance(request, TidyUp) or len(request.texts) <= _FIRST_TREES:
            self._follow_scheme(request.texts)
        if not isinstance(request, TidyUp):
            self._ask(TidyUp)
        elif learnt.clash:
            description, odd = learnt.clash
            self.clash = (
                f"{description} The first of the fewer is in {self.accepted.where(request.texts[odd[0]])}."
            )
        else:
            self.clash = ""
        then()
        self.follow()

    def _follow_scheme(self, texts: Sequence[str]) -> None:
        """Keys, hints and gestures follow the scheme as it takes shape."""
        session, before = self._session, self._session.scheme
        if texts and len(session.vocabulary.trees) < _SCHEME_TREES:
            session.vocabulary.follow_trees([parse_tree(text) for text in texts[-_SCHEME_TREES:]])
            if session.scheme != before:
                session.project_changed.emit()

    def _fail(self, failure: Failure) -> None:
        """A process that was killed is started once more. Any other failure waits for the next accepted tree."""
        self.share = None
        if self.client.process is None and not self._has_retried:
            self._has_retried = True
            self._session.tell("Learning stopped, and is being restarted. No tree is lost.", warning=True)
            self.try_again()
        else:
            self.trouble = failure.cause
            self.changed.emit()

    def _adopt(self, heads: int | None) -> None:
        """None stands for whatever the cache holds. If that is damaged, the learner says so, and mends it."""
        if self._cache:
            self._adopted, sentence = heads or 0, self._session.sentence
            request = Adopt(self._cache, sentence.words if sentence else ())
            self._adopting.ask(request, self._take_info, None if heads is None else self._fail)
            self._adopting.when_answered(self.changed.emit)

    def _take_info(self, info: ModelInfo) -> None:
        self._session.client.info = info
        self._lookahead.expect_better()
        self._session.follow_model()

    def _follow_parser(self) -> None:
        """A parser that has just loaded knows nothing of the project."""
        self._adopting.drop()
        self._adopted = None
        self.follow()

    def _hold_predictions(self) -> None:
        self._lookahead.hold(self.is_learning and self.accepted.texts.total() <= _FIRST_TREES)

    def _advance(self, progress: Advanced) -> None:
        self.share = progress.done / progress.total
        self.changed.emit()

    def _stop(self) -> None:
        self._learning.drop()
        self.client.stop()
        self.share, self.can_roll_back, self.trouble = None, False, ""
