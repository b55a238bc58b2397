"""Runs a stored encoder in int8 with ONNX Runtime.

The graph is built from the model's own weights on loading, so the model format holds nothing of the runtime's,
and a model that a user has just trained is as fast as the embedded one.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from torch import Tensor

from parser_core.batching import core_count
from parser_core.encoder.onnx_graph import EXTENSIONS, Graph
from parser_core.encoder.subwords import Window
from parser_core.encoder.transformer import EncoderShape
from parser_core.weights import SCALE_SUFFIX, expand

_MOST_THREADS = 4
_GROUP_PIECES = 256
_MOST_PADDING = 4


class _EncoderGraph(Graph):
    def __init__(self, shape: EncoderShape, stored: Mapping[str, NDArray[Any]]) -> None:
        self._shape, self._stored = shape, stored
        super().__init__()
        self._embedded, self._mask = self.input("embedded", "float32"), self.input("mask", "int32")
        self._last_axis = self.constant(np.array([-1]))
        self._step = self.constant(np.array(1 / 127, np.float32))
        self._zero = self.constant(np.array(128, np.uint8))
        self._tiny = self.constant(np.array(1e-12, np.float32))

    def _weight(self, name: str) -> str:
        return self.constant(expand(self._stored, name))

    def _product(self, states: str, name: str) -> str:
        """The linear layer without its bias, which the next operator adds as it reads the result."""
        matrix = self.constant(self._stored[f"{name}.weight"].T)
        if f"{name}.weight{SCALE_SUFFIX}" not in self._stored:
            return self.node("MatMul", states, matrix)
        scales = self._weight(f"{name}.weight{SCALE_SUFFIX}")
        # Each subword has its own scale. One for the whole batch would spend int8's range on a few outliers,
        # and make a sentence's tree depend on the sentences beside it.
        highest = self.node("ReduceMax", states, self._last_axis)
        lowest = self.node("ReduceMin", states, self._last_axis)
        peak = self.node("Max", highest, self.node("Neg", lowest), self._tiny)
        unit = self.node("Mul", states, self.node("Reciprocal", peak))
        small = self.node("QuantizeLinear", unit, self._step, self._zero)
        product = self.node(
            "MatMulIntegerToFloat", small, matrix, self._step, scales, self._zero, domain=EXTENSIONS
        )
        return self.node("Mul", product, peak)

    def _residual(self, states: str, change: str, name: str) -> str:
        weights = map(self._weight, (f"{name}_norm.weight", f"{name}_norm.bias", f"{name}.bias"))
        inputs = (self._product(change, name), states, *weights)
        return self.node("SkipLayerNormalization", *inputs, epsilon=self._shape.epsilon, domain=EXTENSIONS)

    def _layer(self, states: str, name: str) -> str:
        projected = self._product(states, f"{name}.attend")
        parts = self.nodes("Split", [projected], 3, "", {"axis": -1, "num_outputs": 3})
        bias, heads = self._weight(f"{name}.attend.bias"), self._shape.heads
        attended = self.node(
            "MultiHeadAttention", *parts, bias, self._mask, num_heads=heads, domain=EXTENSIONS
        )
        states = self._residual(states, attended, f"{name}.mix")
        wide, bias = self._product(states, f"{name}.expand"), self._weight(f"{name}.expand.bias")
        return self._residual(states, self.node("BiasGelu", wide, bias, domain=EXTENSIONS), f"{name}.reduce")

    def build(self) -> bytes:
        norm = map(self._weight, ("norm.weight", "norm.bias"))
        states = self.node("LayerNormalization", self._embedded, *norm, epsilon=self._shape.epsilon)
        for number in range(self._shape.layers):
            states = self._layer(states, f"layers.{number}")
        return self.serialized(states)


class Runtime:
    """Stands in for `Transformer`. Several threads may call it at once."""

    def __init__(self, shape: EncoderShape, stored: Mapping[str, NDArray[Any]]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(core_count(), _MOST_THREADS)
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # It would keep a plan for every new size of batch.
        # An idle thread that spins takes the core from the level loop, or from the window.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        graph = _EncoderGraph(shape, stored).build()
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._pieces = stored["pieces.weight"]
        self._scales = stored.get(f"pieces.weight{SCALE_SUFFIX}", np.ones(len(self._pieces), np.float32))
        self._positions = expand(stored, "positions.weight")
        self._capitals = expand(stored, "capitals.weight")

    def __call__(self, windows: Sequence[Window]) -> Tensor:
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
            (states,) = self._session.run(None, {"embedded": embedded, "mask": mask})
            for row, at in enumerate(group):
                vectors[at] = states[row, windows[at].first] + states[row, windows[at].last]
        return torch.from_numpy(np.concatenate(vectors) / 2)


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
