"""Runs a stored encoder in int8 with ONNX Runtime.

The graph is built from the model's own weights on loading, so the model format holds nothing of the runtime's,
and a model that a user has just trained is as fast as the embedded one.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser_core.batching import core_count
from parser_core.encoder.onnx_graph import EXTENSIONS
from parser_core.encoder.onnx_layers import Layers, Program, Stored
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.subwords import Window
from parser_core.weights import SCALE_SUFFIX, expand

_MOST_THREADS = 4
_GROUP_PIECES = 256
_MOST_PADDING = 4


class _EncoderGraph(Layers):
    def __init__(self, shape: EncoderShape, stored: Stored) -> None:
        super().__init__(stored)
        self._shape = shape
        self._embedded, self._mask = self.input("embedded", "float32"), self.input("mask", "int32")

    def _residual(self, states: str, change: str, name: str) -> str:
        weights = map(self.weight, (f"{name}_norm.weight", f"{name}_norm.bias", f"{name}.bias"))
        inputs = (self.product(change, name), states, *weights)
        return self.node("SkipLayerNormalization", *inputs, epsilon=self._shape.epsilon, domain=EXTENSIONS)

    def _layer(self, states: str, name: str) -> str:
        projected = self.product(states, f"{name}.attend")
        parts = self.nodes("Split", [projected], 3, "", {"axis": -1, "num_outputs": 3})
        bias, heads = self.weight(f"{name}.attend.bias"), self._shape.heads
        attended = self.node(
            "MultiHeadAttention", *parts, bias, self._mask, num_heads=heads, domain=EXTENSIONS
        )
        states = self._residual(states, attended, f"{name}.mix")
        return self._residual(states, self.linear_gelu(states, f"{name}.expand"), f"{name}.reduce")

    def build(self) -> Program:
        states = self.norm(self._embedded, "norm", self._shape.epsilon)
        for number in range(self._shape.layers):
            states = self._layer(states, f"layers.{number}")
        return self.program(states, min(core_count(), _MOST_THREADS))


class Runtime:
    """Stands in for `Transformer`. Several threads may call it at once."""

    def __init__(self, shape: EncoderShape, stored: Stored) -> None:
        self._program = _EncoderGraph(shape, stored).build()
        self._pieces = stored["pieces.weight"]
        self._scales = stored.get(f"pieces.weight{SCALE_SUFFIX}", np.ones(len(self._pieces), np.float32))
        self._positions = expand(stored, "positions.weight")
        self._capitals = expand(stored, "capitals.weight")

    def __call__(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        vectors: list[Any] = [None] * len(windows)
        for group in _like_lengths([len(window.pieces) for window in windows]):
            longest = len(windows[group[0]].pieces)
            pieces, classes, mask = np.zeros((3, len(group), longest), np.int32)
            for row, window in enumerate(windows[at] for at in group):
                filled = slice(len(window.pieces))
                pieces[row, filled], classes[row, filled], mask[row, filled] = (
                    window.pieces,
                    window.capitals,
                    1,
                )
            embedded = self._pieces[pieces] * self._scales[pieces][:, :, None]
            embedded += self._positions[:longest]
            embedded += self._capitals[classes]
            states = self._program.interruptibly(embedded=embedded, mask=mask)
            for row, at in enumerate(group):
                vectors[at] = states[row, windows[at].first] + states[row, windows[at].last]
        return np.concatenate(vectors) / 2


def _like_lengths(lengths: Sequence[int]) -> list[list[int]]:
    """Groups, longest first, that waste little on padding and whose activations stay in the cache."""
    groups: list[list[int]] = []
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        if groups:
            longest = lengths[groups[-1][0]]
            if longest * (len(groups[-1]) + 1) <= _GROUP_PIECES and longest - lengths[at] <= _MOST_PADDING:
                groups[-1].append(at)
                continue
        groups.append([at])
    return groups
