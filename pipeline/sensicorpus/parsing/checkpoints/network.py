"""benepar's `ChartParser.forward` as a graph: a pretrained encoder, partitioned layers, and the two heads."""

from typing import Any

import numpy as np

from sensicorpus.parsing.checkpoints.encoders import encoder
from sensicorpus.parsing.graph import Graph, Weights

_EPSILON = 1e-5  # torch's default, which benepar keeps


def benepar_graph(graph: Graph, weights: Weights, config: Any) -> list[str]:
    """Add the network to `graph`, and name the outputs that the engine reads."""
    states = encoder(graph, _under(weights, "pretrained_model"), config)
    words = graph.input("words")
    states = graph.linear(graph.op("Gather", states, words, axis=1), weights["project_pretrained.weight"])
    width = weights["f_label.0.weight"].shape[1]
    order = np.arange(width)
    if "add_timing.timing_table" in weights:
        timing = graph.op("Gather", weights["add_timing.timing_table"][None], graph.places(words), axis=1)
        states = _norm(graph, graph.op("Concat", states, timing, axis=2), _under(weights, "add_timing.norm"))
        for layer in range(config.benepar["hparams"]["num_layers"]):
            states = _partitioned_layer(graph, states, _under(weights, f"encoder.layers.{layer}"))
        order = np.concatenate([order[0::2], order[1::2]])
    states = graph.op("Gather", graph.op("Squeeze", states, [0]), order, axis=1)

    # The span head's first layer is linear, so it can run on the fenceposts, before they are subtracted in pairs.
    forward, backward = graph.split(states, 2)
    fenceposts = graph.op("Concat", graph.slice(forward, 0, 0, -1), graph.slice(backward, 0, 1), axis=1)
    fenceposts = graph.linear(fenceposts, weights["f_label.0.weight"])
    closes = graph.op("Gather", graph.op("Add", fenceposts, weights["f_label.0.bias"]), graph.input("ends"))
    spans = graph.op("Sub", closes, graph.op("Gather", fenceposts, graph.input("starts")))
    labels = _head(graph, spans, _under(weights, "f_label"))

    if "f_tag.0.weight" in weights:
        hidden = graph.linear(graph.slice(states, 0, 1, -1), weights["f_tag.0.weight"], weights["f_tag.0.bias"])
        tags = graph.op("ArgMax", _head(graph, hidden, _under(weights, "f_tag")), axis=1, keepdims=0)
    else:
        tags = graph.op("Mul", graph.slice(words, 0, 1, -1), 0)
    return [labels, tags, graph.op("ReduceMax", labels, [1], keepdims=0)]


def _partitioned_layer(graph: Graph, states: str, weights: Weights) -> str:
    """Content and position have weights of their own, and meet only in the attention scores and the norms."""
    heads, half, _, depth = weights["self_attn.w_qkv_c"].shape
    projections = []
    for side, part in zip("cp", graph.split(states, 2), strict=True):
        weight = weights[f"self_attn.w_qkv_{side}"].transpose(2, 0, 3, 1).reshape(-1, half)
        projections.append(graph.op("Reshape", graph.linear(part, weight), [-1, depth]))
    joined = graph.op("Reshape", graph.op("Concat", *projections, axis=1), [1, -1, 6 * heads * depth])
    query, key, value = graph.split(joined, 3)
    attended = graph.op("Reshape", graph.attention(query, key, value, heads), [-1, 2 * depth])
    mixed = []
    for side, part in zip("cp", graph.split(attended, 2), strict=True):
        weight = weights[f"self_attn.w_o_{side}"].reshape(-1, half).T
        mixed.append(graph.linear(graph.op("Reshape", part, [1, -1, heads * depth]), weight))
    states = _norm(graph, graph.op("Add", states, graph.op("Concat", *mixed, axis=2)), _under(weights, "norm_attn"))

    changes = []
    for side, part in zip("cp", graph.split(states, 2), strict=True):
        up, down = (_under(weights, f"linear{number}.linear_{side}") for number in (1, 2))
        hidden = graph.linear(part, up["weight"], up["bias"])
        changes.append(graph.relu_linear(hidden, down["weight"], down["bias"]))
    return _norm(graph, graph.op("Add", states, graph.op("Concat", *changes, axis=2)), _under(weights, "norm_ff"))


def _head(graph: Graph, hidden: str, weights: Weights) -> str:
    hidden = graph.op("Relu", _norm(graph, hidden, _under(weights, "1")))
    return graph.exact_linear(hidden, weights["3.weight"], weights["3.bias"])


def _norm(graph: Graph, states: str, weights: Weights) -> str:
    return graph.op("LayerNormalization", states, weights["weight"], weights["bias"], epsilon=_EPSILON)


def _under(weights: Weights, module: str) -> Weights:
    return {name.removeprefix(f"{module}."): array for name, array in weights.items() if name.startswith(f"{module}.")}
