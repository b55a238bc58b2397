"""Where networks train."""

from functools import cache
from typing import NamedTuple

import torch


class DeviceChoice(NamedTuple):
    device: str
    notice: str = ""  # why a GPU is not used


@cache
def training_device() -> DeviceChoice:
    """The GPU if it can compute. torch also lists one that it has no kernels for, or that is full or taken."""
    if not torch.cuda.is_available():
        return DeviceChoice("cpu")
    try:
        square = torch.ones(8, 8, device="cuda")
        (square @ square).sum().item()
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0]
        return DeviceChoice("cpu", f"The GPU cannot be used ({cause}), so training runs on the CPU.")
    return DeviceChoice("cuda")
