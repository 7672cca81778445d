"""The BERT encoder, for sentences that lie end to end. It may be pruned, and may see case and distance."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from sensicorpus.nn.batch import places_within
from sensicorpus.nn.kernels.attention import Attention
from sensicorpus.nn.kernels.compiling import kernel
from sensicorpus.nn.kernels.rows import gelu
from sensicorpus.nn.layers import Layers
from sensicorpus.nn.weights import Weights

# The parts of a layer, under our names and Hugging Face's.
PARTS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "output_projection": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "feed_forward_norm": ["output.LayerNorm"],
}


class Naming(NamedTuple):
    """What an encoder's weights are called."""

    prefix: str
    embedding_norm: str
    layer: str
    parts: Mapping[str, Sequence[str]]

    def layers(self, weights: Weights) -> Iterator[tuple[str, dict[str, list[str]]]]:
        """Each layer's name, and the names of its parts."""
        for number in count():
            layer = f"{self.prefix}{self.layer}.{number}"
            parts = {part: [f"{layer}.{name}" for name in names] for part, names in self.parts.items()}
            if f"{parts['up'][0]}.weight" not in weights:
                return
            yield layer, parts


OURS = Naming("", "norm", "layers", {part: [part] for part in PARTS})
HUGGING_FACE = Naming("", "embeddings.LayerNorm", "encoder.layer", PARTS)


class Embeddings(NamedTuple):
    words: np.ndarray
    positions: np.ndarray  # with the first segment's vector added

    @classmethod
    def of(cls, weights: Weights, prefix: str = "", first_position: int = 0) -> "Embeddings":
        words, positions, segments = (
            weights[f"{prefix}embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        return cls(words, positions[first_position:] + segments[0])


class Bert:
    def __init__(
        self, layers: Layers, embeddings: Embeddings, naming: Naming = OURS, heads: int = 12, epsilon: float = 1e-12
    ) -> None:
        """A layer with attention biases by distance has as many heads as those say, whatever `heads` is."""
        weights, self._embeddings = layers.weights, embeddings
        self._shapes = weights.get("shapes", np.zeros_like(embeddings.words[:1]))
        self._first = [layers.norm(naming.prefix + naming.embedding_norm, epsilon)]
        if f"{naming.prefix}embeddings_project.weight" in weights:  # ELECTRA's embeddings are narrower than its layers
            self._first.append(layers.linear(f"{naming.prefix}embeddings_project"))
        self._layers = [
            _Layer(layers, parts, weights.get(f"{layer}.distance"), heads, epsilon)
            for layer, parts in naming.layers(weights)
        ]

    def __call__(self, ids: np.ndarray, bounds: np.ndarray, shapes: np.ndarray | None = None) -> np.ndarray:
        """A row for each subword. `bounds` part the sentences, and no sentence changes another's rows."""
        shapes = np.zeros_like(ids) if shapes is None else shapes
        states = _embedded(*self._embeddings, self._shapes, ids, places_within(bounds), shapes)
        for step in self._first:
            states = step(states)
        for layer in self._layers:
            states = layer(states, bounds)
        return states


class _Layer:
    def __init__(
        self, layers: Layers, names: Mapping[str, list[str]], distance: np.ndarray | None, heads: int, epsilon: float
    ) -> None:
        self._qkv, self._output_projection, self._up, self._down = (
            layers.linear(*names[part]) for part in ("qkv", "output_projection", "up", "down")
        )
        self._attention_norm, self._feed_forward_norm = (
            layers.norm(names[part][0], epsilon) for part in ("attention_norm", "feed_forward_norm")
        )
        heads = heads if distance is None else len(distance)
        width = layers.weights[f"{names['output_projection'][0]}.weight"].shape[1]
        self._attention = Attention(heads, width // heads, distance)

    def __call__(self, states: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        states = self._attention_norm(self._output_projection(self._attention(self._qkv(states), bounds), states))
        return self._feed_forward_norm(self._down(gelu(self._up(states)), states))


@kernel
def _embedded(
    words: np.ndarray, positions: np.ndarray, shapes: np.ndarray, ids: np.ndarray, places: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    rows = np.empty((len(ids), words.shape[1]), np.float32)
    for row in range(len(ids)):
        word, position, shape = words[ids[row]], positions[places[row]], shapes[kinds[row]]
        for at in range(len(word)):
            rows[row, at] = word[at] + position[at] + shape[at]
    return rows
