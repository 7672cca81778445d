"""Run a graph whose linear layers are in int16: those with our own kernel, and all between them in ONNX Runtime."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from sensicorpus.parsing.graph import Graph
from sensicorpus.parsing.int16 import Int16Linear
from sensicorpus.parsing.runtime import open_session
from sensicorpus.parsing.subwords import Inputs

_LINEAR = "Int16Linear"


class Int16Graph(Graph):
    """Stores its weights in float32. How they are laid out in int16 depends on the CPU that runs them.

    Of the values that are computed before a linear layer, only floats may be used after it.
    """

    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        return self.op(_LINEAR, states, weight, np.zeros(len(weight)) if bias is None else bias)

    def relu_linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        return self.op(_LINEAR, states, weight, np.zeros(len(weight)) if bias is None else bias, after_relu=True)


class _Piece(NamedTuple):
    run: Callable[[Inputs], Sequence[np.ndarray]]
    inputs: list[str]
    outputs: list[str]
    spent: list[str]  # inputs that no later piece needs


class PiecewiseSession:
    """Stands in for an ONNX Runtime session."""

    def __init__(self, path: Path) -> None:
        self._model, self._folder = onnx.load(path, load_external_data=False), str(path.parent)
        self._constants = {tensor.name: tensor for tensor in self._model.graph.initializer}
        self._outputs = [value.name for value in self._model.graph.output]
        groups = groupby(self._model.graph.node, lambda node: node.output[0] if node.op_type == _LINEAR else "")
        self._pieces: list[_Piece] = []
        needed = set(self._outputs)
        for nodes in reversed([list(nodes) for _, nodes in groups]):
            read, made = (
                {name for node in nodes for name in node.input if name},
                [name for node in nodes for name in node.output],
            )
            inputs, outputs = sorted(read.difference(self._constants, made)), [name for name in made if name in needed]
            run = self._linear(*nodes) if nodes[0].op_type == _LINEAR else self._graph(nodes, read, inputs, outputs)
            self._pieces.insert(0, _Piece(run, inputs, outputs, [name for name in inputs if name not in needed]))
            needed.update(inputs)

    def run(self, _: None, inputs: Inputs) -> list[np.ndarray]:
        values = dict(inputs)
        for piece in self._pieces:
            values.update(zip(piece.outputs, piece.run({name: values[name] for name in piece.inputs}), strict=True))
            for name in piece.spent:
                del values[name]
        return [values[name] for name in self._outputs]

    def _linear(self, node: onnx.NodeProto) -> Callable[[Inputs], Sequence[np.ndarray]]:
        weight, bias = map(self._constant, node.input[1:])
        layer = Int16Linear(weight, bias, after_relu=bool(node.attribute))
        return lambda values: [layer(*values.values())]

    def _graph(
        self, nodes: list[onnx.NodeProto], read: set[str], inputs: list[str], outputs: list[str]
    ) -> Callable[[Inputs], Sequence[np.ndarray]]:
        declared = {value.name: value for value in self._model.graph.input}
        graph = helper.make_graph(
            nodes,
            "piece",
            [
                declared.get(name) or helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
                for name in inputs
            ],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            [numpy_helper.from_array(self._constant(name), name) for name in sorted(read & self._constants.keys())],
        )
        model = helper.make_model(graph, opset_imports=self._model.opset_import, ir_version=self._model.ir_version)
        return partial(open_session(model.SerializeToString()).run, outputs)

    def _constant(self, name: str) -> np.ndarray:
        tensor = onnx.TensorProto()
        tensor.CopyFrom(self._constants[name])  # or the model would keep every weight that is read
        return numpy_helper.to_array(tensor, self._folder)
