"""Layers over a model's stored weights, as ONNX Runtime runs them."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.interruption import give_way, when_interrupted
from parser_core.encoder.onnx_graph import EXTENSIONS, Graph
from parser_core.models.weights import SCALE_SUFFIX, expand

Stored = Mapping[str, NDArray[Any]]
Vectors = NDArray[np.float32]

_MOST_PAIR = 127  # leaves 1 for rounding: 255 * 128 is just under 2 ** 15
_BLOCK_ROWS = 64  # of a matrix, which stay in the cache while they are scaled and turned
_TOP = 255
_LEAST_ACTIVATION = -0.171  # of every function in `Layers.activated`
_ACTIVATION_ZERO = 16


def _onnxruntime() -> Any:
    # It reports usage over the network unless told otherwise before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


class Program:
    """A finished graph. Several threads may call it at once."""

    def __init__(self, graph: bytes, constants: Stored, threads: int) -> None:
        onnxruntime = _onnxruntime()
        self._run_options = onnxruntime.RunOptions
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # A failure reaches the caller as an exception.
        options.enable_mem_pattern = False  # It would keep a plan for every new size of batch.
        # The graphs are written with fused operators, so the optimizer would only slow the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # An idle thread that spins takes the core from the level loop, or from the window.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in constants.values()]
        options.add_external_initializers(list(constants), values)
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Its errors have no other common base.
            raise ValueError(f"the weights do not fit together: {error}") from error
        self._first_output = [self._session.get_outputs()[0].name]

    def __call__(self, **inputs: NDArray[Any]) -> Vectors:
        return self.outputs(**inputs)[0]

    def outputs(self, **inputs: NDArray[Any]) -> list[Vectors]:
        return list(self._session.run(None, inputs))

    def interruptibly(self, **inputs: NDArray[Any]) -> Vectors:
        """For a run that is long enough to hold up a fix."""
        options = self._run_options()
        when_interrupted(lambda: setattr(options, "terminate", True))
        try:
            result: Vectors = self._session.run(self._first_output, inputs, options)[0]
        except Exception:
            give_way()
            raise
        return result


def centred_bias(stored: Stored, name: str, centre: Vectors) -> Vectors:
    """The bias that a linear layer needs once `centre`, of whole numbers, is taken from its inputs."""
    channels = np.flatnonzero(centre)
    shift = (stored[f"{name}.weight"][:, channels] * centre[channels]).sum(1)
    bias: Vectors = stored[f"{name}.bias"] + shift * stored.get(f"{name}.weight{SCALE_SUFFIX}", 1)
    return bias


def _unsaturating(matrix: NDArray[np.int8], scales: Vectors) -> tuple[NDArray[np.int8], Vectors]:
    """The matrix as [inputs, outputs] and its scales, with each output's weights made small enough.

    Without VNNI, a processor adds the products for each pair of inputs in 16 bits, and clips the sum. With these
    weights none is clipped, so every processor gives the same result at its full speed.
    """
    turned, scales = np.empty(matrix.shape[::-1], np.int8), scales.copy()
    for at in range(0, len(matrix), _BLOCK_ROWS):
        rows = slice(at, at + _BLOCK_ROWS)
        block = matrix[rows].T.astype(np.float32, order="C")
        pairs = np.abs(block[:-1:2] + block[1::2]).max(0, initial=_MOST_PAIR)
        block *= _MOST_PAIR / pairs
        scales[rows] *= pairs / _MOST_PAIR
        turned[:, rows] = np.rint(block, out=block)
    return turned, scales


class Layers(Graph):
    """Each layer is named as in the network's state dictionary. States are [rows, width]."""

    def __init__(self, stored: Stored) -> None:
        super().__init__()
        self._stored = stored
        self._activations: set[str] = set()

    def program(self, *outputs: str, threads: int = 1) -> Program:
        return Program(self.serialized(*outputs), self.apart, threads)

    def weight(self, name: str) -> str:
        return self.constant(expand(self._stored, name))

    def bias(self, name: str) -> str:
        return self.weight(f"{name}.bias")

    def _number(self, value: float, kind: type[np.generic] = np.float32) -> str:
        return self.constant(np.array(value, kind))

    def _quantized(self, states: str) -> tuple[str, str, str]:
        """The states as unsigned bytes, their zero, and their scales [rows, 1].

        One scale for the whole batch would make a sentence's tree depend on the sentences beside it.
        """
        columns = self.constant(np.array([1]))
        extremes = [self.node("ReduceMax", states, columns)]
        if states in self._activations:
            zero = _ACTIVATION_ZERO
            extremes.append(self._number(-_LEAST_ACTIVATION * (_TOP - zero) / zero))
        else:
            zero = 128
            extremes += [self.node("Neg", self.node("ReduceMin", states, columns)), self._number(1e-12)]
        scales = self.node("Mul", self.node("Max", *extremes), self._number(1 / (_TOP - zero)))
        flat, point = self.node("Squeeze", scales, columns), self._number(zero, np.uint8)
        points = self.node("Expand", point, self.node("Shape", flat))
        return self.node("QuantizeLinear", states, flat, points, axis=0), point, scales

    def products(self, states: str, name: str, parts: int = 1) -> list[str]:
        """A linear layer without its bias, its outputs in equal parts."""
        matrices = np.split(self._stored[f"{name}.weight"], parts)
        if f"{name}.weight{SCALE_SUFFIX}" not in self._stored:
            return [self.node("MatMul", states, self.constant(matrix.T)) for matrix in matrices]
        (small, zero, row_scales), one = self._quantized(states), self._number(1)
        products = []
        for part in zip(matrices, np.split(self._stored[f"{name}.weight{SCALE_SUFFIX}"], parts), strict=True):
            matrix, scales = _unsaturating(*part)
            operands = small, self.constant(matrix), one, self.constant(scales), zero
            sums = self.node("MatMulIntegerToFloat", *operands, domain=EXTENSIONS)
            products.append(self.node("Mul", sums, row_scales))
        return products

    def linear(self, states: str, name: str) -> str:
        return self.node("Add", *self.products(states, name), self.bias(name))

    def activated(self, states: str, name: str, activation: str = "gelu") -> str:
        """A linear layer and then one of the functions of `EncoderShape.activation`."""
        if activation == "relu":
            output = self.node("Relu", self.linear(states, name))
        else:
            operator = {"gelu": "BiasGelu", "gelu_new": "FastGelu"}[activation]
            output = self.node(operator, *self.products(states, name), self.bias(name), domain=EXTENSIONS)
        self._activations.add(output)
        return output

    def norm(self, states: str, name: str, epsilon: float = 1e-5) -> str:
        return self.node(
            "LayerNormalization", states, self.weight(f"{name}.weight"), self.bias(name), epsilon=epsilon
        )

    def softmax(self, scores: str) -> str:
        """Over the last axis. The Softmax operator adds in an order that depends on the processor."""
        peak = self.node("ReduceMax", scores, self.constant(np.array([-1])))
        shares = self.node("Exp", self.node("Sub", scores, peak))
        totals = self.node("CumSum", shares, self._number(-1, np.int64))
        return self.node("Div", shares, self.node("Gather", totals, self.constant(np.array([-1])), axis=-1))

    def rows(self, table: str, indices: str) -> str:
        return self.node("Gather", table, indices)
