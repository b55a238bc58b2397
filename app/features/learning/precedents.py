"""Keeps the parser's precedents equal to the accepted trees."""

from collections import Counter, deque

from PySide6.QtCore import QObject

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.processes.asker import Asker
from app.processes.parser_client import State
from app.session.settings import LEARNING
from parser_core.worker.learning import SetPrecedents
from parser_core.worker.protocol import Failure

_NEWEST = 5000  # trees, beyond which precedents would cost more memory than they are worth
_AT_ONCE = 20  # trees: so few that a fix hardly waits for them


class PrecedentsKeeper(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._session, self._lookahead = editor.session, editor.assistant.lookahead
        self._accepted = AcceptedTrees.of(editor.session)
        self._asker = Asker(editor.session.client, self)
        self._given = Counter[str]()
        self._owed: list[tuple[str, bool]] = []  # a tree's text, and whether it is to be added
        editor.closing.connect(self._accepted.survey.stop)
        self._accepted.changed.connect(self.follow)
        self._session.client.state_changed.connect(self._start_again)

    def _start_again(self) -> None:
        """A parser that has just loaded has none."""
        self._asker.drop()
        self._given, self._owed = Counter(), []
        self.follow()

    def follow(self) -> None:
        if self._session.client.state is State.READY:
            texts = self._accepted.texts if self._session.settings.is_on(LEARNING) else Counter[str]()
            wanted = Counter(deque(texts.elements(), _NEWEST))
            self._owed += [(text, False) for text in (self._given - wanted).elements()]
            self._owed += [(text, True) for text in (wanted - self._given).elements()]
            self._given = wanted
            self._send()

    def _send(self, _: None = None) -> None:
        if self._asker.awaited or not self._owed:
            return
        changes, self._owed = self._owed[:_AT_ONCE], self._owed[_AT_ONCE:]
        sentence = self._session.sentence
        request = SetPrecedents(changes, sentence.words if sentence else ())
        self._asker.ask(request, self._send, self._fail, background=bool(self._owed))
        if not self._owed:  # Whatever is asked from now on is answered after this.
            self._lookahead.expect_better()

    def _fail(self, failure: Failure) -> None:
        self._session.tell(f"An accepted tree was not learnt: {failure}", warning=True)
        self._send()
