"""Write ONNX graphs by hand from ONNX Runtime's fused operators. A graph takes one sentence, so nothing is masked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_FUSED = {"DynamicQuantizeMatMul", "Gelu", "FastGelu", "MultiHeadAttention"}
_END = 2**31
Weights = Mapping[str, np.ndarray]
BERT_PARTS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "down_norm": ["output.LayerNorm"],
}


def bert_parts(weights: Weights, layer: str) -> dict[str, list[np.ndarray]]:
    """The weights and biases of a Hugging Face BERT layer, under our names."""
    return {
        ours: [np.concatenate([weights[f"{layer}.{name}.{kind}"] for name in theirs]) for kind in ("weight", "bias")]
        for ours, theirs in BERT_PARTS.items()
    }


class Graph:
    """Values are known by their names. Wherever an input is not a name, it is made a constant."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: dict[str, np.ndarray] = {}

    def input(self, name: str, width: int | None = None) -> str:
        """A list of integers or, with `width`, of vectors."""
        kind, shape = (TensorProto.FLOAT, [None, width]) if width else (TensorProto.INT64, [None])
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, results: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [f"{kind}{len(self._nodes)}.{number}" for number in range(results)]
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, list(map(self.value, inputs)), names, domain=domain, **attributes))
        return names

    def value(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array, name = np.asarray(value), f"constant{len(self._constants)}"
        self._constants[name] = array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
        return name

    def exact_linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """`weight` is laid out as in torch: outputs by inputs."""
        product = self.op("MatMul", states, weight.T)
        return product if bias is None else self.op("Add", product, bias)

    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """A linear layer that a subclass may quantise."""
        return self.exact_linear(states, weight, bias)

    def relu_linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """A ReLU and then a linear layer, which a subclass may fuse."""
        return self.linear(self.op("Relu", states), weight, bias)

    def split(self, states: str, parts: int | Sequence[int], axis: int = -1) -> list[str]:
        if isinstance(parts, int):
            return self.ops("Split", parts, states, axis=axis, num_outputs=parts)
        return self.ops("Split", len(parts), states, parts, axis=axis)

    def slice(self, states: str, axis: int, start: int, end: int = _END, step: int = 1) -> str:
        return self.op("Slice", states, [start], [end], [axis], [step])

    def places(self, items: str) -> str:
        """0, 1, … for each of a list's items."""
        return self.op("Range", 0, self.op("Squeeze", self.op("Shape", items, end=1)), 1)

    def distance_bias(self, places: str, table: np.ndarray) -> str:
        """Attention biases for each head. A row of `table` goes by a key's distance from its query, 0 in the middle."""
        reach = table.shape[1] // 2
        distances = self.op("Clip", self.op("Sub", places, self.op("Unsqueeze", places, [1])), -reach, reach)
        biases = self.op("Gather", table.T, self.op("Add", distances, reach))
        return self.op("Unsqueeze", self.op("Transpose", biases, perm=[2, 0, 1]), [0])

    def attention(self, query: str, key: str, value: str, heads: int, bias: str = "", **options: float) -> str:
        return self.op("MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads, **options)

    def add_and_norm(self, states: str, change: str, norm: Sequence[np.ndarray], epsilon: float) -> str:
        # The fused SkipLayerNormalization takes seven times as long on a CPU.
        return self.op("LayerNormalization", self.op("Add", states, change), *norm, epsilon=epsilon)

    def bert_layer(
        self, states: str, parts: Mapping[str, Sequence[np.ndarray]], heads: int, epsilon: float, bias: str = ""
    ) -> str:
        """`parts` has a weight and a bias for each of BERT_PARTS."""
        query, key, value = self.split(self.linear(states, *parts["qkv"]), 3)
        mixed = self.linear(self.attention(query, key, value, heads, bias), *parts["mix"])
        states = self.add_and_norm(states, mixed, parts["mix_norm"], epsilon)
        change = self.linear(self.op("Gelu", self.linear(states, *parts["up"])), *parts["down"])
        return self.add_and_norm(states, change, parts["down_norm"], epsilon)

    def model(self, outputs: Sequence[str], weights: Path | None = None) -> onnx.ModelProto:
        """With `weights`, large constants go in that file: one model holds at most 2 GB."""
        constants = []
        for name, array in self._constants.items():
            constants.append(tensor := numpy_helper.from_array(array, name))
            if weights and array.nbytes > 4096:
                onnx.external_data_helper.set_external_data(tensor, weights.name)
                onnx.external_data_helper.save_external_data(tensor, str(weights.parent))
                tensor.ClearField("raw_data")
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self._nodes, "parser", self._inputs, results, constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def save(self, path: Path, outputs: Sequence[str], weights_apart: bool = False) -> None:
        weights = path.with_suffix(".weights")
        weights.unlink(missing_ok=True)
        onnx.save(self.model(outputs, weights if weights_apart else None), path)
