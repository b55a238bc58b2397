"""Trains the reviser (parser_core/gtn/revision) on a model's errors. It is a stage of english.py."""

from __future__ import annotations

import json
import math
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from build_spec.models.reviser_cases import UNJUDGED, Case, Rehearsal
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.revision.features import RELATIONS, Features, known_names
from parser_core.gtn.revision.network import FIRST_OPTION, NEVER, Operations, outcome_scores
from parser_core.gtn.revision.reviser import Reviser, name_ids
from parser_core.parsing.examples import Example
from parser_core.training.setup import scheduled_rate

_WIDTH, _HEADS, _LAYERS, _NAME_WIDTH = 96, 4, 3, 12
_COMMON_WORDS = 150
_ROUNDS = (0.1, 0.3, 1.0)  # the share of the sentences that has been corrected after each
_BATCH = 48
_RATE = 2.5e-3
_NAMELESS_SHARE = 0.07  # of cases have their labels and tags hidden, as those of another scheme are
_HIDDEN_NAME_SHARE = 0.1
_LENGTHS = range(2, 71)
_TORCH = Operations(
    lambda states: functional.layer_norm(states, states.shape[-1:]),
    lambda scores: scores.softmax(-1),
    torch.relu,
    lambda table, indices: functional.embedding(indices, table),
    torch.cat,
)

Weights = dict[str, Tensor]


def new_weights(sample: Features, names: int) -> Weights:
    options = sample.option_numbers.shape[2]
    shapes = {
        "input": (sample.numbers.shape[1] + sample.names.shape[1] * _NAME_WIDTH, 2 * _WIDTH),
        "enter": (2 * _WIDTH, _WIDTH),
        "span": (_WIDTH, _WIDTH // 2),
        "option": (options + _NAME_WIDTH, _WIDTH // 2),
        "choose": (_WIDTH // 2 + options, 1),
        "outcome": (_WIDTH, FIRST_OPTION),
    }
    weights = {"names": 0.2 * torch.randn(2 + names, _NAME_WIDTH)}
    for layer in range(_LAYERS):
        weights[f"{layer}.relations"] = torch.randn(RELATIONS, _HEADS)
        shapes |= {f"{layer}.attend": (_WIDTH, 3 * _WIDTH), f"{layer}.mix": (_WIDTH, _WIDTH)}
        shapes |= {f"{layer}.expand": (_WIDTH, 2 * _WIDTH), f"{layer}.reduce": (2 * _WIDTH, _WIDTH)}
    for name, (inputs, outputs) in shapes.items():
        scale = 0.4 if name[0].isdigit() else 1.0
        weights[f"{name}.weight"] = scale * torch.randn(inputs, outputs) / math.sqrt(inputs)
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return weights


def batches(cases: Sequence[Case], chance: random.Random) -> Iterator[list[Case]]:
    """Cases of one size go together, so that nothing is padded."""
    by_size: dict[int, list[Case]] = {}
    for case in chance.sample(cases, len(cases)):
        by_size.setdefault(len(case.outcomes), []).append(case)
    found = [like[at : at + _BATCH] for like in by_size.values() for at in range(0, len(like), _BATCH)]
    yield from chance.sample(found, len(found))


def loss(weights: Weights, batch: Sequence[Case], training: bool) -> Tensor:
    parts = (
        torch.from_numpy(np.stack(part)) for part in zip(*(case.features for case in batch), strict=True)
    )
    features = Features(*(part.float() if part.is_floating_point() else part.long() for part in parts))
    if training:
        nameless = torch.rand(len(batch), 1, 1) < _NAMELESS_SHARE
        for names in (features.names, features.option_names):
            names[(names > 0) & (nameless | (torch.rand(names.shape) < _HIDDEN_NAME_SHARE))] = 1
    scores = outcome_scores(weights, features, _TORCH).clamp(min=NEVER)
    outcomes = torch.from_numpy(np.stack([case.outcomes for case in batch]))
    return functional.cross_entropy(
        scores.flatten(0, 1), outcomes.flatten(), ignore_index=UNJUDGED, reduction="sum"
    )


def fit(weights: Weights, cases: Sequence[Case], epochs: int, chance: random.Random) -> Iterator[float]:
    """Yields each epoch's loss a case."""
    steering = [weight.requires_grad_() for name, weight in weights.items() if name.endswith("relations")]
    others = [weight.requires_grad_() for name, weight in weights.items() if not name.endswith("relations")]
    groups = [
        {"params": others, "peak": _RATE, "weight_decay": 0.1},
        {"params": steering, "peak": 10 * _RATE},
    ]
    optimizer, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True), 0
    for _ in range(epochs):
        total = 0.0
        for batch in batches(cases, chance):
            done += len(batch)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * scheduled_rate(done / (epochs * len(cases)), adapting=False)
            summed = loss(weights, batch, training=True)
            (summed / _BATCH).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 5.0)
            optimizer.step()
            optimizer.zero_grad()
            total += summed.item()
        yield total / len(cases)


def save(weights: Weights, names: Sequence[str], path: Path) -> None:
    save_file(
        {name: weight.detach().half() for name, weight in weights.items()}, path, {"names": json.dumps(names)}
    )


def train(
    sentences: Sequence[tuple[GtnParser, Example]], output: Path, epochs: Sequence[int] = (2, 1, 5)
) -> None:
    """Each sentence comes with the parser that is to err on it. `epochs` follow each of three rounds."""
    chance, usable = random.Random(1), [pair for pair in sentences if len(pair[1].words) in _LENGTHS]
    torch.manual_seed(1)
    chance.shuffle(usable)
    counts = Counter(word.lower() for _, example in usable for word in example.words)
    names = known_names(usable[0][0].inventory, (word for word, _ in counts.most_common(_COMMON_WORDS)))
    cases: list[Case] = []
    weights, reviser, ids = Weights(), None, name_ids(names)
    # Each round is corrected with the reviser so far, so that its cases are those that the reviser leads to.
    ends = [math.ceil(share * len(usable)) for share in _ROUNDS]
    for (start, end), passes in zip(pairwise([0, *ends]), epochs, strict=True):
        for parser, example in usable[start:end]:
            cases += Rehearsal(parser, list(example.words), example.chains, ids, reviser, chance).cases()
        weights = weights or new_weights(cases[0].features, len(names))
        for epoch_loss in fit(weights, cases, passes, chance):
            print(f"{len(cases):,} cases, loss {epoch_loss:.3f}", file=sys.stderr)
        save(weights, names, output)
        reviser = Reviser(output)
