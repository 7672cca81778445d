"""The trained network as a graph for the engine."""

from collections.abc import Mapping

import numpy as np

from sensicorpus.parsing.graph import BERT_PARTS, Graph
from sensicorpus.parsing.training.network import MAX_WIDTH, PAIR_WIDTH


def compact_graph(graph: Graph, weights: Mapping[str, np.ndarray], epsilon: float) -> list[str]:
    """Add `CompactNetwork.forward` to `graph`, and name the outputs that the engine reads."""

    def part(name: str) -> list[np.ndarray]:
        return [weights[f"{name}.weight"], weights[f"{name}.bias"]]

    shapes = graph.input("shapes")
    states = graph.op(
        "Add", graph.input("vectors", len(weights["norm.bias"])), graph.op("Gather", weights["shapes"], shapes)
    )
    states = graph.op("Unsqueeze", graph.op("LayerNormalization", states, *part("norm"), epsilon=epsilon), [0])
    places = graph.places(shapes)
    for layer in (name.removesuffix(".distance") for name in weights if name.endswith(".distance")):
        table = weights[f"{layer}.distance"]
        parts = {name: part(f"{layer}.{name}") for name in BERT_PARTS}
        states = graph.bert_layer(states, parts, len(table), epsilon, graph.distance_bias(places, table))
    states = graph.op("Squeeze", states, [0])

    before, after = (graph.op("Gather", states, graph.input(side)) for side in ("before", "after"))
    words = graph.op("Concat", graph.slice(after, 0, 0, -1), graph.slice(before, 0, 1), axis=1)
    tags = graph.op("ArgMax", graph.exact_linear(words, *part("tags")), axis=1, keepdims=0)

    fenceposts = graph.linear(graph.op("Concat", before, after, axis=1), *part("fenceposts"))
    opens, closes, left, right = graph.split(fenceposts, [weights["widths"].shape[1]] * 2 + [PAIR_WIDTH] * 2)
    starts, ends = graph.input("starts"), graph.input("ends")
    widths = graph.op("Gather", weights["widths"], graph.op("Min", graph.op("Sub", ends, starts), MAX_WIDTH))
    hidden = graph.op("Add", graph.op("Gather", opens, starts), graph.op("Gather", closes, ends))
    weight, bias = part("labels")
    spare = -len(bias) % 16  # labels that never win, since vector instructions are quicker on whole registers
    weight, bias = np.pad(weight, [(0, spare), (0, 0)]), np.pad(bias, (0, spare), constant_values=-1e4)
    labels = graph.exact_linear(graph.op("Relu", graph.op("Add", hidden, widths)), weight, bias)

    pairs = graph.op("Gemm", left, right, alpha=PAIR_WIDTH**-0.5, transB=1)
    cells = graph.op("Add", graph.op("Mul", starts, graph.op("Shape", pairs, end=1)), ends)
    fit = graph.op("Gather", graph.op("Reshape", pairs, [-1]), cells)
    best = graph.op("Add", graph.op("ReduceMax", labels, [1], keepdims=0), fit)
    # ReduceLogSumExp, but vectorised.
    total = graph.op("Sub", best, graph.op("Log", graph.op("ReduceMax", graph.op("Softmax", labels), [1], keepdims=0)))
    return [labels, tags, best, total]
