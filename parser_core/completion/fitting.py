"""Fits a completion network to complete trees, within a number of passes and of seconds."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import torch
from torch import Tensor

from parser_core.basics.batching import by_words, without_collection
from parser_core.completion.completer import Completer, convention_of, word_vectors
from parser_core.completion.lessons import EncodedTree, group_lessons, make_batch, make_lesson
from parser_core.completion.network import CompletionNetwork
from parser_core.completion.vocabulary import Annotated, Vocabulary
from parser_core.encoder.device import training_device
from parser_core.models.network import copy_into_corners
from parser_core.models.weights import expand, quantize
from parser_core.parsing.parser import Parser
from parser_core.trees.tree import Tree

_NARROW, _WIDE, _WORDS_FOR_WIDE = 96, 256, 50_000
_BUCKETS_A_UNIT = 64  # for spellings
_USUAL_EPOCHS, _MOST_EPOCHS = 12, 40
_LEAST_STEPS, _BATCH_TOKENS = 400, (500, 2000)  # Small data gets smaller batches first, then more epochs.
_TOKENS_A_SECOND = 6000  # roughly, on a laptop
_MOST_WORDS = 600_000  # Their vectors stay in memory, at 1.5 kB each.
_MOST_WORDS_A_SECOND = 800  # so that there is time to see each a few times
_ENCODING_SHARE = 0.3
_ENCODED_WORDS = 600
_SAMPLED_SENTENCES, _LEAST_SPREAD = 1000, 0.1
_LOSS_WEIGHTS = (1, 1, 2, 2)  # Empty elements are few, and cost an annotator the most keys.
_RATE, _ADAPTING_RATE, _WARM_UP, _COOL_DOWN = 3e-3, 6e-4, 0.03, 0.8
_DECAY, _MOST_GRADIENT = 0.1, 0.5


@dataclass(frozen=True)
class FitPlan:
    seed: int = 1
    most_epochs: float = math.inf
    width: int | None = None  # of a new network
    seconds_left: Callable[[], float] = lambda: math.inf
    stopped: Callable[[], bool] = lambda: False
    on_step: Callable[[float], None] = lambda fraction: None


def fit(
    parser: Parser, start: Completer | None, trees: Iterable[tuple[Tree, str]], plan: FitPlan
) -> tuple[Completer, int]:
    """A completion for this parser's word vectors, and the words that it has seen.

    The trees, each with its convention, come in random order: only the first are read if time is short.
    """
    torch.manual_seed(plan.seed)
    with without_collection():
        encoded = list(_encoded(parser, trees, plan))
        vocabulary = (start.vocabulary if start else Vocabulary()).extended(tree for tree, _ in encoded)
        settings = dict(start.settings) if start else _new_settings([vectors for _, vectors in encoded], plan)
        centre, spread = _standardize([vectors for _, vectors in encoded])
        lessons = [make_lesson(*encoded.pop(), vocabulary, settings["buckets"]) for _ in range(len(encoded))]
    network = CompletionNetwork(vocabulary, settings)
    if start:
        names = start.stored.keys() & network.state_dict().keys()
        copy_into_corners({name: torch.from_numpy(expand(start.stored, name)) for name in names}, network)
        _absorb(network.project, spread, centre)
    network.to(training_device().device)
    words = _train(network, lessons, plan, _ADAPTING_RATE if start else _RATE)
    _absorb(network.cpu().project, 1 / spread, -centre / spread)
    stored = quantize({name: tensor.numpy() for name, tensor in network.state_dict().items()})
    return Completer(vocabulary, settings, stored), words


def _standardize(vectors: Sequence[Any]) -> tuple[Tensor, Tensor]:
    """In place. An encoder's few huge dimensions would otherwise turn dropout into loud noise."""
    sample = torch.from_numpy(np.concatenate(vectors[:_SAMPLED_SENTENCES])).float()
    centre, spread = sample.mean(0), 2 * sample.std(0, correction=0).clamp(min=_LEAST_SPREAD)
    for sentence in map(torch.from_numpy, vectors):
        sentence.copy_((sentence - centre) / spread)
    return centre, spread


@torch.no_grad()
def _absorb(layer: torch.nn.Linear, scale: Tensor, shift: Tensor) -> None:
    """Makes the layer give for x what it gave for x * scale + shift."""
    layer.bias.add_(layer.weight @ shift)
    layer.weight.mul_(scale)


def _new_settings(vectors: Sequence[Any], plan: FitPlan) -> dict[str, Any]:
    width = plan.width or (_WIDE if sum(map(len, vectors)) >= _WORDS_FOR_WIDE else _NARROW)
    return {
        "width": width + width % 2,
        "buckets": _BUCKETS_A_UNIT * width,
        "vector_width": vectors[0].shape[1],
    }


def _encoded(
    parser: Parser, trees: Iterable[tuple[Tree, str]], plan: FitPlan
) -> Iterator[tuple[Annotated, Any]]:
    seconds, words = plan.seconds_left(), 0
    annotated = (Annotated(tree, convention_of(parser, convention)) for tree, convention in trees)
    for group in by_words(annotated, lambda tree: len(tree.words), _ENCODED_WORDS):
        vectors = word_vectors(parser, [tree.words for tree in group]).astype(np.float16)
        ends = np.cumsum([len(tree.words) for tree in group])
        yield from zip(group, np.split(vectors, ends[:-1]), strict=True)
        words += len(vectors)
        is_late = plan.seconds_left() < (1 - _ENCODING_SHARE) * seconds
        if is_late or plan.stopped() or words > min(_MOST_WORDS, _MOST_WORDS_A_SECOND * seconds):
            return


def _train(network: CompletionNetwork, lessons: Sequence[EncodedTree], plan: FitPlan, peak: float) -> int:
    epoch, seconds = sum(len(lesson.tokens) for lesson in lessons), plan.seconds_left()
    enough = min(_LEAST_STEPS * _BATCH_TOKENS[0] / epoch, _MOST_EPOCHS)
    planned = epoch * min(max(_USUAL_EPOCHS, enough), plan.most_epochs)
    size = int(np.clip(min(planned, seconds * _TOKENS_A_SECOND) / _LEAST_STEPS, *_BATCH_TOKENS))
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    device = next(network.parameters()).device
    order, chance = random.Random(plan.seed), np.random.default_rng(plan.seed)
    tokens = words = 0
    for group in (group for _ in count() for group in group_lessons(lessons, size, order)):
        # The rate follows whichever budget runs out first, and so reaches zero with it.
        timely = 0.0 if seconds == math.inf else 1 - plan.seconds_left() / seconds if seconds > 0 else 1.0
        fraction = max(tokens / planned, timely)
        if fraction >= 1 or plan.stopped():
            break
        plan.on_step(fraction)
        losses = network.losses(make_batch(group, chance, device))
        (losses @ losses.new_tensor(_LOSS_WEIGHTS[: len(losses)]) / size).backward()
        rate = min((fraction + size / planned) / _WARM_UP, 1, (1 - fraction) / _COOL_DOWN)
        optimizer.param_groups[0]["lr"] = peak * rate
        if torch.nn.utils.clip_grad_norm_(network.parameters(), _MOST_GRADIENT).isfinite():
            optimizer.step()
        optimizer.zero_grad()
        tokens += sum(len(lesson.tokens) for lesson in group)
        words += sum(len(lesson.words) for lesson in group)
    return words
