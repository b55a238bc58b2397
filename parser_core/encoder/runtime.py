"""Runs a stored encoder in int8 with ONNX Runtime.

The graph is built from the model's own weights on loading, so the model format holds nothing of the runtime's,
and a model that a user has just trained is as fast as the embedded one.

A few channels of a pretrained encoder stand at much the same great value for every subword, and would use up
the range of a small integer. So each norm's usual output, its centre, is taken out of the norm's bias and made
good in the biases of the layers that read it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.batching import by_words, core_count
from parser_core.encoder.onnx_graph import EXTENSIONS
from parser_core.encoder.onnx_layers import Layers, Program, Stored, Vectors, centred_bias
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.subwords import Window
from parser_core.models.weights import SCALE_SUFFIX, expand

# Stored models find their centres from it, so their trees depend on it.
SAMPLE = "When the old ferry reached the island on Monday , most of its 40 passengers were still asleep ."
_MOST_THREADS = 4
_GROUP_PIECES = 192
_MASKED = -1e30


class _EncoderGraph(Layers):
    """States are the subwords of several windows, end to end. Only attention pads them."""

    def __init__(self, shape: EncoderShape, stored: Stored) -> None:
        super().__init__(stored)
        self._shape, self._head_width = shape, shape.width // shape.heads
        self._spread = self.input("spread", "int64")  # [windows, heads, longest]: a subword's row for a head
        self._mask = self.input("mask", "float32")  # [windows, 1, 1, longest]
        self.biases: list[str] = []  # They are inputs, since the centres are found by running the graph.

    def bias(self, name: str) -> str:
        self.biases.append(name)
        return self.input(name, "float32")

    def _heads(self, states: str) -> str:
        return self.node("Reshape", states, self.constant(np.array([-1, self._head_width])))

    def _attention(self, states: str, name: str, packing: str) -> str:
        query, key, value = self.products(states, name, 3)
        # The keys' bias would add the same to all of a query's scores.
        query_bias, _, value_bias = self.nodes(3, "Split", self.bias(name), num_outputs=3)
        parts = self.node("Add", query, query_bias), key, self.node("Add", value, value_bias)
        query, key, value = (self.rows(self._heads(part), self._spread) for part in parts)
        scores = self.node(
            "FusedMatMul", query, key, transB=1, alpha=self._head_width**-0.5, domain=EXTENSIONS
        )
        shares = self.softmax(self.node("Add", scores, self._mask))
        return self.node("Flatten", self.rows(self._heads(self.node("MatMul", shares, value)), packing))

    def build(self, mixed_layers: int) -> Program:
        shape = self._shape
        states = self.norm(self.input("embedded", "float32"), "norm", shape.epsilon)
        if shape.piece_width:
            states = self.linear(states, "widen")
        packing, wanted = self.input("packing", "int64"), self.input("wanted", "int64")
        inner, lower = [], []
        for number in range(shape.layers):
            name, residual = f"layers.{number}", states
            if number == shape.layers - 1:  # Nothing reads the other rows any more.
                packing, residual = self.rows(packing, wanted), self.rows(states, wanted)
            change = self.linear(self._attention(states, f"{name}.attend", packing), f"{name}.mix")
            # The runtime's SkipLayerNormalization takes twice as long as these operators.
            mixed = self.norm(self.node("Add", change, residual), f"{name}.mix_norm", shape.epsilon)
            inner += [states, mixed]
            if number > shape.layers - mixed_layers:
                lower.append(self.rows(states, wanted))
            wide = self.activated(mixed, f"{name}.expand", shape.activation)
            change = self.linear(wide, f"{name}.reduce")
            states = self.norm(self.node("Add", change, mixed), f"{name}.reduce_norm", shape.epsilon)
        output = self.node("Sum", states, *lower) if lower else states
        return self.program(output, *inner, threads=min(core_count(), _MOST_THREADS))


class Runtime:
    """Stands in for `Transformer`. Several threads may call it at once.

    The centres are those of the `sample`, which may be any ordinary text. `centre` is that of the output,
    which is the sum of the last `mixed_layers`.
    """

    def __init__(
        self, shape: EncoderShape, stored: Stored, sample: Sequence[Window], mixed_layers: int = 1
    ) -> None:
        graph = _EncoderGraph(shape, stored)
        self._program, self._heads = graph.build(mixed_layers), shape.heads
        self._biases = {name: expand(stored, f"{name}.bias") for name in graph.biases}
        self._pieces = stored["pieces.weight"]
        self._scales = stored.get(f"pieces.weight{SCALE_SUFFIX}", np.ones(len(self._pieces), np.float32))
        self._positions = expand(stored, "positions.weight")
        self._capitals = expand(stored, "capitals.weight")
        outputs = self._program.outputs(**self._inputs(sample)[0], **self._biases)
        self.centre, *centres = (np.rint(np.median(states, 0)) for states in outputs)
        self._taken_out = sum(centres[2 * (shape.layers - mixed_layers + 1) :: 2])
        source = "widen" if shape.piece_width else "norm"
        for number in range(shape.layers):
            for reader, adder in (("attend", "mix"), ("expand", "reduce")):
                reader, adder = f"layers.{number}.{reader}", f"layers.{number}.{adder}"
                centre = centres.pop(0)
                self._biases[source] -= centre
                self._biases[reader] = centred_bias(stored, reader, centre)
                self._biases[adder] += centre
                source = f"{adder}_norm"

    def __call__(self, windows: Sequence[Window]) -> Vectors:
        first, last = self.edges(windows)
        return (first + last) / 2

    def edges(self, windows: Sequence[Window]) -> tuple[Vectors, Vectors]:
        """The vectors of the words' first subwords, and of their last."""
        order = sorted(range(len(windows)), key=lambda at: -len(windows[at].pieces))
        vectors: dict[int, Vectors] = {}
        for group in by_words(order, lambda at: len(windows[at].pieces), _GROUP_PIECES):
            inputs, rows = self._inputs([windows[at] for at in group])
            states = self._program.interruptibly(**inputs, **self._biases)
            ends = np.cumsum([len(windows[at].first) for at in group])
            vectors.update(zip(group, np.split(states[rows], ends[:-1], 1), strict=True))
        first, last = np.concatenate([vectors[at] for at in range(len(windows))], 1) + self._taken_out
        return first, last

    def _inputs(self, windows: Sequence[Window]) -> tuple[dict[str, NDArray[Any]], NDArray[np.intp]]:
        """The graph's inputs, and [2, words]: the rows of its output for each word's first and last subword."""
        lengths = np.array([len(window.pieces) for window in windows])
        starts, places, heads = lengths.cumsum() - lengths, np.arange(lengths.max()), np.arange(self._heads)
        filled = places < lengths[:, None]
        owners, positions = np.nonzero(filled)
        pieces = np.concatenate([window.pieces for window in windows])
        embedded = self._pieces[pieces] * self._scales[pieces, None]
        embedded += self._positions[positions]
        embedded += self._capitals[np.concatenate([window.capitals for window in windows])]
        edges = [start + np.array([it.first, it.last]) for start, it in zip(starts, windows, strict=True)]
        wanted, rows = np.unique(np.concatenate(edges, 1).ravel(), return_inverse=True)
        inputs = {
            "embedded": embedded,
            "spread": (starts[:, None] + places * filled)[:, None] * len(heads) + heads[:, None],
            "mask": np.where(filled, 0, _MASKED).astype(np.float32)[:, None, None],
            "packing": (owners[:, None] * len(heads) + heads) * len(places) + positions[:, None],
            "wanted": wanted,
        }
        return inputs, rows.reshape(2, -1)
