"""Trains the reviser (parser_core/gtn/revision) on the errors that models make in treebanks.

    python -m build_spec.models.train_reviser -o resources/reviser.safetensors --errors MODEL TREEBANK ...

Each treebank must be new to its model, or have been seen once at most: the errors have to be real ones.
"""

from __future__ import annotations

import argparse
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
from parser_core.models.architectures import load_parser_alone
from parser_core.parsing.examples import Example
from parser_core.training.data import read_sound_trees
from parser_core.training.setup import scheduled_rate
from parser_core.trees.scheme import PENN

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


def main(argv: Sequence[str] | None = None) -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments.add_argument("--errors", nargs=2, action="append", required=True, metavar=("MODEL", "TREEBANK"))
    arguments.add_argument("-o", "--output", type=Path, required=True)
    arguments.add_argument("--gestures", action="store_true", help="also rehearse attaching and coordinating")
    arguments.add_argument("--ignore-labels", default="TITLE,HEADING,CAPTION,CIT")
    arguments.add_argument(
        "--epochs", type=int, nargs=3, default=[2, 1, 5], help="after each of three rounds"
    )
    options = arguments.parse_args(argv)
    chance, sentences = random.Random(1), []
    torch.manual_seed(1)
    for model, treebank in options.errors:
        parser = load_parser_alone(model)
        if not isinstance(parser, GtnParser):
            arguments.error(f"{model} is not a GTN model")
        for tree in read_sound_trees([treebank]):
            example = Example.from_tree(tree, options.ignore_labels.split(","))
            if len(example.words) in _LENGTHS:
                sentences.append((parser, list(example.words), example.chains))
    chance.shuffle(sentences)
    counts = Counter(word.lower() for _, words, _ in sentences for word in words)
    names = known_names(sentences[0][0].inventory, (word for word, _ in counts.most_common(_COMMON_WORDS)))
    cases: list[Case] = []
    weights, reviser, ids = Weights(), None, name_ids(names)
    # Each round is corrected with the reviser so far, so that its cases are those that the reviser leads to.
    ends = [math.ceil(share * len(sentences)) for share in _ROUNDS]
    for (start, end), epochs in zip(pairwise([0, *ends]), options.epochs, strict=True):
        for sentence in sentences[start:end]:
            cases += Rehearsal(*sentence, ids, reviser, chance).cases(PENN if options.gestures else None)
        weights = weights or new_weights(cases[0].features, len(names))
        for epoch_loss in fit(weights, cases, epochs, chance):
            print(f"{len(cases):,} cases, loss {epoch_loss:.3f}", file=sys.stderr)
        save(weights, names, options.output)
        reviser = Reviser(options.output)


if __name__ == "__main__":
    main()
