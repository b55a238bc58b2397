"""A run's state on disk, from which `--resume` goes on: one safetensors file, replaced atomically."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from parser_core.basics.errors import InputError
from parser_core.basics.files import rename
from parser_core.corpus.reading import treebank_files
from parser_core.corpus.sources import read_bytes
from parser_core.encoder.device import DeviceChoice
from parser_core.training.job import Job
from parser_core.training.workspace import CHECKPOINT
from parser_core.upgrades import versions

_DEFINING_OPTIONS = (
    "architecture start_from encoder vectors use_tags hidden seed ignore_labels max_words variations "
    "freeze_encoder paper_preprocessing fan_in_sgd"
)


@dataclass
class RunProgress:
    """How far a run has come. Its methods give the events of `--progress json` that say so."""

    steps: int = 0
    words: int = 0
    seconds: float = 0.0
    fraction: float = 0.0
    evaluated_at: float = 0.0  # the fraction at the last evaluation
    sample_size: int = 0  # the dev sentences that evaluations along the way use
    start_f1: float | None = None
    best_step: int | None = None  # of the best model that the run has stored
    batch_words: int = 0  # kept, since a resumed run may have other budgets
    curve: list[dict[str, float]] = field(default_factory=list)

    def started(self, device: DeviceChoice, start_choice: str = "") -> dict[str, Any]:
        resumed = {"resumed_at_step": self.steps, "curve": list(self.curve)}
        return {"event": "started", **device._asdict(), **resumed, "start_choice": start_choice}

    def stepped(self, seconds: float, seconds_left: float, loss: float) -> dict[str, Any]:
        times = {"seconds": seconds, "seconds_left": seconds_left}
        return {"event": "step", "fraction": self.fraction, "words": self.words, **times, "loss": loss}

    def evaluated(self, f1: float) -> dict[str, Any]:
        """Also adds the point to the curve."""
        self.curve.append({"fraction": self.fraction, "words": self.words, "f1": round(f1, 2)})
        return {"event": "evaluated", **self.curve[-1]}


def identity(job: Job) -> str:
    """What a checkpoint must share with the run that resumes it. Budgets and the data's place may differ."""
    options = [getattr(job, name) for name in _DEFINING_OPTIONS.split()]
    digest = hashlib.sha256(
        json.dumps([options, [(each.weight, each.silver) for each in job.sources]]).encode()
    )
    for further in (
        [job.rate, *(source.convention for source in job.sources)],
        [job.encoder_layers, job.frozen_layers],
        [source.notation for source in job.sources],
    ):
        if any(further):  # Left out while unset, so that a new option changes no identity.
            digest.update(json.dumps(further).encode())
    for path in (*(source.path for source in job.sources), *job.dev):
        for file in treebank_files(path):
            digest.update(read_bytes(file))
        digest.update(b"\0")
    return digest.hexdigest()


def _changing(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Frozen weights are left out: the run that resumes builds the same ones."""
    frozen = {name for name, parameter in network.named_parameters() if not parameter.requires_grad}
    return {name: tensor for name, tensor in network.state_dict().items() if name not in frozen}


def save_checkpoint(
    folder: Path,
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    progress: RunProgress,
    identity: str,
) -> None:
    tensors = {f"network/{name}": tensor.contiguous() for name, tensor in _changing(network).items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{key}": value for key, value in state.items() if value is not None}
    tensors["random"] = torch.get_rng_state()
    header = {
        "format_version": versions.CHECKPOINT.number,
        "identity": identity,
        "progress": asdict(progress),
    }
    partial = folder / f"{CHECKPOINT}.partial"
    try:
        save_file(tensors, partial, {"espalier": json.dumps(header)})
        rename(partial, folder / CHECKPOINT)
    except (OSError, SafetensorError) as error:
        partial.unlink(missing_ok=True)
        cause = f"the checkpoint could not be written ({error}); if the disk is full, make room and resume"
        raise InputError(cause, folder.parent) from error


def load_checkpoint(
    folder: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, identity: str
) -> RunProgress:
    path = folder / CHECKPOINT
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["espalier"])
        versions.CHECKPOINT.refuse_newer(header["format_version"], path)
        if header["identity"] != identity:
            raise InputError(
                "the checkpoint is from a run with other data or options, so it cannot resume", path
            )
        stored = load_file(path)
        weights = {name: stored[f"network/{name}"] for name in _changing(network)}
        network.load_state_dict(weights, strict=False)
        states: dict[int, dict[str, Any]] = {}
        for name, tensor in stored.items():
            if name.startswith("optimizer/"):
                _, number, key = name.split("/")
                states.setdefault(int(number), {})[key] = tensor.clone()  # The file is about to be replaced.
        optimizer.load_state_dict({"state": states, "param_groups": optimizer.state_dict()["param_groups"]})
        torch.set_rng_state(stored["random"].clone())
        return RunProgress(**header["progress"])
    except (SafetensorError, KeyError, TypeError, RuntimeError, json.JSONDecodeError) as error:
        cause = "the checkpoint is damaged, or its starting model has been replaced"
        raise InputError(f"{cause}; train again without resuming", path) from error
