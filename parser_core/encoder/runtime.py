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
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from parser_core.batching import core_count
from parser_core.encoder.subwords import Window
from parser_core.encoder.transformer import EncoderShape
from parser_core.weights import SCALE_SUFFIX, expand

_EXTENSIONS = "com.microsoft"
_MOST_THREADS = 4
_GROUP_PIECES = 256
_MOST_PADDING = 4


class _Graph:
    def __init__(self, shape: EncoderShape, stored: Mapping[str, NDArray[Any]]) -> None:
        self._shape, self._stored = shape, stored
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._last_axis = self._constant(np.array([-1]))
        self._step = self._constant(np.array(1 / 127, np.float32))
        self._zero = self._constant(np.array(128, np.uint8))
        self._tiny = self._constant(np.array(1e-12, np.float32))

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _weight(self, name: str) -> str:
        return self._constant(expand(self._stored, name))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _product(self, states: str, name: str) -> str:
        """The linear layer without its bias, which the next operator adds as it reads the result."""
        matrix = self._constant(self._stored[f"{name}.weight"].T)
        if f"{name}.weight{SCALE_SUFFIX}" not in self._stored:
            return self._node("MatMul", states, matrix)
        scales = self._weight(f"{name}.weight{SCALE_SUFFIX}")
        # Each subword has its own scale. One for the whole batch would spend int8's range on a few outliers,
        # and make a sentence's tree depend on the sentences beside it.
        highest = self._node("ReduceMax", states, self._last_axis)
        lowest = self._node("ReduceMin", states, self._last_axis)
        peak = self._node("Max", highest, self._node("Neg", lowest), self._tiny)
        unit = self._node("Mul", states, self._node("Reciprocal", peak))
        small = self._node("QuantizeLinear", unit, self._step, self._zero)
        product = self._node(
            "MatMulIntegerToFloat", small, matrix, self._step, scales, self._zero, domain=_EXTENSIONS
        )
        return self._node("Mul", product, peak)

    def _residual(self, states: str, change: str, name: str) -> str:
        weights = map(self._weight, (f"{name}_norm.weight", f"{name}_norm.bias", f"{name}.bias"))
        inputs = (self._product(change, name), states, *weights)
        return self._node("SkipLayerNormalization", *inputs, epsilon=self._shape.epsilon, domain=_EXTENSIONS)

    def _layer(self, states: str, name: str) -> str:
        projected = self._product(states, f"{name}.attend")
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        self._nodes.append(helper.make_node("Split", [projected], parts, axis=-1, num_outputs=3))
        bias, heads = self._weight(f"{name}.attend.bias"), self._shape.heads
        attended = self._node("MultiHeadAttention", *parts, bias, "mask", num_heads=heads, domain=_EXTENSIONS)
        states = self._residual(states, attended, f"{name}.mix")
        wide, bias = self._product(states, f"{name}.expand"), self._weight(f"{name}.expand.bias")
        return self._residual(
            states, self._node("BiasGelu", wide, bias, domain=_EXTENSIONS), f"{name}.reduce"
        )

    def serialized(self) -> bytes:
        norm = map(self._weight, ("norm.weight", "norm.bias"))
        states = self._node("LayerNormalization", "embedded", *norm, epsilon=self._shape.epsilon)
        for number in range(self._shape.layers):
            states = self._layer(states, f"layers.{number}")
        size: list[Any] = ["windows", "pieces", self._shape.width]
        inputs = [
            helper.make_tensor_value_info("embedded", TensorProto.FLOAT, size),
            helper.make_tensor_value_info("mask", TensorProto.INT32, size[:2]),
        ]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, size)
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_EXTENSIONS, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())


class Runtime:
    """Stands in for `Transformer`. Several threads may call it at once."""

    def __init__(self, shape: EncoderShape, stored: Mapping[str, NDArray[Any]]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(core_count(), _MOST_THREADS)
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # It would keep a plan for every new size of batch.
        # An idle thread that spins takes the core from the level loop, or from the window.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        graph = _Graph(shape, stored).serialized()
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
