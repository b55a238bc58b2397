"""The network and the optimizer that a job starts with, and one step of them."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from parser_core.encoder.device import training_device
from parser_core.gtn.scorers.scorer import Scorer
from parser_core.models.architectures import load_network, network_class
from parser_core.models.network import Network, NetworkOptions
from parser_core.parsing.examples import Example
from parser_core.training.job import Job
from parser_core.training.new_labels import copy_nearest_weights

ADAPTING_BATCH_WORDS = 160  # Minutes allow few steps, so they are made small.
_LONG_RUN_BATCH_WORDS = 750  # An encoder's step has a fixed cost, which a batch of this size makes small.
_LONG_RUN_STEPS = 600
_WORDS_A_MINUTE = 12_000  # roughly, for an encoder on a laptop
_WARM_UP = 0.04
_ADAPTING_WARM_UP = 0.2  # AdamW's first steps are blind, and a trained model has much to lose.
_MOST_GRADIENT = 5.0
_PAPER_RATE = 0.01
_GENTLEST_RATE = 0.2  # of the rates for a new network
_NEW_WEIGHTS_RATE = 0.01

Shapes = dict[str, torch.Size]


def _extend_model(folder: Path, examples: Sequence[Example]) -> tuple[Network, Shapes]:
    """A model's network with outputs for all that is new in the examples, and its weights' former shapes."""
    network = load_network(folder)
    grown = network.extended(examples)
    if isinstance(grown, Scorer):
        copy_nearest_weights(grown, network.eval().parser(), examples)
    return grown, {name: weight.shape for name, weight in network.named_parameters()}


def build_network(job: Job, start: Path | None, examples: Sequence[Example]) -> tuple[Network, Shapes]:
    if start:
        network, shapes = _extend_model(start, examples)
    else:
        architecture = job.architecture or "gtn"
        options = NetworkOptions(job.encoder, job.vectors, job.use_tags, job.hidden, job.encoder_layers)
        network, shapes = network_class(architecture).create(architecture, examples, options), {}
    if job.frozen_layers:  # They stay frozen when the model is adapted, which is then as much quicker.
        network.settings["frozen_layers"] = job.frozen_layers
    if layers := math.inf if job.freeze_encoder else network.settings.get("frozen_layers"):
        _freeze_lowest(network, layers)
    return network.to(training_device().device), shapes


def _freeze_lowest(network: Network, layers: float) -> None:
    """With the embeddings too, no gradient has to pass through them."""
    for name, parameter in network.named_parameters():
        is_above = name.startswith("encoder.layers.") and int(name.split(".")[2]) >= layers
        if name.startswith("encoder.") and not is_above:
            parameter.requires_grad_(False)


def batch_words(least: int, planned_words: float, minutes: float | None) -> int:
    """An encoder's batches grow with the run, once it has enough steps."""
    words = min(planned_words, minutes * _WORDS_A_MINUTE) if minutes else planned_words
    return max(least, min(round(words / _LONG_RUN_STEPS), _LONG_RUN_BATCH_WORDS))


def adapting_rate(start_f1: float) -> float:
    """The share of a new network's rates: little for a model that suits the data, all for one that does not."""
    return min(1.0, max(_GENTLEST_RATE, _GENTLEST_RATE + (1 - _GENTLEST_RATE) * (85 - start_f1) / 30))


def scheduled_rate(fraction: float, adapting: bool) -> float:
    """A short rise, and a straight fall to zero at the end of the run."""
    rise = _ADAPTING_WARM_UP if adapting else _WARM_UP
    return max(0.0, min(fraction / rise, (1 - fraction) / (1 - rise)))


class Stepper:
    """Gradient steps: AdamW, or the paper's SGD with each layer's rate divided by its fan-in."""

    def __init__(self, network: Network, former_shapes: Shapes, fan_in_sgd: bool = False) -> None:
        self.network, self.fan_in_sgd = network, fan_in_sgd
        self.optimizer = _paper_optimizer(network) if fan_in_sgd else _adam(network)
        peaks = {weight: group["peak"] for group in self.optimizer.param_groups for weight in group["params"]}
        self._grown = [
            (weight, tuple(map(slice, former_shapes[name])), max(1.0, _NEW_WEIGHTS_RATE / peaks[weight]))
            for name, weight in network.named_parameters()
            if not fan_in_sgd and weight in peaks and former_shapes.get(name, weight.shape) != weight.shape
        ]

    def step(
        self, batch: Sequence[Example], chance: random.Random, rate: float, words: int, share: float = 1.0
    ) -> float:
        """Returns the loss a word. Weights that were trained before move at `share` of the `rate`."""
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate * share
        self.network.train()
        loss = self.network.loss(batch, chance)
        (loss if self.fan_in_sgd else loss / words).backward()
        limit = torch.inf if self.fan_in_sgd else _MOST_GRADIENT
        if torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit).isfinite():
            self._move(share)
        self.optimizer.zero_grad()
        return loss.item() / words

    @torch.no_grad()
    def _move(self, share: float) -> None:
        """New weights have far to go, and at the old weights' rate would need thousands of steps."""
        before = [weight.clone() for weight, _, _ in self._grown]
        self.optimizer.step()
        for (weight, old_part, haste), earlier in zip(self._grown, before, strict=True):
            extra = (weight - earlier).mul_(haste / share - 1)
            extra[old_part] = 0
            weight.add_(extra)


def _paper_optimizer(network: Network) -> torch.optim.Optimizer:
    groups = [
        {"params": [parameter], "peak": _PAPER_RATE / getattr(module, "in_features", 1)}
        for module in network.modules()
        for parameter in module.parameters(recurse=False)
        if parameter.requires_grad
    ]
    return torch.optim.SGD(groups, _PAPER_RATE)


def _adam(network: Network) -> torch.optim.Optimizer:
    groups = [
        {"params": trained, "peak": group["lr"]}
        for group in network.parameter_groups()
        if (trained := [parameter for parameter in group["params"] if parameter.requires_grad])
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
