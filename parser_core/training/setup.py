"""The network and the optimizer that a job starts with."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch

from parser_core import models
from parser_core.architectures import load_network, network_class
from parser_core.errors import InputError
from parser_core.examples import Example
from parser_core.network import Network, NetworkOptions
from parser_core.training.job import Job

_ADAPTING_RATE = 0.3  # of the rates for a new network
_PAPER_RATE = 0.01


def starting_model(job: Job) -> Path | None:
    """The model that the job adapts, or None for a new one. By default it is the embedded model."""
    if job.start_from and job.encoder:
        raise InputError("start from a model or from an encoder, not from both")
    if job.encoder and job.architecture not in (None, "gtn"):
        raise InputError(f"{job.architecture} has no encoder; to start from its word vectors, use --vectors")
    if job.start_from is None and (job.encoder or job.architecture not in (None, "gtn")):
        return None
    folder = models.find_model(job.start_from)
    architecture = models.read_manifest(folder)["architecture"]
    if job.architecture not in (None, architecture):
        raise InputError(f"this model's architecture is {architecture}, not {job.architecture}", folder)
    if job.vectors:
        raise InputError("word vectors can only start a new model of an architecture without an encoder")
    return folder


def build_network(job: Job, start: Path | None, examples: Sequence[Example]) -> Network:
    if start:
        network = load_network(start).extended(examples)
    else:
        architecture = job.architecture or "gtn"
        options = NetworkOptions(job.encoder, job.vectors, job.use_tags, job.hidden)
        network = network_class(architecture).create(architecture, examples, options)
    if job.freeze_encoder:
        for name, parameter in network.named_parameters():
            if name.startswith("encoder."):
                parameter.requires_grad_(False)
    return network.to("cuda" if torch.cuda.is_available() else "cpu")


def build_optimizer(job: Job, network: Network, adapting: bool) -> torch.optim.Optimizer:
    """Each group keeps its peak rate under "peak"."""
    if job.fan_in_sgd:
        groups = [
            {"params": [parameter], "peak": _PAPER_RATE / getattr(module, "in_features", 1)}
            for module in network.modules()
            for parameter in module.parameters(recurse=False)
            if parameter.requires_grad
        ]
        return torch.optim.SGD(groups, _PAPER_RATE)
    groups = [
        {"params": trained, "peak": group["lr"] * (_ADAPTING_RATE if adapting else 1)}
        for group in network.parameter_groups()
        if (trained := [parameter for parameter in group["params"] if parameter.requires_grad])
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
