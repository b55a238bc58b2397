"""What the parser says about the sentence on screen: confidence, rankings, alternatives, differences."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.assistant.lookahead import Lookahead, doubt
from app.assistant.redecoding import Redecoder
from app.assistant.suggestions import Suggestion, describe_alternative, find_differences
from app.processes.asker import Asker
from app.processes.parser_client import State
from app.session.session import Session
from parser_core.corpus.sentence import Sentence
from parser_core.parsing.alternatives import Alternative
from parser_core.parsing.label_confidence import LabelFigures, labelled
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Address, Span, Tree
from parser_core.trees.wordless import Wordless
from parser_core.worker.parsing import Assess, Assessment, FindAlternatives, Rank, Ranking

ALTERNATIVES = 5
_PAUSE_MS = 300  # how long a selection must rest before its alternatives are worked out
_LIKELY_CHAIN = 0.01  # rarer unary chains would only crowd out the plain labels
Rankings = dict[str, dict[str, float]]


class Advice(QObject):
    changed = Signal()
    ranked = Signal()

    def __init__(self, session: Session, lookahead: Lookahead, redecoder: Redecoder) -> None:
        super().__init__(session)
        self._session, self._redecoder = session, redecoder
        self.confidence: dict[Span, float] = {}
        self.empty_confidence: dict[Wordless, float] = {}
        self._labels = LabelFigures[float]({}, {})
        self.alternatives: list[Suggestion] | None = None  # None until the parser has answered
        self.differences: list[Suggestion] = []
        self.previewed: Suggestion | None = None
        self.pointed_at: Suggestion | None = None  # a difference that the user has gone to
        self.last_doubt: tuple[int, Address] | None = None  # the sentence and node last gone to
        self.shows_differences = False
        self._known: deque[tuple[object, Assessment]] = deque(maxlen=100)
        self._assessing, self._ranking, self._finding = (Asker(session.client, self) for _ in range(3))
        self.about_sentence = Asker(session.client, self)  # for commands: dropped when the sentence changes
        self._sentence: Sentence | None = None
        self._subject: object = None
        self._confident_about: tuple[str, ...] = ()
        self._ranked_span: object = None
        self._rankings: Rankings | None = None
        self._after_assessment: tuple[int, Callable[[], object]] | None = None
        for signal in (
            session.sentence_changed,
            session.tree_changed,
            session.selection_changed,
            session.options_changed,
        ):
            signal.connect(self._update)
        redecoder.settled.connect(self._update)
        session.client.loaded.connect(self._forget)
        lookahead.scored.connect(self._remember)

    @property
    def is_assessed(self) -> bool:
        return self._assessment() is not None

    @property
    def offered(self) -> Suggestion | None:
        """What the key for taking a suggestion would take: the one previewed, the selected one, or a wish."""
        selection = self._session.selection
        here = [each for each in self.differences if selection and each.span == selection.span]
        first = next(iter(here), self._redecoder.wish)
        return self.previewed or (self.pointed_at if self.pointed_at in here else first)

    def label_confidence(self) -> dict[Address, float]:
        """In each word's tag and each bracket's function tags, of the tree as it now is."""
        outline, (tags, function_tags), found = self._session.outline, self._labels, {}
        # A loaded tree without any may come from a treebank that has no function tags.
        if not (
            self._session.is_predicted or any(split_label(key[2]).function_tags for key in function_tags)
        ):
            function_tags = {}
        for node, address, start, end in outline.nodes.values() if outline else ():
            if isinstance(node, Tree):
                figure = function_tags.get(labelled(start, end, node.label))
            else:
                figure = tags.get((start, node.tag))
            if figure is not None:
                found[address] = figure
        return found

    def point_at(self, difference: Suggestion) -> None:
        self.pointed_at = difference
        self.changed.emit()

    def preview(self, suggestion: Suggestion | None) -> None:
        if suggestion != self.previewed:
            self.previewed = suggestion
            self.changed.emit()

    def show_differences(self, shown: bool) -> None:
        self.shows_differences = shown
        self._update()

    def ranking(self, kind: str) -> dict[str, float]:
        """The selection's "labels" or "tags", best first; empty until the parser has answered."""
        return self._rankings[kind] if self._rankings else {}

    def want_ranking(self, then: Callable[[Rankings], object] = lambda _: None) -> None:
        """The ranking stays as it is while the same span is selected, so that cycling goes round it."""
        session, selection = self._session, self._session.selected()
        if self._rankings is None and not self._ranking.awaited and self._can_ask() and selection.has_words:
            others = [fix for fix in session.fixes if fix.span != selection.span]
            request = Rank(session.tree, others, selection.span)
            self._ranking.ask(request, self._take_ranking, lambda _: self._take_ranking(Ranking([], [])))
        self._ranking.when_answered(lambda: then(self._rankings or {"labels": {}, "tags": {}}))

    def want_alternatives(self, then: Callable[[], object]) -> None:
        self._finding.when_answered(then)

    def want_assessment(self, then: Callable[[], object]) -> None:
        if not self.is_assessed and (self._assessing.awaited or self._redecoder.is_busy):
            self._after_assessment = (self._session.index, then)
        else:
            then()

    def _can_ask(self) -> bool:
        session = self._session
        return bool(
            session.parser_helps
            and session.client.state is State.READY
            and session.sentence
            and session.sentence.tree
        )

    @staticmethod
    def _key(sentence: Sentence) -> object:
        # The quickest to compare first. The children, because a new tree may be given the file's own wrapper.
        return sentence.words, sentence.fixes, sentence.tree and sentence.tree.children

    def _assessment(self) -> Assessment | None:
        key = self._session.sentence and self._key(self._session.sentence)
        return next((known for other, known in self._known if other == key), None)

    def _remember(self, sentence: Sentence, reply: Assessment) -> None:
        self._known.appendleft((self._key(sentence), reply))

    def _forget(self) -> None:
        self._known.clear()
        self._subject = self._ranked_span = None
        self._assessing.drop()
        self._update()

    def _update(self) -> None:
        session, sentence, selection = self._session, self._session.sentence, self._session.selection
        words, span = sentence and sentence.words, selection and selection.span
        place = (id(session.document), session.index, words, span)
        if place != self._ranked_span:
            self._ranked_span, self._rankings = place, None
            self._ranking.drop()
        if sentence != self._sentence:
            self._sentence = sentence
            self.about_sentence.drop()
        subject = (place, sentence and self._key(sentence), selection and selection.focus, self._can_ask())
        if subject != self._subject:
            self._subject, self.previewed, self.alternatives = subject, None, []
            self._finding.drop()
            if self._can_ask() and selection and selection.is_bracket and selection.has_words:
                self._ask_for_alternatives()
        self._update_assessment()
        self.changed.emit()
        if self._after_assessment:
            (index, then), self._after_assessment = self._after_assessment, None
            if index == session.index:
                self.want_assessment(then)

    def _update_assessment(self) -> None:
        session, sentence, known = self._session, self._session.sentence, self._assessment()
        self.differences = [wish] if (wish := self._redecoder.wish) else []
        if not (sentence and sentence.tree and self._can_ask()):
            self.confidence, self.empty_confidence, self._labels = {}, {}, LabelFigures({}, {})
            return
        if known:
            self.confidence, self.empty_confidence = known.confidence, known.empty_elements
            self._labels = known.labels
            session.order.doubts[session.index] = doubt(sentence, known)
            if self.shows_differences:
                self.differences += find_differences(sentence.tree, known.own, sentence.fixes)
        elif self._confident_about != sentence.words:
            # Keeping the figures of the brackets that are still there stops them from blinking at each edit.
            self.confidence, self.empty_confidence, self._labels = {}, {}, LabelFigures({}, {})
        self._confident_about = sentence.words
        if known is None and not self._assessing.awaited and not self._redecoder.is_busy:
            take = partial(self._take_assessment, sentence)
            request = Assess(sentence.tree, sentence.fixes, session.completes(sentence))
            nothing = Assessment({}, sentence.tree, {}, LabelFigures({}, {}))
            self._assessing.ask(request, take, lambda _: take(nothing), background=True)

    def _take_assessment(self, sentence: Sentence, reply: Assessment) -> None:
        self._remember(sentence, reply)
        self._update()

    def _take_ranking(self, reply: Ranking) -> None:
        labels = {
            " ".join(chain): probability
            for chain, probability in reply.labels
            if len(chain) == 1 or (chain and probability >= _LIKELY_CHAIN)
        }
        self._rankings = {"labels": labels, "tags": dict(reply.tags)}
        self.ranked.emit()

    def _ask_for_alternatives(self) -> None:
        session, self.alternatives, take = self._session, None, self._take_alternatives
        span, complete = session.selected().span, session.completes(session.sentence)
        request = FindAlternatives(session.tree, session.fixes, span, session.mode, ALTERNATIVES, complete)
        self._finding.ask(request, take, lambda _: take([]), background=True, pause_ms=_PAUSE_MS)

    def _take_alternatives(self, found: list[Alternative]) -> None:
        tree, span = self._session.tree, self._session.selected().span
        self.alternatives = [describe_alternative(tree, span, each) for each in found]
        self.changed.emit()
