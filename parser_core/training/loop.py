"""The training loop of every architecture that is trained with torch."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from parser_core.basics.errors import InputError
from parser_core.completion.fitting import FitPlan
from parser_core.encoder.device import training_device
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser, save_network
from parser_core.parsing.examples import Example
from parser_core.parsing.parser import Parser
from parser_core.training import checkpoint, comparison, setup, workspace
from parser_core.training.budget import Budget
from parser_core.training.capacity import MEMORY_ADVICE, check_capacity
from parser_core.training.cards import make_card
from parser_core.training.comparison import ScoreSheet
from parser_core.training.completing import Completed, completer_of, suits, teach_completion
from parser_core.training.data import Data, read_data
from parser_core.training.heads_run import train_heads
from parser_core.training.inspection import inspect_data
from parser_core.training.job import Job
from parser_core.training.starts import Start, start_of
from parser_core.training.variations import vary
from parser_core.trees.tree import Tree
from parser_core.trees.wordless import writes_empty_elements

Report = Callable[[dict[str, Any]], None]

_EVALUATIONS = 10  # at most, in one run
_LEAST_STEPS = 300  # Small data gets more than the usual epochs, to reach these steps,
_MOST_EPOCHS = 30  # but no more than this.
_COMPLETION_EPOCHS = 4  # for each of the parser's, since they cost much less
_LONG_RUN_SECONDS = 300  # worth a checkpoint before completion is trained
_PARTIAL_DEV_MARGIN = 2.0  # standard errors


def train(
    job: Job,
    report: Report = lambda _: None,
    stopped: Callable[[], bool] = lambda: False,
    began: float | None = None,
    only_completion: bool = False,
    only_parser: bool = False,
) -> dict[str, Any]:
    """Trains until the epochs or the minutes are spent or `stopped()`, and writes the best model on dev.

    `report` gets "checked", "started", "step", "evaluated", "closing" and "completing" events, and the result is
    the "finished" event. The minutes count from `began`, a reading of the monotonic clock.
    """
    budget = Budget(job.minutes, time.monotonic() if began is None else began, job.count_fixes)
    job.check()
    model_format.check_replaceable(Path(job.output))
    try:
        with workspace.occupy(job):
            named, data = job.starting_model(), read_data(job)
            start = Start(named) if only_completion else start_of(job, data.trees)
            report(inspect_data(job, None if start.heads and start.heads.is_blank else start.folder, data))
            if only_completion:
                return _add_completion(job, start.folder, data, budget, report, stopped)
            if start.heads:
                return train_heads(job, start, data, budget, report, stopped)
            data = replace(data, whole_trees=()) if only_parser else data
            return _Run(job, start.folder, data, budget, report).run(stopped, start.choice)
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise InputError(f"there is too little memory to train; {MEMORY_ADVICE}") from error
    except RuntimeError as error:  # torch has no class of its own for a failed allocation on the CPU.
        raise InputError(
            f"training failed ({error}); if there is too little memory, {MEMORY_ADVICE}"
        ) from error


def _plan(
    job: Job, budget: Budget, report: Report, stopped: Callable[[], bool], epochs: float | None
) -> FitPlan:
    def on_step(fraction: float) -> None:
        report({"event": "completing", "fraction": fraction})

    return FitPlan(job.seed, epochs or math.inf, job.hidden, budget.left_to_complete, stopped, on_step)


def _write_model(job: Job, source: Path, card: dict[str, Any], completion: Completed | None) -> None:
    files = model_format.with_completion(source, completion.completer.to_files() if completion else {})
    card |= {"completion": completion.figures} if completion and completion.figures else {}
    model_format.write_folder(Path(job.output), files | {model_format.CARD: model_format.json_bytes(card)})


def _add_completion(
    job: Job, start: Path | None, data: Data, budget: Budget, report: Report, stopped: Callable[[], bool]
) -> dict[str, Any]:
    """Trains a model's completion, and leaves its parser as it is."""
    if start is None:
        raise InputError("completion needs a model to start from; name it with --from")
    if not writes_empty_elements([tree for tree, _ in data.whole_trees]):
        raise InputError("the trees have no empty elements to learn from", job.sources[0].path)
    parser = load_parser(start)
    if parser.trains:
        raise InputError("this model learns completion together with its parser; leave out --completion-only")
    report(checkpoint.RunProgress().started(training_device()))
    plan, dev = _plan(job, budget, report, stopped, job.epochs), _shuffled_dev(job, data)
    outcome = teach_completion(parser, completer_of(parser), data.whole_trees, dev, job.ignore_labels, plan)
    if outcome is None:
        raise InputError("training ended before it began, so no model was written")
    corpora = [source.shared_name for source in job.sources]
    outcome.figures.update(corpora=corpora, seed=job.seed, minutes=round(budget.spent / 60, 1))
    _write_model(job, start, model_format.read_stored_card(start), outcome)
    return {"event": "completed", "model": job.output, "completion": outcome.figures, "seconds": budget.spent}


