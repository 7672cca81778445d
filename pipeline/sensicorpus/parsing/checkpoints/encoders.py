"""The pretrained models that benepar builds on, as graphs from subword ids to one vector a subword."""

from typing import Any

import numpy as np
import torch
from transformers.models.t5.modeling_t5 import T5Attention

from sensicorpus.errors import SensicorpusError
from sensicorpus.parsing.graph import Graph, Weights, bert_parts
from sensicorpus.parsing.subwords import MAX_SUBWORDS

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_BERTS = ("bert", "electra", *_ROBERTAS)
_ACTIVATIONS = {"relu": "Relu", "gelu": "Gelu", "gelu_new": "FastGelu"}


def encoder(graph: Graph, weights: Weights, config: Any) -> str:
    if config.model_type == "t5" and config.dense_act_fn in _ACTIVATIONS:
        return _T5(graph, weights, config).states(graph.input("ids"))
    if config.model_type in _BERTS and config.hidden_act == "gelu":
        return _bert(graph, weights, config, graph.input("ids"))
    kinds = ", ".join(["t5", *_BERTS])
    raise SensicorpusError(f"This checkpoint builds on {config.model_type}. The engine runs those on {kinds}.")


def _bert(graph: Graph, weights: Weights, config: Any, ids: str) -> str:
    words, positions, segments = (
        weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
    )
    first = config.pad_token_id + 1 if config.model_type in _ROBERTAS else 0
    positions = positions[first:] + segments[0]
    states = graph.add_and_norm(
        graph.op("Gather", words, ids),
        graph.op("Gather", positions, graph.places(ids)),
        [weights["embeddings.LayerNorm.weight"], weights["embeddings.LayerNorm.bias"]],
        config.layer_norm_eps,
    )
    states = graph.op("Unsqueeze", states, [0])
    if "embeddings_project.weight" in weights:
        states = graph.linear(states, weights["embeddings_project.weight"], weights["embeddings_project.bias"])
    for layer in range(config.num_hidden_layers):
        parts = bert_parts(weights, f"encoder.layer.{layer}")
        states = graph.bert_layer(states, parts, config.num_attention_heads, config.layer_norm_eps)
    return states


class _T5:
    """benepar reads T5's decoder, which is fed the same subwords after a start marker."""

    def __init__(self, graph: Graph, weights: Weights, config: Any) -> None:
        self.graph, self.weights, self.config = graph, weights, config

    def states(self, ids: str) -> str:
        graph = self.graph
        marked = graph.op("Concat", [self.config.pad_token_id], ids, axis=0)
        embedded = graph.op("Unsqueeze", graph.op("Gather", self.weights["shared.weight"], marked), [0])
        encoder_bias, decoder_bias = self._bias("encoder", ids), self._bias("decoder", marked)

        states = graph.slice(embedded, 1, 1)
        for block in (f"encoder.block.{number}.layer" for number in range(self.config.num_layers)):
            states = self._feed_forward(self._self_attention(states, f"{block}.0", encoder_bias), f"{block}.1")
        memory = self._norm(states, "encoder.final_layer_norm")

        states = embedded
        for block in (f"decoder.block.{number}.layer" for number in range(self.config.num_decoder_layers)):
            states = self._self_attention(states, f"{block}.0", decoder_bias)
            states = self._feed_forward(self._cross_attention(states, f"{block}.1", memory), f"{block}.2")
        return self._norm(states, "decoder.final_layer_norm")

    def _bias(self, stack: str, ids: str) -> str:
        distances = np.arange(-MAX_SUBWORDS, MAX_SUBWORDS + 1)
        buckets = T5Attention._relative_position_bucket(
            torch.from_numpy(distances),
            stack == "encoder",
            self.config.relative_attention_num_buckets,
            self.config.relative_attention_max_distance,
        )
        table = self.weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"][buckets.numpy()]
        if stack == "decoder":
            table[distances > 0] = -1e30
        return self.graph.distance_bias(self.graph.places(ids), table.T)

    def _self_attention(self, states: str, layer: str, bias: str) -> str:
        normed = self._norm(states, f"{layer}.layer_norm")
        query, key, value = self._project(normed, *(f"{layer}.SelfAttention.{name}" for name in "qkv"))
        return self._attend(states, f"{layer}.SelfAttention", query, key, value, bias)

    def _cross_attention(self, states: str, layer: str, memory: str) -> str:
        (query,) = self._project(self._norm(states, f"{layer}.layer_norm"), f"{layer}.EncDecAttention.q")
        key, value = self._project(memory, f"{layer}.EncDecAttention.k", f"{layer}.EncDecAttention.v")
        return self._attend(states, f"{layer}.EncDecAttention", query, key, value)

    def _attend(self, states: str, attention: str, query: str, key: str, value: str, bias: str = "") -> str:
        attended = self.graph.attention(query, key, value, self.config.num_heads, bias, scale=1.0)
        return self.graph.op("Add", states, *self._project(attended, f"{attention}.o"))

    def _feed_forward(self, states: str, layer: str) -> str:
        graph, dense = self.graph, f"{layer}.DenseReluDense"
        names = ["wi_0", "wi_1"] if self.config.is_gated_act else ["wi"]
        hidden, *gate = self._project(self._norm(states, f"{layer}.layer_norm"), *(f"{dense}.{name}" for name in names))
        if self.config.dense_act_fn == "relu" and not gate:
            return graph.op("Add", states, graph.relu_linear(hidden, self.weights[f"{dense}.wo.weight"]))
        hidden = graph.op(_ACTIVATIONS[self.config.dense_act_fn], hidden)
        hidden = graph.op("Mul", hidden, *gate) if gate else hidden
        return graph.op("Add", states, *self._project(hidden, f"{dense}.wo"))

    def _project(self, states: str, *names: str) -> list[str]:
        """Several layers on one input as one product, so that the input is quantised once."""
        product = self.graph.linear(states, np.concatenate([self.weights[f"{name}.weight"] for name in names]))
        return self.graph.split(product, len(names)) if len(names) > 1 else [product]

    def _norm(self, states: str, name: str) -> str:
        gain = self.weights[f"{name}.weight"]
        return self.graph.op("SimplifiedLayerNormalization", states, gain, epsilon=self.config.layer_norm_epsilon)
