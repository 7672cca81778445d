"""Ridge regression that starts from a type's written definition, and is calibrated by cross-validation over groups."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from sensicorpus.detectors.base import Detector, groups_of, sigmoid
from sensicorpus.detectors.embedding.encoder import encoder
from sensicorpus.detectors.embedding.linear import calibration
from sensicorpus.detectors.folds import held_out
from sensicorpus.detectors.metrics import best_threshold
from sensicorpus.detectors.screening.features import Counted, Space, count_documents, likeness

FOLDS, PENALTY = 10, 6.0
# Of one standard deviation of likeness to the definition: its length as a feature, and its weight before any label.
LIKENESS_LENGTH, PRIOR = 0.14, 0.2


class Design:
    """Some documents in a space. The words and the meanings are the same for every type."""

    def __init__(self, space: Space, counted: Counted) -> None:
        self.space, self.counted = space, counted
        self.words, self.meanings = space.words(counted), space.meanings(counted)

    def dense(self, definition: "Definition") -> np.ndarray:
        standard = np.nan_to_num((likeness(self.counted, definition.vector) - definition.mean) / definition.spread)
        return np.hstack([self.meanings, LIKENESS_LENGTH * standard])


class Definition(NamedTuple):
    vector: np.ndarray
    mean: np.ndarray  # of the documents' likeness to it
    spread: np.ndarray

    @classmethod
    def fit(cls, text: str, counted: Counted, embeddings: Path | None) -> "Definition":
        vector = encoder(embeddings).vectors([text])[0] * bool(text)
        found = np.nan_to_num(likeness(counted, vector))
        return cls(vector, found.mean(0), found.std(0).clip(0.02))


def wording(type: str, definition: str) -> str:
    """A type that has no definition is known by its name."""
    return definition or type.replace("_", " ").lower()


class Ridge(NamedTuple):
    word_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, words: sparse.csr_array, dense: np.ndarray, labels: np.ndarray) -> "Ridge":
        """Solved for a weight on each row, since rows are far fewer than words. With no row, the definition decides."""
        prior = np.zeros(dense.shape[1], np.float32)
        prior[-2:] = PRIOR
        if not len(labels):
            return cls(np.zeros(words.shape[1], np.float32), prior, np.zeros(()))
        rest = (labels - dense @ prior).astype(np.float32)

        def product(weights: np.ndarray) -> np.ndarray:
            centred = weights - weights.mean()  # the bias is not penalised
            fitted = words @ (centred @ words) + dense @ (centred @ dense)
            return fitted - fitted.mean() + PENALTY * weights

        weights = cg(LinearOperator((len(rest),) * 2, product, dtype=np.float32), rest - rest.mean(), rtol=3e-3)[0]
        model = cls(weights @ words, prior + weights @ dense, np.zeros(()))
        return model._replace(bias=np.array(np.mean(labels - model.scores(words, dense))))

    def scores(self, words: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
        return words @ self.word_weights + np.einsum("ij,j->i", dense, self.dense_weights) + self.bias


def held_out_scores(
    words: sparse.csr_array, dense: np.ndarray, rows: pd.DataFrame, folds: int, seed: int
) -> np.ndarray:
    """Each row's score from a model that saw nothing of its group. `rows` has the labels and the groups."""
    labels, scores = rows["label"].to_numpy(), np.zeros(len(rows))
    for test in held_out(rows, folds, seed):
        scores[test] = Ridge.fit(words[~test], dense[~test], labels[~test]).scores(words[test], dense[test])
    return scores


class Screen(Detector):
    """Rows have `text` and `sentences`. Set `definition` before fitting, and `counted` if that is at hand."""

    definition = ""
    counted: Counted | None = None

    def _fit(self, train: pd.DataFrame, dev: pd.DataFrame) -> float:
        counted, self.counted = self.counted or self._count(train, remember=True), None
        design, labels = Design(Space.fit(counted), counted), train["label"].to_numpy()
        definition = Definition.fit(self.definition, counted, self.options.embeddings)
        dense = design.dense(definition)
        scores = held_out_scores(design.words, dense, train, FOLDS, self.options.seed)
        slope, intercept = line = calibration(scores, labels)
        self.state = design.space._asdict() | definition._asdict() | Ridge.fit(design.words, dense, labels)._asdict()
        self.state |= {"calibration": line, "held_out": sigmoid(slope * scores + intercept)}
        self.state |= {"labels": labels.astype(np.int8), "groups": groups_of(train)}
        return best_threshold(self.state["held_out"], labels, self.options.tune_for)[0]

    def probabilities(self, rows: pd.DataFrame) -> np.ndarray:
        return self.chances(self.scores(self._count(rows))) if len(rows) else np.zeros(0)

    def scores(self, counted: Counted) -> np.ndarray:
        space, definition, ridge = (
            kind(*(self.state[name] for name in kind._fields)) for kind in (Space, Definition, Ridge)
        )
        return scores_of(counted, space, definition, ridge)  # type: ignore[arg-type]

    def chances(self, scores: np.ndarray) -> np.ndarray:
        slope, intercept = self.state["calibration"]
        return sigmoid(slope * scores + intercept)

    def _count(self, rows: pd.DataFrame, remember: bool = False) -> Counted:
        return count_documents(rows["text"].tolist(), rows["sentences"].tolist(), self.options.embeddings, remember)


def scores_of(counted: Counted, space: Space, definition: Definition, ridge: Ridge) -> np.ndarray:
    design = Design(space, counted)
    return ridge.scores(design.words, design.dense(definition))
