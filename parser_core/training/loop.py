"""The one training loop, for every architecture."""

from __future__ import annotations

import hashlib
import math
import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from parser_core import models
from parser_core.architectures import load_parser, save_network
from parser_core.batching import by_words
from parser_core.errors import InputError
from parser_core.examples import Example
from parser_core.training import checkpoint
from parser_core.training.cards import make_card, read_card_fields
from parser_core.training.data import Data, read_data
from parser_core.training.evaluation import evaluate
from parser_core.training.job import Job
from parser_core.training.setup import build_network, build_optimizer, starting_model
from parser_core.training.variations import vary
from parser_core.trees.scoring import Score
from parser_core.trees.tree import Tree

Report = Callable[[dict[str, Any]], None]

_WARM_UP = 0.04
_MOST_GRADIENT = 5.0
_EVALUATIONS = 10  # at most, in one run
_EVALUATION_SHARE = 0.08  # of the training time, at most
_DEV_WORDS_A_MINUTE = 1000  # of the time budget, in the sample that evaluations along the way use
_MOST_DEV_WORDS = 12_000
_CHECKPOINT_SECONDS = (10, 300)


def train(
    job: Job, report: Report = lambda _: None, stopped: Callable[[], bool] = lambda: False
) -> dict[str, Any]:
    """Trains until the epochs or the minutes are spent or `stopped()`, and writes the best model on dev.

    `report` gets "started", "step" and "evaluated" events. The result is the "finished" event.
    """
    began = time.monotonic()
    models.check_replaceable(Path(job.output))
    start = starting_model(job)
    fields = read_card_fields(job)
    data = read_data(job)
    try:
        return _Run(job, start, data, fields, report, began).run(stopped)
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate" in str(error):
            cause = "there is too little memory to train; close other programs, or choose a smaller encoder"
            raise InputError(cause) from error
        raise


