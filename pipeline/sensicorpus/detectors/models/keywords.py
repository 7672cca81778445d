"""The thesis's context-free models (chapter 3): each word or n-gram has a score, wherever it stands."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from sensicorpus.detectors.base import Detector, Model, sigmoid
from sensicorpus.detectors.metrics import average_precision, best_threshold, confusion, from_counts

if TYPE_CHECKING:
    from pandas import DataFrame

SUPPORTS = (1, 2, 5, 10, 20, 50)  # how many sentences a word must be seen in to make a rule


def _words(rows: DataFrame) -> list[list[str]]:
    return [[token.lower() for token in tokens] for tokens in rows["tokens"]]


class Majority(Detector):
    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        self.state = {"share": float(train["label"].mean())}
        return 0.5

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return np.full(len(rows), self.state["share"])


class InfRule(Detector):
    """Rules from one word to "sensitive". A sentence scores the confidence of its best rule.

    Keyword-Max is this model with the test rows given as `dev`, which makes it an oracle.
    """

    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        seen: Counter[str] = Counter()
        sensitive: Counter[str] = Counter()
        for words, label in zip(_words(train), train["label"], strict=True):
            seen.update(dict.fromkeys(words, 1))
            sensitive.update(dict.fromkeys(words, label))
        results = []
        for support in SUPPORTS:
            self.state = {
                "rules": {word: n / seen[word] for word, n in sensitive.items() if n and seen[word] >= support}
            }
            cutoff, value = self._cutoff(self.probabilities(dev), dev["label"].to_numpy(), train["label"].mean())
            results.append((value, support, cutoff, self.state))
        _, _, cutoff, self.state = max(results)
        return cutoff

    def _cutoff(self, scores: np.ndarray, labels: np.ndarray, sensitive_share: float) -> tuple[float, float]:
        return best_threshold(scores, labels, self.options.tune_for)

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        rules = self.state["rules"]
        return np.array([max((rules.get(word, 0.0) for word in words), default=0.0) for words in _words(rows)])


class CSanitized(InfRule):
    """A word gives the label s away if PMI(s; w) >= IC(s) / alpha, that is, if P(s | w) >= P(s) ** (1 - 1 / alpha)."""

    def _cutoff(self, scores: np.ndarray, labels: np.ndarray, sensitive_share: float) -> tuple[float, float]:
        cutoff = float(sensitive_share ** (1 - 1 / float(self.name.rpartition("-")[2])))
        return cutoff, from_counts(*confusion(scores >= cutoff, labels))[self.options.tune_for]


class NgramSvm(Detector):
    """A linear SVM on the TF-IDF of words and word pairs."""

    def _fit(self, train: DataFrame, dev: DataFrame) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.svm import LinearSVC

        vectorizer = TfidfVectorizer(analyzer=ngrams, min_df=2 if len(train) > 2000 else 1, binary=True)
        features, held_out = vectorizer.fit_transform(_words(train)), vectorizer.transform(_words(dev))
        svms = (LinearSVC(C=c, class_weight="balanced", random_state=self.options.seed) for c in (0.01, 0.1, 1))
        best = max(
            (svm.fit(features, train["label"]) for svm in svms),
            key=lambda svm: average_precision(svm.decision_function(held_out), dev["label"].to_numpy()),
        )
        vocabulary = {ngram: int(index) for ngram, index in sorted(vectorizer.vocabulary_.items())}
        self.state = {
            "vocabulary": vocabulary,
            "idf": vectorizer.idf_,
            "weights": best.coef_[0],
            "bias": best.intercept_,
        }

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        vocabulary, margins = self.state["vocabulary"], []
        for words in _words(rows):
            found = sorted({vocabulary[ngram] for ngram in ngrams(words) if ngram in vocabulary})
            idf = self.state["idf"][found]
            margins.append(idf @ self.state["weights"][found] / (np.linalg.norm(idf) or 1))
        return sigmoid(np.array(margins) + self.state["bias"])


def ngrams(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


MODELS = [
    Model("Majority", Majority, place=0, is_usable=False),
    Model("InfRule", InfRule, place=10, about="Flags a sentence for its most telling word."),
    *(
        Model(f"C-san-{alpha}", CSanitized, place=10, about="Flags a sentence if one word gives its label away.")
        for alpha in (1, 1.5, 2)
    ),
    Model("Keyword-Max", InfRule, place=10, is_usable=False),
    Model("n-gram-SVM", NgramSvm, place=10, about="Weighs a sentence's words and word pairs."),
]
