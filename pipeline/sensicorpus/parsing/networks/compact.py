"""`compact`'s network: what `training.network` computes, without torch."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sensicorpus.nn.batch import Inputs, end_to_end, rows_at
from sensicorpus.nn.bert import Bert, Embeddings
from sensicorpus.nn.kernels.checking import checked
from sensicorpus.nn.kernels.compiling import kernel
from sensicorpus.nn.kernels.linear import Linear
from sensicorpus.nn.layers import Layers
from sensicorpus.parsing.networks.batch import Reading, Scores, score_sentences, whole_vectors


class Compact:
    def __init__(self, layers: Layers, embeddings: Embeddings, epsilon: float = 1e-12) -> None:
        self._encoder, self._widths = Bert(layers, embeddings, epsilon=epsilon), layers.weights["widths"]
        self._fenceposts, self._tags = layers.linear("fenceposts"), layers.precise_linear(*layers.parameters("tags"))
        self._labels = checked(Linear)(*whole_vectors(*layers.parameters("labels")))

    def __call__(self, sentences: Sequence[Inputs]) -> list[Scores]:
        return score_sentences(self.read(sentences), are_log_odds=True)

    def read(self, sentences: Sequence[Inputs]) -> Reading:
        (ids, bounds), (shapes, _) = end_to_end(sentences, "ids"), end_to_end(sentences, "shapes")
        states = self._encoder(ids, bounds, shapes)

        after, posts = rows_at(sentences, "after", bounds)
        fenceposts = self._fenceposts(_side_by_side(states, after - 1, after))
        tags = self._tags(_side_by_side(states, after[:-1], after[1:] - 1)).argmax(1)  # a word's first and last pieces
        return Reading(tags, posts, partial(self._label_scores, fenceposts))

    def _label_scores(self, fenceposts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        hidden, fit = _spans(fenceposts, self._widths, starts, ends)
        scores = self._labels(hidden)
        scores += fit
        return scores


def _side_by_side(states: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return states.take(np.stack([left, right], 1), 0).reshape(len(left), -1)


@partial(kernel, fastmath={"reassoc"})
def _spans(
    fenceposts: np.ndarray, widths: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A fencepost's row holds its vectors as a span's start and end, and then two that say how well those fit."""
    size = widths.shape[1]
    pair = fenceposts.shape[1] // 2 - size
    hidden, fit = np.empty((len(starts), size), np.float32), np.empty((len(starts), 1), np.float32)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        opens, closes, width = fenceposts[start], fenceposts[end, size:], widths[min(end - start, len(widths) - 1)]
        for at in range(size):
            hidden[span, at] = max(opens[at] + closes[at] + width[at], np.float32(0))
        left, right, product = fenceposts[start, 2 * size :], fenceposts[end, 2 * size + pair :], np.float32(0)
        for at in range(pair):
            product += left[at] * right[at]
        fit[span, 0] = product / np.sqrt(np.float32(pair))
    return hidden, fit
