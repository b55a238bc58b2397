"""Teaching a trained parser's completion, and judging it against the one that the model had before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from operator import eq
from typing import Any

from parser_core.basics.batching import by_words
from parser_core.completion.completer import Completer, NetworkCompletion
from parser_core.completion.fitting import FitPlan, fit
from parser_core.completion.row import TokenRow
from parser_core.edits.working_tree import WorkingTree
from parser_core.parsing.parser import Analysis, Parser
from parser_core.trees.completion_scores import CompletionEdits, count_edits
from parser_core.trees.labels import split_label
from parser_core.trees.scoring import percent
from parser_core.trees.tree import Leaf, Tree, build_tree
from parser_core.trees.wordless import writes_empty_elements

_LEAST_KNOWN = 0.8  # of the brackets; with fewer, the trees are in another scheme than a completion's
_JUDGED_WORDS = (200, 12_000)
_JUDGED_WORDS_A_SECOND = 25  # of the whole time
_JUDGING_SHARE, _MOST_JUDGING_SECONDS = 0.05, 30
_PARSER_WEIGHTS = (0.3, 0.5, 0.15, 0.75, 1.0)  # The first of those that tie is taken.


@dataclass(frozen=True)
class Completed:
    completer: Completer  # the new one or, where that is worse, the old
    figures: dict[str, Any]  # for the card and the report


def completer_of(parser: Parser | None) -> Completer | None:
    return parser.completer if parser and isinstance(parser.completer, Completer) else None


def suits(completer: Completer, trees: Iterable[Tree]) -> bool:
    names = [name for tree in trees for _, _, name in tree.brackets()]
    return sum(name in completer.vocabulary.category_ids for name in names) >= _LEAST_KNOWN * len(names)


def teach_completion(
    parser: Parser,
    start: Completer | None,
    trees: Sequence[tuple[Tree, str]],
    dev: Sequence[Tree],
    ignore_labels: Collection[str],
    plan: FitPlan,
) -> Completed | None:
    """None where there is no completion to start from, and either no empty elements or no time to learn them."""
    sample = [tree for tree, _ in trees[:500]]
    start = start if start and suits(start, sample) else None
    taught: Iterable[tuple[Tree, str]] = trees
    if not writes_empty_elements(sample):
        if not (start and trees):
            return None
        # Tags and function tags follow the user's trees, and empty elements stay as they were predicted.
        taught = ((start(parser, parser.analyze(tree.words)).add_missing(tree), name) for tree, name in trees)
    seconds = plan.seconds_left()
    reserve = min(_JUDGING_SHARE * seconds, _MOST_JUDGING_SECONDS)
    new, seen = fit(parser, start, taught, replace(plan, seconds_left=lambda: plan.seconds_left() - reserve))
    if not (seen or start):
        return None
    words = _JUDGED_WORDS[0] if plan.stopped() else _JUDGED_WORDS_A_SECOND * seconds
    words = int(min(max(words, _JUDGED_WORDS[0]), _JUDGED_WORDS[1]))
    gold = next(by_words((tree for tree in dev if tree.brackets()), lambda tree: len(tree.words), words))
    judge = _Judge(parser, gold, ignore_labels)
    new.settings["parser_weights"] = judge.best_parser_weights(new)
    after, before = judge.edits(new), judge.edits(start) if start else []
    if start and sum(it.total for it in before) < sum(it.total for it in after):
        new, after, seen = start, before, 0
    figures = {"words_seen": seen, "dev_words": judge.words, "edits_per_100_words": judge.rates(after)}
    figures |= {"edits_before": judge.rates(before)} if start else {}
    return Completed(new, figures)


class _Judge:
    """Completes the right skeletons of some dev trees."""

    def __init__(self, parser: Parser, gold: Sequence[Tree], ignore_labels: Collection[str]) -> None:
        self._parser, self._ignore_labels = parser, ignore_labels
        self._counts_empty = writes_empty_elements(gold)
        self._cases: list[tuple[Tree, Tree, Analysis]] = [
            (tree, build_tree([Leaf("XX", w) for w in tree.words], tree.chains()), parser.analyze(tree.words))
            for tree in gold
        ]
        self.words = sum(len(tree.words) for tree in gold)

    def best_parser_weights(self, completer: Completer) -> dict[str, float]:
        right_tags, right_sets = Counter[float](), Counter[float]()
        for gold, skeleton, analysis in self._cases:
            completion = NetworkCompletion(completer, self._parser, analysis)
            reading, tags = completion.read(TokenRow(WorkingTree(skeleton)), ()), gold.tags
            wanted = [set(split_label(label).function_tags) for _, _, label in gold.labelled_brackets()]
            for weight in _PARSER_WEIGHTS:
                right_tags[weight] += sum(map(eq, tags, completion.labeller.tags(reading, weight)))
                found = completion.labeller.function_tags(reading, weight, [None] * len(tags))
                right_sets[weight] += sum(
                    map(eq, wanted, (set(found.get(it, ())) for it in reading.row.brackets))
                )
        return {"tags": right_tags.most_common()[0][0], "function_tags": right_sets.most_common()[0][0]}

    def edits(self, completer: Completer) -> list[CompletionEdits]:
        found = []
        for gold, skeleton, analysis in self._cases:
            whole = completer(self._parser, analysis).complete(skeleton, (), [None] * len(analysis.words))
            edits = count_edits(gold, whole, self._ignore_labels)
            found.append(edits if self._counts_empty else replace(edits, empty_elements=0))
        return found

    def rates(self, edits: Iterable[CompletionEdits]) -> dict[str, float]:
        total = sum(edits, CompletionEdits())
        return {name: round(percent(number, self.words), 2) for name, number in asdict(total).items()}
