"""Writes an ONNX graph with the onnx package's message classes.

They are loaded without the rest of the package, whose number types take two seconds to import: too long to wait
for the first tree.
"""

import importlib
import importlib.machinery
import importlib.util
import sys
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXTENSIONS = "com.microsoft"
_MESSAGES = "onnx.onnx_ml_pb2"
_LARGE_BYTES = 100_000
_TYPES = {"float32": "FLOAT", "int8": "INT8", "uint8": "UINT8", "int32": "INT32", "int64": "INT64"}
_ATTRIBUTES = {int: ("INT", "i"), float: ("FLOAT", "f"), str: ("STRING", "s")}


@cache
def _messages() -> Any:
    package = None if "onnx" in sys.modules else importlib.util.find_spec("onnx")
    spec = package and importlib.machinery.PathFinder.find_spec(_MESSAGES, package.submodule_search_locations)
    if not spec or not spec.loader:
        return importlib.import_module(_MESSAGES)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _type(name: str) -> Any:
    return getattr(_messages().TensorProto, _TYPES[name])


class Graph:
    """Each method adds a part, and returns the name of its value."""

    def __init__(self) -> None:
        self._model = _messages().ModelProto(ir_version=9)
        self._model.opset_import.add(domain="", version=18)
        self._model.opset_import.add(domain=EXTENSIONS, version=1)
        self._graph = self._model.graph
        self._graph.name = "encoder"
        self.apart: dict[str, NDArray[Any]] = {}  # Large constants would be copied three times on the way.

    def input(self, name: str, kind: str) -> str:
        self._graph.input.add(name=name).type.tensor_type.elem_type = _type(kind)
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._graph.initializer)}"
        tensor = self._graph.initializer.add(name=name, dims=array.shape, data_type=_type(array.dtype.name))
        if array.nbytes < _LARGE_BYTES:
            tensor.raw_data = np.ascontiguousarray(array).tobytes()
        else:
            tensor.data_location = tensor.EXTERNAL
            tensor.external_data.add(key="location", value=name)
            self.apart[name] = np.ascontiguousarray(array)
        return name

    def node(self, operator: str, *inputs: str, domain: str = "", **attributes: float | str) -> str:
        return self.nodes(1, operator, *inputs, domain=domain, **attributes)[0]

    def nodes(
        self, count: int, operator: str, *inputs: str, domain: str = "", **attributes: float | str
    ) -> list[str]:
        """For an operator with several outputs."""
        outputs = [f"value{len(self._graph.node)}.{number}" for number in range(count)]
        node = self._graph.node.add(op_type=operator, input=inputs, output=outputs, domain=domain)
        for name, value in attributes.items():
            kind, field = _ATTRIBUTES[type(value)]
            stored = value.encode() if isinstance(value, str) else value
            node.attribute.add(name=name, type=kind, **{field: stored})
        return outputs

    def serialized(self, *outputs: str) -> bytes:
        for output in outputs:
            self._graph.output.add(name=output).type.tensor_type.elem_type = _type("float32")
        return bytes(self._model.SerializeToString())
