"""Ridge regression on `Features`, and Platt's calibration of its scores."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg

from sensicorpus.detectors.base import sigmoid
from sensicorpus.detectors.embedding.encoder import WIDTH
from sensicorpus.detectors.embedding.features import Features


class View(NamedTuple):
    """One way to weigh the word counts."""

    length: float
    by_class: bool = False  # by a word's naive Bayes log ratio, not by its rarity
    opening: bool = False


class Recipe(NamedTuple):
    penalty: float
    views: list[View]
    vector_length: float = 0.7
    likeness_length: float = 0.0


class Linear(NamedTuple):
    scales: np.ndarray
    lengths: np.ndarray
    words: np.ndarray
    vectors: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, features: Features, labels: np.ndarray, weights: np.ndarray, recipe: Recipe) -> "Linear":
        """The sparse and the dense part stay apart, since dense products are far quicker."""
        scales, lengths = (
            _scales(features, labels, recipe.views),
            np.array([view.length for view in recipe.views], np.float32),
        )
        stretch = np.full(features.vectors.shape[1], recipe.likeness_length, np.float32)
        stretch[:WIDTH] = recipe.vector_length
        stretch = np.trim_zeros(stretch, "b")
        words, vectors = features.words(scales, lengths), stretch * features.unit_vectors(len(stretch))
        width, weights = words.shape[1], (weights / weights.mean()).astype(np.float32)

        def forward(parameters: np.ndarray) -> np.ndarray:
            return words @ parameters[:width] + vectors @ parameters[width:]

        def backward(residuals: np.ndarray) -> np.ndarray:
            centred = weights * (residuals - weights @ residuals / len(weights))  # the bias is not penalised
            return np.concatenate([centred @ words, centred @ vectors])

        size = width + vectors.shape[1]
        normal = LinearOperator((size, size), lambda x: backward(forward(x)) + recipe.penalty * x, dtype=np.float32)
        solution = cg(normal, backward(labels.astype(np.float32)), rtol=1e-3)[0]
        bias = weights @ (labels - forward(solution)) / len(weights)
        return cls(scales, lengths, solution[:width], stretch * solution[width:], np.array(bias))

    def scores(self, features: Features) -> np.ndarray:
        return (
            features.words(self.scales, self.lengths) @ self.words
            + features.unit_vectors(len(self.vectors)) @ self.vectors
            + self.bias
        )


def _scales(features: Features, labels: np.ndarray, views: list[View]) -> np.ndarray:
    """For each view, every column's weight. It goes by these rows alone: a column that they barely use gets none."""
    width = features.counts.shape[1]
    absent, present = (np.bincount(features.counts[labels == label].indices, minlength=width) for label in (0, 1))
    scales = []
    for view in views:
        used = (absent + present >= features.fewest_uses) & (
            (np.arange(width) >= features.opening_from) == view.opening
        )
        if view.by_class:
            no, yes = ((counts + 1) / max((counts + 1)[used].sum(), 1) for counts in (absent, present))
            scales.append(used * np.abs(np.log(yes / no)))
        else:
            scales.append(used * (1 + np.log(len(labels) / (absent + present).clip(1))))
    return np.array(scales, np.float32)


def calibration(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Platt's slope and intercept. The slope stays positive, so a few unlucky folds cannot turn the ranking round."""
    positives, centre, spread = labels.sum(), scores.mean(), scores.std() or 1.0
    targets = np.where(labels, (positives + 1) / (positives + 2), 1 / (len(labels) - positives + 2))
    inputs = np.stack([(scores - centre) / spread, np.ones(len(scores))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = line @ inputs
        return np.mean(np.logaddexp(0, logits) - targets * logits), inputs @ (sigmoid(logits) - targets) / len(labels)

    slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.1, None), (None, None)]).x
    return np.array([slope / spread, intercept - slope * centre / spread])
