"""Scores of a detector's answers, with intervals from resampling whole documents."""

from typing import Any

import numpy as np

RESAMPLES = 500
NAMES = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "f1": "F1", "f2": "F2", "ap": "AP"}
Counts = Any  # a number, or an array of them


def ratio(part: Counts, whole: Counts) -> Counts:
    return part / np.maximum(whole, 1e-12)


def f_score(tp: Counts, fp: Counts, fn: Counts, beta: int) -> Counts:
    return ratio((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp)


def from_counts(tp: Counts, fp: Counts, fn: Counts, tn: Counts) -> dict[str, Counts]:
    return {
        "accuracy": ratio(tp + tn, tp + fp + fn + tn),
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "f1": f_score(tp, fp, fn, 1),
        "f2": f_score(tp, fp, fn, 2),
    }


def confusion(flagged: np.ndarray, labels: np.ndarray, weights: Counts = 1) -> list[float]:
    """TP, FP, FN and TN."""
    truth = labels.astype(bool)
    return [
        float((weights * cell).sum())
        for cell in (flagged & truth, flagged & ~truth, ~flagged & truth, ~flagged & ~truth)
    ]


class _Ranking:
    """Rows from the highest score down. Rows with equal scores are flagged together or not at all."""

    def __init__(self, scores: np.ndarray, labels: np.ndarray) -> None:
        self._order = np.argsort(-scores, kind="stable")
        self._labels = labels[self._order]
        self._cuts = np.append(np.flatnonzero(np.diff(scores[self._order])), len(scores) - 1)
        self.scores = scores[self._order][self._cuts]

    def counts(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """TP and FP when each of `scores` is the threshold."""
        weights = weights[self._order]
        return np.cumsum(weights * self._labels)[self._cuts], np.cumsum(weights * (1 - self._labels))[self._cuts]

    def average_precision(self, weights: np.ndarray) -> float:
        tp, fp = self.counts(weights)
        return float(ratio(np.diff(tp, prepend=0) @ ratio(tp, tp + fp), tp[-1]))


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    return _Ranking(scores, labels).average_precision(np.ones(len(labels)))


def best_threshold(scores: np.ndarray, labels: np.ndarray, measure: str) -> tuple[float, float]:
    """The threshold at which `measure` is highest, midway between two scores, and that value."""
    ranking = _Ranking(scores.astype(float), labels)
    tp, fp = (np.append(0, counts) for counts in ranking.counts(np.ones(len(labels))))
    values = from_counts(tp, fp, tp[-1] - tp, fp[-1] - fp)[measure]
    between = (ranking.scores[:-1] + ranking.scores[1:]) / 2
    thresholds = [np.nextafter(1, 2), *between, ranking.scores[-1]]
    return float(thresholds[values.argmax()]), float(values.max())


def score(
    scores: np.ndarray, flagged: np.ndarray, labels: np.ndarray, documents: np.ndarray, seed: int = 0
) -> dict[str, dict[str, float]]:
    """Each measure's value and 95% interval. `documents` numbers each row's document from 0."""
    ranking, chance, count = _Ranking(scores, labels), np.random.default_rng(seed), documents.max() + 1

    def measures(weights: np.ndarray) -> list[float]:
        return [*from_counts(*confusion(flagged, labels, weights)).values(), ranking.average_precision(weights)]

    drawn = (np.bincount(chance.integers(count, size=count), minlength=count)[documents] for _ in range(RESAMPLES))
    # A resample with no sensitive row has no recall to speak of.
    resampled = [measures(weights) for weights in drawn if weights @ labels or not labels.any()]
    table = np.vstack([measures(np.ones(len(labels))), np.percentile(resampled, [2.5, 97.5], axis=0)]).round(6)
    return {
        name: dict(zip(("value", "low", "high"), column, strict=True))
        for name, column in zip(NAMES, table.T.tolist(), strict=True)
    }


def weighted_score(
    scores: np.ndarray, flagged: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> dict[str, float]:
    """Each measure, with every row counting as much as its weight."""
    values = from_counts(*confusion(flagged, labels, weights)) | {
        "ap": _Ranking(scores, labels).average_precision(weights)
    }
    return {name: round(float(value), 6) for name, value in values.items()}


def only_right(right: np.ndarray, other_right: np.ndarray) -> float | None:
    """Of the rows that one model gets right, the share that the other does not: the thesis's Equation 5.1."""
    return round(float((~other_right[right]).mean()), 6) if right.any() else None
