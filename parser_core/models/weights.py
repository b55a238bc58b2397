"""Stored weights: large matrices as int8 with one scale a row, and the rest as float32."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

SCALE_SUFFIX = ".scale"
_MOST_PART_BYTES = 90_000_000  # Hosts of git repositories refuse files of 100 MB.
_LEAST_QUANTIZED = 20_000
_EXACT_PREFIX = "transitions."  # Few of these are ever read, and their errors would add up along a path.


def quantize(weights: Mapping[str, NDArray[np.float32]]) -> dict[str, NDArray[Any]]:
    stored: dict[str, NDArray[Any]] = {}
    for name, array in weights.items():
        if array.ndim == 2 and array.size >= _LEAST_QUANTIZED and not name.startswith(_EXACT_PREFIX):
            scale = np.maximum(np.abs(array).max(1), 1e-12) / 127
            stored[name] = np.rint(array / scale[:, None]).astype(np.int8)
            stored[name + SCALE_SUFFIX] = scale.astype(np.float32)
        else:
            stored[name] = np.ascontiguousarray(array)
    return stored


def in_parts(stored: Mapping[str, NDArray[Any]]) -> list[dict[str, NDArray[Any]]]:
    """The arrays of each file. One that is too large by itself has a file of its own."""
    parts: list[dict[str, NDArray[Any]]] = [{}]
    size = 0
    for name, array in stored.items():
        if size and size + array.nbytes > _MOST_PART_BYTES:
            parts.append({})
            size = 0
        parts[-1][name] = array
        size += array.nbytes
    return parts


def expand(stored: Mapping[str, NDArray[Any]], name: str) -> NDArray[np.float32]:
    array = stored[name].astype(np.float32)
    if name + SCALE_SUFFIX in stored:
        array *= stored[name + SCALE_SUFFIX][:, None]
    return array
