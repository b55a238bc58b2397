"""Background parsing: the sentence on screen, the ones ahead, and on demand all of them.

After a change of model, or when the parser has learnt, an untouched prediction is made again as it is approached
or reached. Once a sentence is on screen it is left alone: its tree must not change under the annotator's hands.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtCore import QObject, QTimer, Signal

from app.processes.asker import Asker
from app.processes.parser_client import State
from app.session.session import Session
from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.corpus.sentence import Origin, Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.parsing.latitude import latitude
from parser_core.trees.fixes import Require
from parser_core.worker.parsing import Assess, Assessment, Parse
from parser_core.worker.protocol import Failure

_NOT_WRITTEN = "Parsing was cancelled, and the file was not written."
_AHEAD = 30
_AHEAD_WHILE_LEARNING = 2  # The next accepted tree would outdate any more.
_SCORED_BETWEEN_SORTS = 200


def doubt(sentence: Sentence, assessment: Assessment) -> float:
    """How many of the brackets, labels and empty elements that are not pinned the parser expects to be wrong."""
    pinned = {fix.span for fix in sentence.fixes if isinstance(fix, Require)}
    brackets = [probability for span, probability in assessment.confidence.items() if span not in pinned]
    others = [figures.values() for figures in (assessment.empty_elements, *assessment.labels)]
    return sum(1 - probability for probability in chain(brackets, *others))


class Lookahead(QObject):
    """One small request is out at a time, so a fix never waits for long."""

    scored = Signal(object, object)  # a Sentence, and its Assessment
    progress = Signal(int, int)  # while all are being parsed: done, total

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._asker = Asker(session.client, self)
        self._refused: dict[tuple[str, ...], str] = {}
        self._parser: object = None
        # The places and words that the parser has seen since it last changed; None until it has.
        self._fresh: set[tuple[int, tuple[str, ...]]] | None = None
        self._renewed_ahead, self._has_just_arrived = _AHEAD, False
        self._is_held = False
        self._on_all_parsed: list[Callable[[], object]] = []
        self._total = self._done = self._next_to_parse = 0
        self._next_to_score = self._unsorted = 0
        session.document_changed.connect(self._leave_document)
        session.sentence_changed.connect(self._arrive)
        for signal in (session.tree_changed, session.options_changed):
            signal.connect(self._work)
        for signal in (session.document_changed, session.client.loaded):
            signal.connect(self._start_again)
        session.order_changed.connect(self._rescan)
        session.client.state_changed.connect(self._finish_if_failed)

    @property
    def is_parsing_all(self) -> bool:
        return bool(self._on_all_parsed)

    def refusal(self, words: tuple[str, ...]) -> str:
        """Why these words will get no tree, or "" if they may."""
        if len(words) > MAX_WORDS_TO_PARSE:
            return f"the parser's limit is {MAX_WORDS_TO_PARSE:,} words"
        return self._session.parser_bar or self._refused.get(words, "")

    def parse_all(self, then: Callable[[], object]) -> None:
        """`then` runs when every sentence that can be parsed has been, unless this is cancelled."""
        document = self._session.require_document()
        self._total = sum(map(document.needs_parse, range(len(document))))
        if not self._total or self._session.parser_bar or not self._session.client.is_available:
            then()
            return
        self._on_all_parsed.append(then)
        self._done = self._next_to_parse = 0
        self.progress.emit(0, self._total)
        self._work()

    def cancel(self) -> None:
        if self.is_parsing_all:
            self._session.tell(_NOT_WRITTEN, warning=True)
        self._on_all_parsed = []
        self.progress.emit(0, 0)

    def _leave_document(self) -> None:
        if self.is_parsing_all:  # Said again once the next document has been announced, which would hide it.
            QTimer.singleShot(0, self, partial(self._session.tell, _NOT_WRITTEN, True))
        self.cancel()

    def finish_now(self) -> None:
        """Leave the rest unparsed, and go on with what was waiting for it."""
        waiting, self._on_all_parsed = self._on_all_parsed, []
        self.cancel()
        for then in waiting:
            then()

    def parse_again(self) -> None:
        """Gives up the predictions that nobody has touched, as the parser would now make others."""
        session, document = self._session, self._session.document
        if document is None or not session.client.is_available:
            return
        for index in range(len(document)):
            if document.state(index).holds_work and latitude(document[index]).may_replace:
                session.put(document, index, replace(document[index], tree=None), by_user=False)
        self._start_again()

    def expect_better(self) -> None:
        """The parser has learnt something, which whatever is asked from now on will show."""
        self._fresh, self._renewed_ahead = set(), _AHEAD_WHILE_LEARNING
        self._work()

    def hold(self, is_held: bool) -> None:
        """While the parser is about to learn a great deal, a sentence that is reached waits for that."""
        self._is_held = is_held
        self._work()

    def _arrive(self) -> None:
        """An outdated prediction has this one moment to be replaced."""
        session, self._has_just_arrived = self._session, True
        document, index = session.document, session.index
        if document and self._is_outdated(document, index):
            if self._can_ask():
                self._ask_to_parse(document, index)
                return
            if self._is_held:
                session.put(document, index, replace(document[index], tree=None), by_user=False)
        self._has_just_arrived = False
        self._work()

    def _can_ask(self) -> bool:
        return self._session.client.state is State.READY and not (self._is_held or self._session.parser_bar)

    def _finish_if_failed(self) -> None:
        if self._session.client.state is State.FAILED:
            self.finish_now()

    def _start_again(self) -> None:
        self._asker.drop()
        self._refused.clear()
        client, self._has_just_arrived, self._fresh = self._session.client, False, self._fresh and set()
        if client.state is State.READY and (parser := client.setup) != self._parser:
            self._parser, self._fresh = parser, None if self._parser is None else set()
            self._renewed_ahead = _AHEAD
        self._rescan()

    def _rescan(self) -> None:
        self._next_to_parse = self._next_to_score = 0
        self._work()

    def _can_parse(self, document: StoredDocument, index: int) -> bool:
        return document.needs_parse(index) and not self.refusal(document[index].words)

    def _is_outdated(self, document: StoredDocument, index: int) -> bool:
        session = self._session
        is_in_hand = index == session.index and (session.selection_is_chosen or not self._has_just_arrived)
        if self._fresh is None or is_in_hand:
            return False
        return latitude(document[index]).may_replace and (index, document[index].words) not in self._fresh

    def _work(self) -> None:
        session, document = self._session, self._session.document
        if not document or self._asker.awaited or not self._can_ask():
            return
        ahead, behind = (session.order.neighbours(session.index, *way) for way in ((1, _AHEAD), (-1, 2)))
        rest = range(self._next_to_parse, len(document)) if self.is_parsing_all else [*ahead, *behind]
        index = next((at for at in chain([session.index], rest) if self._can_parse(document, at)), None)
        renewed = (session.index, *ahead[: self._renewed_ahead])
        if index is not None:
            if self.is_parsing_all and index != session.index:
                self._next_to_parse = index
            self._ask_to_parse(document, index)
        elif self.is_parsing_all:
            self.finish_now()
        elif (index := next((at for at in renewed if self._is_outdated(document, at)), None)) is not None:
            self._ask_to_parse(document, index)
        elif session.order.by_doubt and session.vocabulary.model_fits:
            self._score_next(document)

    def _score_next(self, document: StoredDocument) -> None:
        session, doubts = self._session, self._session.order.doubts
        unscored = (at for at in range(self._next_to_score, len(document)) if doubts[at] is None)
        self._next_to_score = index = next(unscored, len(document))
        if self._unsorted >= (1 if index == len(document) else _SCORED_BETWEEN_SORTS):
            self._unsorted = 0
            left = doubts.count(None)
            session.tell(f"Sorting by doubt: {left:,} sentences to go." if left else "Sorted by doubt.")
            session.arrange(True, session.order.filter)
        elif index < len(document):
            sentence = document[index]
            if sentence.tree:
                self._ask(document, index, Assess(sentence.tree, sentence.fixes, session.completes(sentence)))
            else:
                self._ask_to_parse(document, index)

    def _ask_to_parse(self, document: StoredDocument, index: int) -> None:
        words = document.words_in_edition(index, self._session.client.setup.edition)
        self._ask(document, index, Parse(words, document[index].fixes, self._session.completes()))

    def _ask(self, document: StoredDocument, index: int, request: Parse | Assess) -> None:
        session, sentence, setup = self._session, document[index], self._session.client.setup
        fresh = self._fresh

        def take(reply: Assessment | Failure) -> None:
            # The parser may have learnt meanwhile, or be turning to another project.
            is_current = isinstance(reply, Failure) or (
                fresh is self._fresh and session.client.state is State.READY
            )
            is_same = index < len(document) and document[index] == sentence and session.client.setup == setup
            if is_same and is_current:
                session.order.doubts[index] = 0.0 if isinstance(reply, Failure) else doubt(sentence, reply)
                self._unsorted += 1
                if isinstance(request, Parse):
                    self._take_tree(document, index, request, reply)
                    if fresh is not None:
                        fresh.add((index, tuple(request.words)))
            self._has_just_arrived &= not is_current
            self._work()

        self._asker.ask(request, take, take, background=index != session.index)

    def _take_tree(
        self, document: StoredDocument, index: int, request: Parse, reply: Assessment | Failure
    ) -> None:
        old = document[index]
        try:
            if isinstance(reply, Failure):
                raise InputError(reply.cause)
            if reply.own.words != list(request.words):
                raise InputError("the parser's tree is over other words")
            if old.tree is None or self._is_outdated(document, index):
                tree = document.with_own_wrapper(reply.own)
                self.scored.emit(sentence := replace(old, tree=tree, origin=Origin.PREDICTED), reply)
                if sentence != old:
                    self._session.put(document, index, sentence, by_user=False)
        except InputError as error:
            self._refused[old.words] = str(error)
            self._session.options_changed.emit()
        if self.is_parsing_all:
            self._done += 1
            self.progress.emit(min(self._done, self._total), self._total)
