"""Two models on the same dev sentences: which is better, by how much, and on which labels."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import Any

from parser_core.parsing.parser import Parser
from parser_core.training.simulation import simulate_sentence
from parser_core.trees.scoring import Score, percent, score_labels, score_sentence
from parser_core.trees.tree import Tree

_LEAST_WORDS = 300  # scored even when the time is up
_MOST_STEP_WORDS = 6000
_MOST_SIMULATED_WORDS = 3000


class ScoreSheet:
    """One model's results on the first sentences of a dev set. It grows for as long as there is time."""

    def __init__(self, parser: Parser, dev: Sequence[Tree], ignore_labels: Collection[str] = ()) -> None:
        self.parser, self.dev, self.ignore_labels = parser, dev, ignore_labels
        self.trees: list[Tree] = []
        self.scores: list[Score] = []
        self._words, self._seconds = 0, 0.0

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def total(self) -> Score:
        return sum(self.scores, Score())

    @property
    def seconds_a_word(self) -> float:
        return self._seconds / max(self._words, 1)

    def extend(self, sentences: int | None = None) -> ScoreSheet:
        """By default, to the end of the dev set."""
        began, gold = time.monotonic(), self.dev[len(self) : sentences]
        words = [tree.words for tree in gold]
        for wanted, found in zip(gold, self.parser.parse(words), strict=True):
            self.trees.append(found)
            self.scores.append(score_sentence(wanted, found, self.ignore_labels))
        self._words += sum(map(len, words))
        self._seconds += time.monotonic() - began
        return self

    def by_label(self) -> dict[str, Score]:
        totals: dict[str, Score] = defaultdict(Score)
        for wanted, found in zip(self.dev, self.trees, strict=False):
            for label, score in score_labels(wanted, found, self.ignore_labels).items():
                totals[label] += score
        return totals


def extend_together(
    sheets: Sequence[ScoreSheet], seconds_left: Callable[[], float], most_words: float = math.inf
) -> None:
    """Scores the same sentences on every sheet, until the dev set, the words or the time are used up."""
    before = [0, *accumulate(len(tree.word_leaves()) for tree in sheets[0].dev)]
    done = max(map(len, sheets))
    while True:
        for sheet in sheets:
            sheet.extend(done)
        pace = sum(sheet.seconds_a_word for sheet in sheets)
        affordable = 0.7 * seconds_left() / pace if pace else 0
        room = max(min(affordable, _MOST_STEP_WORDS, most_words - before[done]), _LEAST_WORDS - before[done])
        reach = done
        while reach + 1 < len(before) and (not reach or before[reach + 1] - before[done] <= room):
            reach += 1
        if reach == done:
            return
        done = reach


def is_no_worse(new: ScoreSheet, old: ScoreSheet, margin: float = 0.0) -> bool:
    """Whether the new F1 reaches the old one plus `margin` standard errors of their difference."""
    totals = new.total, old.total

    def pull(score: Score, total: Score) -> float:
        """How far a sentence moves its model's F1, to first order."""
        brackets = score.gold + score.predicted
        return (200 * score.matched - total.f1 * brackets) / max(total.gold + total.predicted, 1)

    pairs = zip(new.scores, old.scores, strict=True)
    error = math.hypot(*(pull(ours, totals[0]) - pull(theirs, totals[1]) for ours, theirs in pairs))
    return totals[0].f1 >= totals[1].f1 + margin * error


def summary(before: ScoreSheet | None, after: ScoreSheet, fixes_seconds: float | None) -> dict[str, Any]:
    """The figures of a run's "finished" event."""
    return {
        "dev_sentences": len(after.dev),
        "before": before.total.figures() if before else None,
        "after": after.total.figures(),
        "labels": label_table(before, after),
        "fixes": None if fixes_seconds is None else count_fixes(before, after, fixes_seconds),
    }


def label_table(before: ScoreSheet | None, after: ScoreSheet) -> list[dict[str, Any]]:
    """Each gold label, commonest first, with its count and F1."""
    old = before.by_label() if before else None
    return [
        {
            "label": label,
            "count": score.gold,
            "before": None if old is None else round(old[label].f1, 2),
            "after": round(score.f1, 2),
        }
        for label, score in sorted(after.by_label().items(), key=lambda pair: (-pair[1].gold, pair[0]))
        if score.gold
    ]


def count_fixes(before: ScoreSheet | None, after: ScoreSheet, seconds: float) -> dict[str, Any]:
    """The simulated annotator's fixes per 100 words, on as many sentences as both models finish in time."""
    deadline = time.monotonic() + seconds
    sheets = {"after": after} | ({"before": before} if before else {})
    fixes, words = dict.fromkeys(sheets, 0), 0
    for gold in after.dev:
        for name, sheet in sheets.items():
            analysis = sheet.parser.analyze(gold.words)
            fixes[name] += simulate_sentence(analysis, gold, ignore_labels=sheet.ignore_labels).fixes
        words += len(gold.word_leaves())
        if words >= _MOST_SIMULATED_WORDS or time.monotonic() > deadline:
            break
    return {
        "before": None,
        **{name: round(percent(n, words), 2) for name, n in fixes.items()},
        "words": words,
    }