class _Run:
    def __init__(
        self, job: Job, start: Path | None, data: Data, fields: dict[str, Any], report: Report, began: float
    ) -> None:
        self.job, self.start, self.data, self.fields, self.report = job, start, data, fields, report
        torch.manual_seed(job.seed)
        self.network = build_network(job, start, data.examples)
        self.optimizer = build_optimizer(job, self.network, adapting=start is not None)
        self.varied = job.encoder is not None if job.variations is None else job.variations
        self.stream = data.with_more_questions() if self.varied else data
        self.planned_words = (job.epochs or self.network.default_epochs) * self.stream.epoch_words
        shuffled = random.Random(job.seed).sample(data.dev, len(data.dev))
        sample_words = min(_MOST_DEV_WORDS, max(3, job.minutes or math.inf) * _DEV_WORDS_A_MINUTE)
        self.dev_sample = next(by_words(shuffled, lambda tree: len(tree.words), int(sample_words)))
        self.identity = _identity(job, data)
        self.best, self.candidate = job.workspace / "best", job.workspace / "candidate"
        self.progress = checkpoint.Progress()
        if job.resume and (job.workspace / checkpoint.FILE).exists():
            self.progress = checkpoint.load_checkpoint(
                job.workspace, self.network, self.optimizer, self.identity
            )
        else:
            shutil.rmtree(job.workspace, ignore_errors=True)
        job.workspace.mkdir(parents=True, exist_ok=True)
        self.began = began - self.progress.seconds

    def run(self, stopped: Callable[[], bool]) -> dict[str, Any]:
        progress = self.progress
        self.report(
            {
                "event": "started",
                "sentences": len(self.data.examples),
                "too_long": self.data.too_long,
                "dev_sentences": len(self.data.dev),
                "device": self.network.device.type,
                "resumed_at_step": progress.steps,
                "curve": progress.curve,
            }
        )
        if self.start and progress.start_f1 is None:
            progress.start_f1 = progress.best_f1 = self._score(self.start, self.dev_sample).f1
            self._record(progress.start_f1)
        # The paper's SGD takes one sentence a step.
        batches = self.stream.batches(1 if self.job.fan_in_sgd else self.network.batch_words, self.job.seed)
        saved = evaluated = time.monotonic()
        for batch in islice(batches, progress.steps, None):
            if stopped() or (progress.steps and progress.fraction >= 1):
                break
            self._step(batch)
            now = time.monotonic()
            due = progress.fraction - progress.evaluated_at >= 1 / _EVALUATIONS and progress.fraction < 0.95
            if due and (now - evaluated) * _EVALUATION_SHARE >= progress.evaluation_seconds:
                self._evaluate()
                evaluated, saved = time.monotonic(), -math.inf
            # Early checkpoints are close together, so that a kill never costs much of the run.
            if now - saved > min(max(progress.seconds / 4, _CHECKPOINT_SECONDS[0]), _CHECKPOINT_SECONDS[1]):
                self._save()
                saved = time.monotonic()
        return self._finish()

    def _save(self) -> None:
        self.progress.seconds = time.monotonic() - self.began
        checkpoint.save_checkpoint(
            self.job.workspace, self.network, self.optimizer, self.progress, self.identity
        )

    def _step(self, batch: Sequence[Example]) -> None:
        progress, began = self.progress, time.monotonic()
        chance = random.Random(f"{self.job.seed} {progress.steps}")
        words = sum(len(example.words) for example in batch)
        middle = progress.fraction + self._advance(words, 0) / 2
        rate = 1.0 if self.job.fan_in_sgd else max(0.0, min(middle / _WARM_UP, (1 - middle) / (1 - _WARM_UP)))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        self.network.train()
        loss = self.network.loss([vary(e, chance) for e in batch] if self.varied else batch, chance)
        (loss if self.job.fan_in_sgd else loss / words).backward()
        limit = math.inf if self.job.fan_in_sgd else _MOST_GRADIENT
        if torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit).isfinite():
            self.optimizer.step()
        self.optimizer.zero_grad()
        progress.steps += 1
        progress.words += words
        progress.seconds = time.monotonic() - self.began
        progress.fraction = min(1.0, progress.fraction + self._advance(words, time.monotonic() - began))
        left = progress.seconds * (1 - progress.fraction) / max(progress.fraction, 1e-9)
        self.report(
            {
                "event": "step",
                "fraction": progress.fraction,
                "words": progress.words,
                "seconds": progress.seconds,
                "seconds_left": min(left, max(0, 60 * (self.job.minutes or math.inf) - progress.seconds)),
                "loss": loss.item() / words,
            }
        )

    def _advance(self, words: int, seconds: float) -> float:
        """A step's share of the run: of the words left or of the time left, whichever is more.

        The learning rate follows it, and so reaches zero whichever budget runs out first.
        """
        progress = self.progress
        share = words / max(self.planned_words - progress.words + words * (seconds > 0), words)
        if self.job.minutes:
            left = 60 * self.job.minutes - progress.seconds - 1.5 * progress.evaluation_seconds
            share = max(share, seconds / (max(left, 0) + seconds) if seconds else 0)
        return 1.0 if share >= 1 else share * (1 - progress.fraction)

    def _score(self, folder: Path, dev: Sequence[Tree]) -> Score:
        """Scores a model as it is stored, so that the figure is the one that its user gets."""
        began = time.monotonic()
        score = evaluate(load_parser(folder), dev, self.job.ignore_labels)
        self.progress.evaluation_seconds = time.monotonic() - began
        return score

    def _record(self, f1: float) -> None:
        point = {"fraction": self.progress.fraction, "words": self.progress.words, "f1": round(f1, 2)}
        self.progress.curve.append(point)
        self.report({"event": "evaluated", **point})

    def _evaluate(self) -> None:
        progress = self.progress
        save_network(self.network, self.candidate, {})
        f1 = self._score(self.candidate, self.dev_sample).f1
        progress.evaluated_at = progress.fraction
        if progress.best_f1 is None or f1 >= progress.best_f1:
            models.copy_model(self.candidate, self.best)
            progress.best_f1, progress.improved = f1, True
        self._record(f1)

    def _finish(self) -> dict[str, Any]:
        progress = self.progress
        if progress.evaluated_at < progress.fraction or progress.best_f1 is None:
            self._evaluate()
        winner = self.best if progress.improved or self.start is None else self.start
        after = self._score(winner, self.data.dev)
        before = self.start and (after if winner == self.start else self._score(self.start, self.data.dev))
        if self.start and before and after.f1 < before.f1:  # The sample misled: the whole dev set decides.
            winner, after = self.start, before
        progress.seconds = time.monotonic() - self.began
        card = make_card(self.job, self.start, self.data, progress, after, kept_start=winner == self.start)
        models.copy_model(winner, Path(self.job.output), card | self.fields)
        if progress.fraction < 1:
            self._save()
        else:
            shutil.rmtree(self.job.workspace, ignore_errors=True)
        return {
            "event": "finished",
            "model": str(self.job.output),
            "stopped": progress.fraction < 1,
            "kept_start": winner == self.start,
            "before": before.figures() if before else None,
            "after": after.figures(),
            "seconds": progress.seconds,
        }


def _identity(job: Job, data: Data) -> str:
    """What a checkpoint must share with the run that resumes it. Budgets and paths may differ."""
    options = replace(job, sources=(), dev=(), output="", minutes=None, epochs=None, resume=False, card=None)
    digest = hashlib.sha256(repr((options, data.weights)).encode())
    for item in (*data.examples, *data.dev):
        digest.update(repr(item).encode("utf-8", "replace"))
    return digest.hexdigest()
