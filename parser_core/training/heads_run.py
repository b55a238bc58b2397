"""A run whose start learns tree by tree. It is the same learning as in the window, on all the trees at once."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.encoder.device import DeviceChoice
from parser_core.learning.parser import HeadsParser
from parser_core.learning.trainer import Trainer
from parser_core.models.architectures import load_parser
from parser_core.training import comparison
from parser_core.training.budget import Budget
from parser_core.training.cards import make_card
from parser_core.training.checkpoint import RunProgress
from parser_core.training.comparison import ScoreSheet
from parser_core.training.data import Data
from parser_core.training.job import Job
from parser_core.training.starts import Start
from parser_core.trees.labels import category
from parser_core.trees.tree import Leaf, Tree

_EVALUATIONS, _SAMPLE = 3, 40  # along the way, each of so many dev sentences
_TRAINING_SHARE = 0.8  # of the minutes


def _without_labels(tree: Tree, labels: Collection[str]) -> Tree:
    def spliced(node: Tree, children: list[list[Tree | Leaf]]) -> list[Tree | Leaf]:
        daughters = [daughter for child in children for daughter in child]
        return daughters if category(node.label) in labels else [Tree(node.label, tuple(daughters))]

    def alone(leaf: Leaf) -> list[Tree | Leaf]:
        return [leaf]

    return Tree("", tuple(tree.fold(alone, spliced))) if labels else tree


def train_heads(
    job: Job,
    start: Start,
    data: Data,
    budget: Budget,
    report: Callable[[dict[str, Any]], None],
    stopped: Callable[[], bool],
) -> dict[str, Any]:
    """Its events are those of `loop.train`. It leaves no checkpoint: its model can be trained further as it is."""
    assert start.heads
    trainer, progress = Trainer(start.heads, job.seed), RunProgress()
    trees = [_without_labels(tree, job.ignore_labels) for tree in data.trees]
    report(progress.started(DeviceChoice("cpu"), start.choice))

    def sheet() -> ScoreSheet:
        return ScoreSheet(HeadsParser(trainer.scorer), data.dev, job.ignore_labels)

    def on_step(fraction: float) -> None:
        progress.fraction = fraction = min(max(fraction, budget.spent / budget.total / _TRAINING_SHARE), 1.0)
        progress.words = trainer.words_seen
        report(progress.stepped(budget.spent, budget.spent * (1 - fraction) / fraction, trainer.loss))
        if progress.evaluated_at + 1 / (_EVALUATIONS + 1) <= fraction < 0.9:
            progress.evaluated_at = fraction
            report(progress.evaluated(sheet().extend(_SAMPLE).total.f1))

    def is_over() -> bool:
        return stopped() or (trainer.words_seen > 0 and budget.spent > _TRAINING_SHARE * budget.total)

    reference = start.heads if not start.heads.is_blank else job.baseline and load_parser(job.baseline)
    before = ScoreSheet(reference, data.dev, job.ignore_labels) if reference else None
    trainer.follow(trees, on_step, is_over, job.epochs)
    if not trainer.words_seen:
        raise InputError("training was stopped before it began, so no model was written")
    report({"event": "closing"})
    if stopped():
        budget.stopped_at = budget.spent
    after = sheet()
    comparison.extend_together([after, before] if before else [after], budget.left_to_score)
    kept_start = bool(before and reference is start.heads and not comparison.is_no_worse(after, before))
    if before and kept_start:
        after, trainer = before, Trainer(start.heads)
    elif data.held_out and not is_over():  # A small treebank cannot spare a tenth of its trees.
        trainer.follow(
            [*trees, *(_without_labels(tree, job.ignore_labels) for tree in data.dev)], stopped=is_over
        )
    progress.words, progress.seconds = trainer.words_seen, budget.spent
    card = make_card(job, start.folder, data, progress, after.total, kept_start)
    if data.held_out and not kept_start:
        card["note"] = "The dev figures were taken before the held-out sentences were learnt too."
    trainer.save(Path(job.output), card | job.card)
    return {
        "event": "finished",
        "model": str(job.output),
        "stopped": False,
        "kept_start": kept_start,
        "completion": None,
        **comparison.summary(before, after, budget.fixes_seconds if job.count_fixes else None),
        "seconds": budget.spent,
    }
