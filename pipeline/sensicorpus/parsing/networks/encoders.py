"""The pretrained models that benepar builds on, from subword ids to one vector a word."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sensicorpus.nn.batch import Inputs, end_to_end, rows_at
from sensicorpus.nn.bert import HUGGING_FACE, Bert, Embeddings
from sensicorpus.nn.kernels.attention import Attention
from sensicorpus.nn.kernels.linear import RmsNorm
from sensicorpus.nn.kernels.rows import gelu
from sensicorpus.nn.kernels.tiles import fresh
from sensicorpus.nn.layers import Layer, Layers

ROBERTAS = ("roberta", "xlm-roberta", "camembert")
BERTS = ("bert", "electra", *ROBERTAS)
PREFIX = "pretrained_model"


class BertWords:
    def __init__(self, layers: Layers, config: dict) -> None:
        first_position = config["pad_token_id"] + 1 if config["model_type"] in ROBERTAS else 0
        naming = HUGGING_FACE._replace(prefix=f"{PREFIX}.")
        embeddings = Embeddings.of(layers.weights, naming.prefix, first_position)
        self._encoder = Bert(layers, embeddings, naming, config["num_attention_heads"], config["layer_norm_eps"])

    def __call__(self, sentences: Sequence[Inputs]) -> tuple[np.ndarray, np.ndarray]:
        """A row for each word and marker, and the bounds between the sentences."""
        ids, bounds = end_to_end(sentences, "ids")
        words, word_bounds = rows_at(sentences, "words", bounds)
        return self._encoder(ids, bounds)[words], word_bounds


class T5Words:
    """benepar reads T5's decoder, which is fed the same subwords after a start marker."""

    def __init__(self, layers: Layers, config: dict) -> None:
        self._words, self._marker = layers.weights[f"{PREFIX}.shared.weight"], config["pad_token_id"]
        self._encoder = [_Block(layers, config, "encoder", number) for number in range(config["num_layers"])]
        self._decoder = [_Block(layers, config, "decoder", number) for number in range(config["num_decoder_layers"])]
        self._norm = layers.norm(f"{PREFIX}.decoder.final_layer_norm", config["layer_norm_epsilon"])

    def __call__(self, sentences: Sequence[Inputs]) -> tuple[np.ndarray, np.ndarray]:
        ids, memory_bounds = end_to_end(sentences, "ids")
        memory = self._embedded(ids)
        for block in self._encoder:
            memory = block.feed_forward(block.attend(memory, memory_bounds, ids))

        ids, bounds = np.insert(ids, memory_bounds[:-1], self._marker), memory_bounds + np.arange(len(memory_bounds))
        states = self._embedded(ids)
        for block in self._decoder:
            states = block.attend(states, bounds, ids)
            if block is self._decoder[-1]:  # nothing reads the other subwords from here on
                words, bounds = rows_at(sentences, "words", bounds)
                states = states[words]
            states = block.feed_forward(block.attend_to_memory(states, bounds, memory, memory_bounds))
        return self._norm(states), bounds

    def _embedded(self, ids: np.ndarray) -> np.ndarray:
        return self._words.take(ids, 0, fresh(len(ids), self._words.shape[1]))


class _Block:
    """Each of its steps adds to `states`, which it may overwrite."""

    def __init__(self, layers: Layers, config: dict, stack: str, number: int) -> None:
        def norm(name: str) -> RmsNorm:
            return RmsNorm(layers.weights[f"{name}.weight"], config["layer_norm_epsilon"])

        name, is_decoder, self._is_first = f"{PREFIX}.{stack}.block.{number}.layer", stack == "decoder", number == 0
        attention = partial(Attention, config["num_heads"], config["d_kv"], scaled=False)
        self._attention = attention(layers.weights[f"{PREFIX}.{stack}.distance"], causal=is_decoder)
        self._qkv = layers.linear(
            *(f"{name}.0.SelfAttention.{part}" for part in "qkv"), norm=norm(f"{name}.0.layer_norm")
        )
        self._output_projection = layers.linear(f"{name}.0.SelfAttention.o")
        if is_decoder:
            self._cross_attention, cross = attention(), f"{name}.1.EncDecAttention"
            self._queries = layers.linear(f"{cross}.q", norm=norm(f"{name}.1.layer_norm"))
            self._pairs = layers.linear(f"{cross}.k", f"{cross}.v", norm=norm(f"{PREFIX}.encoder.final_layer_norm"))
            self._cross_output_projection = layers.linear(f"{cross}.o")
        last = f"{name}.{1 + is_decoder}"
        self.feed_forward = _feed_forward(layers, config, f"{last}.DenseReluDense", norm(f"{last}.layer_norm"))

    def attend(self, states: np.ndarray, bounds: np.ndarray, ids: np.ndarray) -> np.ndarray:
        if self._is_first:  # a subword has the same row wherever it stands
            _, firsts, kinds = np.unique(ids, return_index=True, return_inverse=True)
            projected = self._qkv(states[firsts])[kinds]
        else:
            projected = self._qkv(states)
        return self._output_projection(self._attention(projected, bounds), states)

    def attend_to_memory(
        self, states: np.ndarray, bounds: np.ndarray, memory: np.ndarray, memory_bounds: np.ndarray
    ) -> np.ndarray:
        attended = self._cross_attention(self._queries(states), bounds, self._pairs(memory), memory_bounds)
        return self._cross_output_projection(attended, states)


def _feed_forward(layers: Layers, config: dict, name: str, norm: RmsNorm) -> Layer:
    activation, is_gated = config["dense_act_fn"], config["is_gated_act"]
    if activation == "relu" and not is_gated:
        up, down = layers.linear_before_relu(f"{name}.wi", norm), layers.relu_linear(f"{name}.wo")
        return lambda states: down(up(states), states)
    up, *gates = (layers.linear(f"{name}.{part}", norm=norm) for part in (["wi_0", "wi_1"] if is_gated else ["wi"]))
    down = layers.linear(f"{name}.wo")

    def step(states: np.ndarray) -> np.ndarray:
        hidden = np.maximum(up(states), 0) if activation == "relu" else gelu(up(states), activation)
        return down(hidden * gates[0](states) if gates else hidden, states)

    return step
