"""The simulated annotator, who fixes the first wrong span until the tree equals the gold tree."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from parser_core.basics.counts import Counts
from parser_core.corpus.sentence import Origin, Sentence, shown_tree
from parser_core.edits.fixing import add_fixes
from parser_core.edits.regrouping import Phrases
from parser_core.parsing.latitude import Mode
from parser_core.parsing.parser import Analysis
from parser_core.parsing.route import advance
from parser_core.training.gesturing import Gesture, best_gesture
from parser_core.trees.completion_scores import CompletionEdits, count_edits
from parser_core.trees.fixes import Fix, Forbid, Require, crosses, unmet
from parser_core.trees.scheme import Scheme
from parser_core.trees.scoring import percent
from parser_core.trees.tree import Chain, Span, Tree

ORDERS = {
    "up": lambda span: (span[1] - span[0], span[0]),
    "down": lambda span: (span[0], span[0] - span[1]),
}


@dataclass(frozen=True)
class SimulatedEffort(Counts):
    words: int = 0
    fixes: int = 0
    redecodes: int = 0
    breaking: int = 0  # re-decodes that broke a bracket that was right
    broken: int = 0  # such brackets

    @property
    def per_100_words(self) -> float:
        return percent(self.fixes, self.words)


def _compared(chains: Mapping[Span, Chain], ignore_labels: Collection[str]) -> dict[Span, Chain]:
    kept = {span: tuple(n for n in chain if n and n not in ignore_labels) for span, chain in chains.items()}
    return {span: chain for span, chain in kept.items() if chain}


def needed_fixes(gold: Mapping[Span, Chain], found: Mapping[Span, Chain], order: str) -> list[Fix]:
    """A wrong span that crosses a gold one is passed over: pinning the gold one removes it."""
    wrong = [span for span in gold.keys() | found.keys() if gold.get(span) != found.get(span)]
    return [
        Require(*span, *gold[span]) if span in gold else Forbid(*span)
        for span in sorted(wrong, key=ORDERS[order])
        if span in gold or not any(crosses(span, other) for other in gold)
    ]


def next_fix(gold: Mapping[Span, Chain], found: Mapping[Span, Chain], order: str) -> Fix | None:
    return next(iter(needed_fixes(gold, found, order)), None)


def simulate_sentence(
    analysis: Analysis,
    gold: Tree,
    order: str = "up",
    mode: Mode | Literal["off"] = "decode",
    start: Tree | None = None,
    ignore_labels: Collection[str] = (),
    gestures: Scheme | None = None,
) -> SimulatedEffort:
    """The work of correcting `start`, or the parser's tree. In the mode "off" there is no re-decoding.

    Given a scheme for its `gestures`, the annotator makes one wherever it does the work of several fixes.
    """
    return _corrected(analysis, gold, order, mode, start, ignore_labels, gestures)[0]


def simulate_whole_sentence(
    analysis: Analysis,
    gold: Tree,
    order: str = "up",
    mode: Mode = "decode",
    start: Tree | None = None,
    ignore_labels: Collection[str] = (),
    gestures: Scheme | None = None,
) -> tuple[SimulatedEffort, CompletionEdits]:
    """As `simulate_sentence`, completing after each fix; and what is still wrong on the right skeleton."""
    effort, sentence = _corrected(analysis, gold, order, mode, start, ignore_labels, gestures, complete=True)
    return effort, count_edits(gold, shown_tree(sentence), ignore_labels)


def _corrected(
    analysis: Analysis,
    gold: Tree,
    order: str,
    mode: Mode | Literal["off"],
    start: Tree | None,
    ignore_labels: Collection[str],
    gestures: Scheme | None,
    complete: bool = False,
) -> tuple[SimulatedEffort, Sentence]:
    first = start or analysis.decode()
    sentence = Sentence(tree=analysis.complete(first) if complete else first, origin=Origin.PREDICTED)

    def make(tree: Tree, step: Fix | Gesture) -> Tree:
        nonlocal sentence
        fixes = sentence.fixes
        edit = step.edit(fixes) if isinstance(step, Gesture) else add_fixes(tree, fixes, [step])
        sentence = (
            advance(sentence, edit) if mode == "off" else advance(sentence, edit, analysis, mode, complete)
        )
        return shown_tree(sentence)

    effort = correct(shown_tree(sentence), gold, order, make, ignore_labels, gestures)
    return replace(effort, redecodes=0) if mode == "off" else effort, sentence


def correct(
    tree: Tree,
    gold: Tree,
    order: str,
    make: Callable[[Tree, Fix | Gesture], Tree],
    ignore_labels: Collection[str] = (),
    gestures: Scheme | None = None,
) -> SimulatedEffort:
    """The annotator itself. `make` carries out one fix or gesture, and returns the tree that follows."""
    compared = partial(_compared, ignore_labels=ignore_labels)
    wanted, found = compared(gold.chains()), compared(tree.chains())
    broken: list[int] = []  # by each edit
    while fix := next_fix(wanted, found, order):
        # Pins and bans alone are sure to come to an end.
        scheme = gestures if len(broken) < len(wanted) else None
        gesture = best_gesture(Phrases(tree, scheme), wanted, compared) if scheme else None
        tree = make(tree, gesture or fix)
        if not gesture and unmet([fix], tree):
            raise RuntimeError(f"{fix} did not hold in {tree}")
        before, found = found, compared(tree.chains())
        broken.append(sum(before.get(span) == chain != found.get(span) for span, chain in wanted.items()))
    return SimulatedEffort(len(gold.words), len(broken), len(broken), sum(map(bool, broken)), sum(broken))
