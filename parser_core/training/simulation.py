"""The simulated annotator, who fixes the first wrong span until the tree equals the gold tree."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import astuple, dataclass, replace
from typing import Literal

from parser_core.corpus.sentence import Origin, Sentence, shown_tree
from parser_core.edits.fixing import add_fixes
from parser_core.parsing.latitude import Mode
from parser_core.parsing.parser import Analysis
from parser_core.parsing.route import advance
from parser_core.trees.completion_scores import CompletionEdits, count_edits
from parser_core.trees.fixes import Fix, Forbid, Require, crosses
from parser_core.trees.scoring import percent
from parser_core.trees.tree import Chain, Span, Tree

ORDERS = {
    "up": lambda span: (span[1] - span[0], span[0]),
    "down": lambda span: (span[0], span[0] - span[1]),
}


@dataclass(frozen=True)
class Effort:
    words: int = 0
    fixes: int = 0
    redecodes: int = 0
    breaking: int = 0  # re-decodes that broke a bracket that was right
    broken: int = 0  # such brackets

    def __add__(self, other: Effort) -> Effort:
        return Effort(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def per_100_words(self) -> float:
        return percent(self.fixes, self.words)


def _compared(tree: Tree, ignore_labels: Collection[str]) -> dict[Span, Chain]:
    kept = {
        span: tuple(n for n in chain if n and n not in ignore_labels) for span, chain in tree.chains().items()
    }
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
) -> Effort:
    """The work of correcting `start`, or the parser's tree. In the mode "off" there is no re-decoding."""
    return _corrected(analysis, gold, order, mode, start, ignore_labels)[0]


def simulate_whole_sentence(
    analysis: Analysis,
    gold: Tree,
    order: str = "up",
    mode: Mode = "decode",
    start: Tree | None = None,
    ignore_labels: Collection[str] = (),
) -> tuple[Effort, CompletionEdits]:
    """As `simulate_sentence`, completing after each fix; and what is still wrong on the right skeleton."""
    effort, sentence = _corrected(analysis, gold, order, mode, start, ignore_labels, complete=True)
    return effort, count_edits(gold, shown_tree(sentence), ignore_labels)


def _corrected(
    analysis: Analysis,
    gold: Tree,
    order: str,
    mode: Mode | Literal["off"],
    start: Tree | None,
    ignore_labels: Collection[str],
    complete: bool = False,
) -> tuple[Effort, Sentence]:
    first = start or analysis.decode()
    sentence = Sentence.of(analysis.complete(first) if complete else first, origin=Origin.PREDICTED)

    def make(tree: Tree, fix: Fix) -> Tree:
        nonlocal sentence
        edit = add_fixes(tree, sentence.fixes, [fix])
        sentence = (
            advance(sentence, edit) if mode == "off" else advance(sentence, edit, analysis, mode, complete)
        )
        return shown_tree(sentence)

    effort = correct(shown_tree(sentence), gold, order, make, ignore_labels)
    return replace(effort, redecodes=0) if mode == "off" else effort, sentence


def correct(
    tree: Tree, gold: Tree, order: str, make: Callable[[Tree, Fix], Tree], ignore_labels: Collection[str] = ()
) -> Effort:
    """The annotator itself. `make` carries out one fix, and returns the tree that follows."""
    wanted, found = _compared(gold, ignore_labels), _compared(tree, ignore_labels)
    fixes: list[Fix] = []
    broken = []
    while fix := next_fix(wanted, found, order):
        if fix in fixes:
            raise RuntimeError(f"{fix} did not hold in {tree}")
        fixes.append(fix)
        tree = make(tree, fix)
        before, found = found, _compared(tree, ignore_labels)
        broken.append(sum(before.get(span) == chain != found.get(span) for span, chain in wanted.items()))
    return Effort(len(gold.words), len(fixes), len(fixes), sum(map(bool, broken)), sum(broken))
