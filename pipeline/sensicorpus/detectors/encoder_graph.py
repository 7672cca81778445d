"""MiniLM as an ONNX graph in int8, from ONNX Runtime's fused operators. It takes one sentence, so nothing is masked.

Saved detectors were fitted on these very vectors, rounding and all, so the parser's kernels cannot stand in.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from sensicorpus.nn.bert import Weights, bert_parts

LAYERS, HEADS, EPSILON = 6, 12, 1e-12
_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}


def write_graph(path: Path, weights: Weights) -> None:
    graph = _Graph()
    norm = [weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")]
    states = graph.op("LayerNormalization", graph.op("Unsqueeze", "embedded", [0]), *norm, epsilon=EPSILON)
    for layer in range(LAYERS):
        parts = bert_parts(weights, f"encoder.layer.{layer}")
        qkv = graph.ops("Split", 3, graph.linear(states, *parts["qkv"]), axis=-1, num_outputs=3)
        mixed = graph.linear(graph.op("MultiHeadAttention", *qkv, num_heads=HEADS), *parts["mix"])
        states = graph.add_and_norm(states, mixed, *parts["mix_norm"])
        change = graph.linear(graph.op("Gelu", graph.linear(states, *parts["up"])), *parts["down"])
        states = graph.add_and_norm(states, change, *parts["down_norm"])

    embedded = helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [None, len(norm[0])])
    whole = helper.make_graph(
        graph.nodes, "encoder", [embedded], [helper.make_empty_tensor_value_info(states)], graph.constants
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(whole, opset_imports=opsets, ir_version=8), path)


class _Graph:
    """Values are known by their names. Wherever an input is not a name, it is made a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, results: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [f"{kind}{len(self.nodes)}.{number}" for number in range(results)]
        domain = "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, list(map(self._named, inputs)), names, domain=domain, **attributes))
        return names

    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray) -> str:
        # Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits, so their weights may sum to 128.
        pairs = weight[:, 0::2] + weight[:, 1::2]
        scales = np.maximum(np.abs(weight).max(1), np.abs(pairs).max(1)).clip(1e-20) / 127
        return self.op(
            "DynamicQuantizeMatMul", states, np.rint(weight / scales[:, None]).astype(np.int8).T, scales, "", bias
        )

    def add_and_norm(self, states: str, change: str, gain: np.ndarray, bias: np.ndarray) -> str:
        # The fused SkipLayerNormalization takes seven times as long on a CPU.
        return self.op("LayerNormalization", self.op("Add", states, change), gain, bias, epsilon=EPSILON)

    def _named(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name
