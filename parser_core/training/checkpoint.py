"""A run's state on disk, from which `--resume` goes on: one safetensors file, replaced atomically."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from parser_core.errors import InputError

FORMAT_VERSION = 1
FILE = "checkpoint.safetensors"


@dataclass
class Progress:
    steps: int = 0
    words: int = 0
    seconds: float = 0.0
    fraction: float = 0.0
    evaluated_at: float = 0.0  # the fraction at the last evaluation
    start_f1: float | None = None
    best_f1: float | None = None
    improved: bool = False
    evaluation_seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)


def save_checkpoint(
    folder: Path,
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    progress: Progress,
    identity: str,
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{key}": value for key, value in state.items() if value is not None}
    tensors["random"] = torch.get_rng_state()
    header = {"format_version": FORMAT_VERSION, "identity": identity, "progress": asdict(progress)}
    partial = folder / f"{FILE}.partial"
    try:
        save_file(tensors, partial, {"espalier": json.dumps(header)})
        os.replace(partial, folder / FILE)
    except (OSError, SafetensorError) as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"the checkpoint could not be written: {error}", folder) from error


def load_checkpoint(
    folder: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, identity: str
) -> Progress:
    path = folder / FILE
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["espalier"])
        if header["format_version"] > FORMAT_VERSION:
            raise InputError("the checkpoint is from a newer Espalier", path)
        if header["identity"] != identity:
            raise InputError(
                "the checkpoint is from a run with other data or options, so it cannot resume", path
            )
        weights, states = {}, dict[int, dict[str, Any]]()
        for name, tensor in load_file(path).items():
            part, *rest = name.split("/")
            if part == "network":
                weights[rest[0]] = tensor
            elif part == "optimizer":
                states.setdefault(int(rest[0]), {})[rest[1]] = tensor.clone()
            else:
                torch.set_rng_state(tensor.clone())
        network.load_state_dict(weights)
        optimizer.load_state_dict({"state": states, "param_groups": optimizer.state_dict()["param_groups"]})
        return Progress(**header["progress"])
    except (SafetensorError, KeyError, TypeError, RuntimeError, json.JSONDecodeError) as error:
        raise InputError("the checkpoint is damaged; train again without resuming", path) from error
