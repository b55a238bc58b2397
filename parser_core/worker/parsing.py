"""What the window asks of the parser's process. A restarted one only has to be told the model again."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

from parser_core.basics.errors import InputError
from parser_core.checks.review import Suspicion, rejections
from parser_core.corpus.sentence import Sentence
from parser_core.edits.annotation import added_subtrees
from parser_core.edits.fixing import Edit
from parser_core.parsing.alternatives import Alternative, alternatives
from parser_core.parsing.completion import Offer
from parser_core.parsing.label_confidence import LabelFigures
from parser_core.parsing.latitude import Mode
from parser_core.parsing.parser import Analysis, Parser
from parser_core.parsing.route import outcome, predicted
from parser_core.parsing.setup import Setup
from parser_core.trees.fixes import Fix
from parser_core.trees.tree import Address, Chain, Span, Tree
from parser_core.trees.wordless import Wordless, wordless_subtrees
from parser_core.worker.protocol import Request

_KEPT_WORDS = 4000  # of recent sentences, whose encodings make a fix quick
_OFFERS = 30  # at each position; typing narrows them down


class Worker:
    def __init__(self, open_model: Callable[[str | None], tuple[str, Parser]]) -> None:
        """`open_model` takes a model's name or folder to its name and its parser."""
        self.open_model = open_model
        self._parser: Parser | None = None
        self._name, self._setup = "", Setup()
        self._outdated: tuple[str, ...] = ()
        self._analyses: OrderedDict[tuple[str, ...], Analysis] = OrderedDict()

    @property
    def parser(self) -> Parser:
        if self._parser is None:
            raise InputError("no model is loaded")
        return self._parser

    def load(self, setup: Setup) -> None:
        name, parser = self.open_model(setup.model)
        self._parser, self._name, self._setup = setup.applied_to(parser), name, setup
        self._analyses.clear()

    def info(self) -> ModelInfo:
        parser, inventory = self.parser, self.parser.inventory
        return ModelInfo(
            name=self._name,
            architecture=parser.architecture,
            labels=[label for label in inventory.categories if label not in parser.disabled_labels],
            tags=self._setup.predictable(inventory.tags),
            function_tags=self._setup.predictable(inventory.function_tags),
            completes=parser.completer is not None,
            trains=parser.trains,
            is_blank=parser.is_blank,
        )

    def keep_only(self, words: tuple[str, ...]) -> None:
        """The parser has learnt. Fixes to these words go on from their analysis, until a new tree is wanted."""
        self._analyses = OrderedDict(item for item in self._analyses.items() if item[0] == words)
        self._outdated = words

    def analysis(self, words: Sequence[str], newest: bool = False) -> Analysis:
        key, kept = tuple(words), self._analyses
        if newest and key == self._outdated:
            kept.pop(key, None)
            self._outdated = ()
        if key not in kept:
            kept[key] = self.parser.analyze(words)
            # An analysis holds a table of all spans, so a long sentence counts for more than its words.
            while len(kept) > 1 and sum(len(each) * (1 + len(each) // 100) for each in kept) > _KEPT_WORDS:
                kept.popitem(last=False)
        kept.move_to_end(key)
        return kept[key]


class ModelInfo(TypedDict, total=False):
    name: str
    architecture: str
    labels: list[str]
    tags: list[str]
    function_tags: list[str]
    completes: bool  # whether it has learnt to propose empty elements
    trains: bool  # whether its heads learn from accepted trees, beside its precedents
    is_blank: bool  # whether it has yet to learn its first tree


class Assessment(NamedTuple):
    confidence: dict[Span, float]
    own: Tree  # the parser's tree under the same fixes
    empty_elements: dict[Wordless, float]
    labels: LabelFigures[float]


class RatedTree(NamedTuple):
    tree: Tree
    confidence: dict[Address, float]  # of each wordless subtree that was added


class Ranking(NamedTuple):
    labels: list[tuple[Chain, float]]
    tags: list[tuple[str, float]]  # of the span's first word


class Load(Request[Worker, ModelInfo]):
    """Reads the folder anew, since training may have replaced it. A model that fails changes nothing."""

    setup: Setup

    def answer(self, worker: Worker) -> ModelInfo:
        worker.load(self.setup)
        return worker.info()


class Parse(Request[Worker, Assessment]):
    words: Sequence[str]
    fixes: Sequence[Fix] = ()
    complete: bool = False

    def answer(self, worker: Worker) -> Assessment:
        analysis = worker.analysis(self.words, newest=True)
        tree = predicted(analysis, self.complete, self.fixes)
        return _assessment(analysis, tree, self.fixes, tree)


class Advance(Request[Worker, Edit]):
    """The confidence is asked for later, so that the tree does not wait for it."""

    sentence: Sentence
    edit: Edit
    mode: Mode
    complete: bool = False

    def answer(self, worker: Worker) -> Edit:
        analysis = worker.analysis(self.edit.tree.words, newest=self.mode == "fresh")
        return outcome(self.sentence, self.edit, analysis, self.mode, self.complete)


class Assess(Request[Worker, Assessment]):
    tree: Tree
    fixes: Sequence[Fix]
    complete: bool = False

    def answer(self, worker: Worker) -> Assessment:
        analysis = worker.analysis(self.tree.words)
        return _assessment(analysis, self.tree, self.fixes, predicted(analysis, self.complete, self.fixes))


def _assessment(analysis: Analysis, tree: Tree, fixes: Sequence[Fix], own: Tree) -> Assessment:
    subtrees = wordless_subtrees(tree)
    shares = analysis.completion.confidence(tree, fixes) if subtrees else {}
    empty_elements = {subtrees[address]: share for address, share in shares.items()}
    return Assessment(
        analysis.confidence(tree, fixes), own, empty_elements, analysis.label_confidence(tree, fixes)
    )


class AddMissing(Request[Worker, RatedTree]):
    """The tree with the empty elements that it lacks, and no other change."""

    tree: Tree
    fixes: Sequence[Fix]

    def answer(self, worker: Worker) -> RatedTree:
        completion = worker.analysis(self.tree.words).completion
        tree = completion.add_missing(self.tree, self.fixes)
        added = added_subtrees(self.tree, tree)
        shares = completion.confidence(tree, self.fixes) if added else {}
        return RatedTree(tree, {address: shares.get(address, 0.0) for address in added})


class FindOffers(Request[Worker, list[Offer]]):
    """The wordless subtrees that could go at any of the positions, likeliest first."""

    tree: Tree
    fixes: Sequence[Fix]
    positions: Sequence[int]

    def answer(self, worker: Worker) -> list[Offer]:
        completion = worker.analysis(self.tree.words).completion
        offers = [
            each
            for at in self.positions
            for each in completion.offers(self.tree, at, self.fixes, count=_OFFERS)
        ]
        total = sum(offer.probability for offer in offers) or 1.0  # The annotator says that one is missing.
        offers.sort(key=lambda offer: -offer.probability)
        return [offer._replace(probability=offer.probability / total) for offer in offers]


class Criticize(Request[Worker, list[Suspicion]]):
    tree: Tree
    fixes: Sequence[Fix]

    def answer(self, worker: Worker) -> list[Suspicion]:
        analysis = worker.analysis(self.tree.words)
        own = analysis.decode(self.fixes)
        if own.chains() == self.tree.chains():
            return []
        ours, theirs = (analysis.confidence(tree, self.fixes) for tree in (self.tree, own))
        return list(rejections(self.tree, ours, own, theirs))


class Rank(Request[Worker, Ranking]):
    tree: Tree
    fixes: Sequence[Fix]
    span: Span

    def answer(self, worker: Worker) -> Ranking:
        analysis = worker.analysis(self.tree.words)
        labels = analysis.rank_labels(self.tree, self.span, self.fixes)
        return Ranking(labels, analysis.rank_tags(self.span[0]))


class FindAlternatives(Request[Worker, list[Alternative]]):
    tree: Tree
    fixes: Sequence[Fix]
    span: Span
    mode: Mode
    count: int
    complete: bool = False

    def answer(self, worker: Worker) -> list[Alternative]:
        analysis = worker.analysis(self.tree.words)
        return alternatives(analysis, self.tree, self.fixes, self.span, self.mode, self.count, self.complete)


class BestTrees(Request[Worker, list[tuple[Tree, float]]]):
    words: Sequence[str]
    fixes: Sequence[Fix]
    count: int

    def answer(self, worker: Worker) -> list[tuple[Tree, float]]:
        return worker.analysis(self.words).best_trees(self.count, self.fixes)
