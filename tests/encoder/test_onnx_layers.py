import numpy as np
import pytest

from parser_core.encoder.onnx_layers import Layers
from parser_core.models.weights import quantize


class Watched(Layers):
    """Keeps the matrices that the graph is given."""

    def __init__(self, stored):
        super().__init__(stored)
        self.matrices = []

    def constant(self, array):
        if array.dtype == np.int8:
            self.matrices.append(array.astype(int))
        return super().constant(array)


@pytest.mark.parametrize("inputs", [160, 161])
def test_no_pair_of_integer_products_can_overflow_16_bits(inputs):
    weight = np.random.default_rng(0).uniform(-1, 1, (150, inputs)).astype(np.float32)
    weight[:2] = [[1], [-1]]
    graph = Watched(quantize({"layer.weight": weight}))
    program = graph.program(*graph.products(graph.input("states", "float32"), "layer"))
    [matrix] = graph.matrices
    assert 255 * np.abs(matrix[:-1:2] + matrix[1::2]).max() < 2**15
    states = np.ones((1, inputs), np.float32)  # Each becomes 255, which is the worst case.
    np.testing.assert_allclose(program(states=states), states @ weight.T, rtol=0.01, atol=0.2)


def test_a_program_owns_its_large_constants():
    table = np.arange(60_000, dtype=np.float32).reshape(-1, 3)
    graph = Layers({})
    program = graph.program(graph.rows(graph.constant(table), graph.input("rows", "int64")))
    assert any(array is table for array in graph.apart.values())
    table.fill(0)
    assert program(rows=np.array([1, 19_999])).tolist() == [[3, 4, 5], [59_997, 59_998, 59_999]]
