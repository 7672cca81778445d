"""benepar's `ChartParser.forward`: a pretrained encoder, partitioned layers, and the two heads."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sensicorpus.nn.batch import Inputs, places_within
from sensicorpus.nn.kernels.attention import Attention
from sensicorpus.nn.layers import Layers
from sensicorpus.parsing.networks.batch import Reading, Scores, score_sentences, whole_vectors
from sensicorpus.parsing.networks.encoders import BertWords, T5Words

_EPSILON = 1e-5  # torch's default, which benepar keeps


class Benepar:
    def __init__(self, layers: Layers, config: dict) -> None:
        weights = layers.weights
        self._encoder = (T5Words if config["model_type"] == "t5" else BertWords)(layers, config)
        self._project = layers.precise_linear(*layers.parameters("project_pretrained"))
        self._timing = weights.get("add_timing.timing_table")
        span_weight, self._span_bias = layers.parameters("f_label.0")
        self._order = np.arange(span_weight.shape[1])
        if self._timing is not None:
            self._norm = layers.norm("add_timing.norm", _EPSILON)
            self._layers = [
                _Partitioned(layers, f"encoder.layers.{number}") for number in range(config["partitioned_layers"])
            ]
            self._order = np.concatenate([self._order[0::2], self._order[1::2]])
        # The span head's first layer is linear, so it can run on the fenceposts, before they are subtracted in pairs.
        self._fenceposts = layers.precise_linear(span_weight, 0 * self._span_bias)
        self._labels = _Head(layers, "f_label")
        self._tags = (layers.linear("f_tag.0"), _Head(layers, "f_tag")) if "f_tag.0.weight" in weights else None

    def __call__(self, sentences: Sequence[Inputs]) -> list[Scores]:
        states, bounds = self._encoder(sentences)
        states = self._project(states)
        if self._timing is not None:
            states = self._norm(np.hstack([states, self._timing[places_within(bounds)]]))
            for layer in self._layers:
                states = layer(states, bounds)
        states = states.take(self._order, 1)

        # A fencepost lies after every row but a sentence's last, which is its end marker.
        before, half = np.delete(np.arange(len(states)), bounds[1:] - 1), states.shape[1] // 2
        after = states[before + 1]
        fenceposts = self._fenceposts(np.hstack([states[before, :half], after[:, half:]]))
        tags = self._tags[1](self._tags[0](after)).argmax(1) if self._tags else np.zeros(len(after), int)
        label_scores = partial(self._label_scores, fenceposts, fenceposts + self._span_bias)
        return score_sentences(Reading(tags, bounds - np.arange(len(bounds)), label_scores))

    def _label_scores(self, opens: np.ndarray, closes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        spans = closes.take(ends, 0)
        spans -= opens.take(starts, 0)
        return self._labels(spans)


class _Head:
    """A head from its norm on."""

    def __init__(self, layers: Layers, name: str) -> None:
        self._norm = layers.norm(f"{name}.1", _EPSILON)
        self._classes = layers.precise_linear(*whole_vectors(*layers.parameters(f"{name}.3")))

    def __call__(self, hidden: np.ndarray) -> np.ndarray:
        hidden = self._norm(hidden)
        return self._classes(np.maximum(hidden, 0, out=hidden))


class _Partitioned:
    """Content and position have weights of their own, and meet only in the attention scores and the norms."""

    def __init__(self, layers: Layers, name: str) -> None:
        heads, half, _, self._depth = layers.weights[f"{name}.self_attn.w_qkv_c"].shape
        self._qkv, self._output_projection = [], []
        for side in "cp":
            qkv, output = (f"{name}.self_attn.w_{part}_{side}" for part in ("qkv", "o"))
            weight = layers.weights[qkv].transpose(2, 0, 3, 1).reshape(-1, half)
            self._qkv.append(layers.linear_from(qkv, weight, np.zeros(len(weight), np.float32)))
            self._output_projection.append(
                layers.linear_from(output, layers.weights[output].reshape(-1, half).T, np.zeros(half, np.float32))
            )
        self._up = [layers.linear(f"{name}.linear1.linear_{side}") for side in "cp"]
        self._down = [layers.relu_linear(f"{name}.linear2.linear_{side}") for side in "cp"]
        self._attention = Attention(heads, 2 * self._depth)
        self._attention_norm, self._feed_forward_norm = (
            layers.norm(f"{name}.norm_{part}", _EPSILON) for part in ("attn", "ff")
        )

    def __call__(self, states: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        rows, sides = len(states), _halves(states)
        projected = [qkv(side).reshape(rows, -1, self._depth) for qkv, side in zip(self._qkv, sides, strict=True)]
        attended = self._attention(np.concatenate(projected, 2).reshape(rows, -1), bounds)
        attended = attended.reshape(rows, -1, 2, self._depth)
        sides = [
            self._output_projection[at](attended[:, :, at].reshape(rows, -1), side) for at, side in enumerate(sides)
        ]
        sides = _halves(self._attention_norm(np.hstack(sides)))
        return self._feed_forward_norm(
            np.hstack([self._down[at](self._up[at](side), side) for at, side in enumerate(sides)])
        )


def _halves(states: np.ndarray) -> list[np.ndarray]:
    return [half.copy() for half in np.hsplit(states, 2)]