def _shuffled_dev(job: Job, data: Data) -> list[Tree]:
    return random.Random(job.seed).sample(data.dev, len(data.dev))


class _Run:
    def __init__(self, job: Job, start: Path | None, data: Data, budget: Budget, report: Report) -> None:
        self.job, self.start, self.data, self.budget, self.report = job, start, data, budget, report
        torch.manual_seed(job.seed)
        self.network, former_shapes = setup.build_network(job, start, data.examples)
        check_capacity(self.network, job.workspace)
        self.stepper = setup.Stepper(self.network, former_shapes, job.fan_in_sgd)
        self.varied = job.encoder is not None if job.variations is None else job.variations
        self.stream = data.with_more_questions() if self.varied else data
        least_batch = setup.ADAPTING_BATCH_WORDS if start else self.network.batch_words
        epoch = self.stream.epoch_words
        usual = max(self.network.default_epochs, min(_LEAST_STEPS * least_batch / epoch, _MOST_EPOCHS))
        self.planned_words = (job.epochs or usual) * epoch
        self.dev = _shuffled_dev(job, data)
        self.dev_lengths = [len(tree.word_leaves()) for tree in self.dev]
        self.before: ScoreSheet | None = None  # of the starting model, or of the baseline
        self.best: ScoreSheet | None = None
        self.identity = checkpoint.identity(job)
        grows = self.network.settings.get("encoder_shape") is not None
        batch_words = (
            setup.batch_words(least_batch, self.planned_words, job.minutes) if grows else least_batch
        )
        self.progress = checkpoint.RunProgress(batch_words=batch_words)
        if job.resume and workspace.can_resume(job):
            optimizer = self.stepper.optimizer
            self.progress = checkpoint.load_checkpoint(job.workspace, self.network, optimizer, self.identity)
            self.progress.batch_words = self.progress.batch_words or least_batch
            budget.began -= self.progress.seconds

    def run(self, stopped: Callable[[], bool], start_choice: str) -> dict[str, Any]:
        progress, budget = self.progress, self.budget
        self.report(progress.started(training_device(), start_choice))
        self._score_earlier_models()
        inherited = completer_of(self.before.parser) if self.start and self.before else None
        sample = [tree for tree, _ in self.data.whole_trees[:500]]
        self.completer = inherited if inherited and sample and suits(inherited, sample) else None
        budget.teaches_completion = bool(self.completer) or writes_empty_elements(sample)
        # The paper's SGD takes one sentence a step.
        batches = self.stream.batches(1 if self.job.fan_in_sgd else progress.batch_words, self.job.seed)
        saved = evaluated = budget.spent
        for batch in islice(batches, progress.steps, None):
            if progress.fraction >= 1:
                break
            if stopped():
                budget.stopped_at = budget.spent
                break
            self._step(batch)
            due = progress.fraction - progress.evaluated_at >= 1 / _EVALUATIONS and progress.fraction < 0.95
            # Until a model of this kind has been scored, nothing says how much time to keep for the end.
            unmeasured = self.start is None and self.best is None
            if due and (unmeasured or budget.affords_evaluation(budget.spent - evaluated)):
                self._evaluate()
                self._save()
                saved = evaluated = budget.spent
            elif progress.fraction < 1 and budget.wants_checkpoint(budget.spent - saved):
                self._save()
                saved = budget.spent
        return self._finish(stopped)

    def _score_earlier_models(self) -> None:
        progress = self.progress
        if reference := self.start or self.job.baseline:
            began = time.monotonic()
            self.before = self._sheet(model_format.find_model(reference))
            self.budget.storing_cost = 2.5 * (time.monotonic() - began)  # a guess, until one is stored
            f1 = self._score_sample(self.before)
            if progress.start_f1 is None:
                progress.start_f1 = f1
                self.report(progress.evaluated(f1))
        if progress.best_step is not None:
            self.best = self._sheet(workspace.model_at(self.job, progress.best_step))
            self._score_sample(self.best)
        # Only now, so that a start that fails leaves an earlier run's checkpoint alone.
        if not progress.steps:
            workspace.clear(self.job)

    def _step(self, batch: Sequence[Example]) -> None:
        progress, budget, began = self.progress, self.budget, time.monotonic()
        chance = random.Random(f"{self.job.seed} {progress.steps}")
        words = sum(len(example.words) for example in batch)
        # A step's share of the run is that of the words left or of the time left, whichever is more.
        # The learning rate follows it, and so reaches zero whichever budget runs out first.
        share = words / max(self.planned_words - progress.words, words)
        middle = progress.fraction + share * (1 - progress.fraction) / 2
        gentle = self.start is not None and self.job.rate is None
        loss = self.stepper.step(
            [vary(example, chance) for example in batch] if self.varied else batch,
            chance,
            1.0 if self.job.fan_in_sgd else setup.scheduled_rate(middle, adapting=gentle),
            words,
            setup.adapting_rate(progress.start_f1 or 0) if gentle else self.job.rate or 1.0,
        )
        budget.step_cost = max(time.monotonic() - began, 1e-6)
        share = max(share, budget.step_cost / (max(budget.left_to_train(), 0) + budget.step_cost))
        progress.steps += 1
        progress.words += words
        progress.fraction = 1.0 if share >= 1 else progress.fraction + share * (1 - progress.fraction)
        left = budget.spent * (1 - progress.fraction) / progress.fraction + budget.closing_seconds
        self.report(progress.stepped(budget.spent, max(0.0, min(left, budget.total - budget.spent)), loss))

    def _save(self) -> None:
        progress, began = self.progress, time.monotonic()
        progress.seconds = self.budget.spent
        checkpoint.save_checkpoint(
            self.job.workspace, self.network, self.stepper.optimizer, progress, self.identity
        )
        # A model goes only once no checkpoint names it.
        best = workspace.model_at(self.job, progress.best_step or 0)
        workspace.clear(self.job, workspace.CHECKPOINT, workspace.START, best.name)
        self.budget.checkpoint_cost = time.monotonic() - began

    def _sheet(self, folder: Path) -> ScoreSheet:
        """Models are scored as they are stored, so that the figure is the one that their user gets."""
        # Building a network draws numbers, and must not change the run.
        with torch.random.fork_rng(devices=[]):
            return ScoreSheet(load_parser(folder), self.dev, self.job.ignore_labels)

    def _score_sample(self, sheet: ScoreSheet) -> float:
        progress, budget = self.progress, self.budget
        if not progress.sample_size:
            deadline = budget.spent + budget.sample_seconds
            comparison.extend_together([sheet], lambda: deadline - budget.spent, budget.sample_words)
            progress.sample_size = len(sheet)
        sheet.extend(progress.sample_size)
        pace = sheet.seconds_a_word + (self.before.seconds_a_word if self.before else 0)
        budget.sample_cost = sheet.seconds_a_word * sum(self.dev_lengths[: len(sheet)])
        budget.rest_cost = pace * sum(self.dev_lengths[len(sheet) :])
        return sheet.total.f1

    def _evaluate(self) -> None:
        progress, began = self.progress, time.monotonic()
        folder = workspace.model_at(self.job, progress.steps)
        save_network(self.network, folder, {})
        sheet = self._sheet(folder)
        self.budget.storing_cost = time.monotonic() - began
        f1 = self._score_sample(sheet)
        progress.evaluated_at = progress.fraction
        # The best that the run has made is kept even if it trails the start on the sample: all of dev decides.
        if self.best is None or f1 >= self.best.total.f1:
            self.best, progress.best_step = sheet, progress.steps
        self.report(progress.evaluated(f1))

    def _completion(self, parser: Parser, stopped: Callable[[], bool]) -> Completed | None:
        """A run that was stopped keeps the starting model's, and trains it when it is resumed."""
        job = self.job
        if self.budget.stopped_at is not None or not self.budget.teaches_completion:
            return Completed(self.completer, {}) if self.completer else None
        plan = _plan(job, self.budget, self.report, stopped, job.epochs and _COMPLETION_EPOCHS * job.epochs)
        return teach_completion(
            parser, self.completer, self.data.whole_trees, self.dev, job.ignore_labels, plan
        )

    def _finish(self, stopped: Callable[[], bool]) -> dict[str, Any]:
        job, progress, budget, before = self.job, self.progress, self.budget, self.before
        if not progress.steps:
            raise InputError("training was stopped before it began, so no model was written")
        self.report({"event": "closing"})
        if progress.evaluated_at < progress.fraction:
            self._evaluate()
        if progress.fraction < 1 or (budget.teaches_completion and budget.spent > _LONG_RUN_SECONDS):
            self._save()
        assert self.best and progress.best_step
        after, winner = self.best, workspace.model_at(job, progress.best_step)
        comparison.extend_together([after, before] if before else [after], budget.left_to_score)
        # Where the time did not reach to all of dev, only a clear win says that the whole would agree.
        margin = _PARTIAL_DEV_MARGIN if len(after) < len(self.dev) else 0.0
        if self.start and before and not comparison.is_no_worse(after, before, margin):
            after, winner = before, self.start
        completion = self._completion(after.parser, stopped)
        progress.seconds = budget.spent
        card = make_card(job, self.start, self.data, progress, after.total, kept_start=winner == self.start)
        _write_model(job, winner, card | job.card, completion)
        if progress.fraction >= 1:
            (job.workspace / workspace.CHECKPOINT).unlink(missing_ok=True)
        return {
            "event": "finished",
            "model": str(job.output),
            "stopped": progress.fraction < 1,
            "kept_start": winner == self.start,
            "completion": (completion.figures or None) if completion else None,
            **comparison.summary(before, after, budget.fixes_seconds if job.count_fixes else None),
            "seconds": budget.spent,
        }
