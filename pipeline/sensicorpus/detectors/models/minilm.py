"""Our own detectors: linear models on frozen MiniLM vectors and word pieces, calibrated by cross-validation.

A silver label belongs to a document, so the default detector reads a sentence together with its document.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sensicorpus.detectors.base import Detector, Model, groups_of, sigmoid
from sensicorpus.detectors.embedding.encoder import encoder
from sensicorpus.detectors.embedding.features import Features, document_features, sentence_features, sentence_vectors
from sensicorpus.detectors.embedding.landmarks import choose_landmarks
from sensicorpus.detectors.embedding.linear import Linear, Recipe, View, calibration
from sensicorpus.detectors.folds import held_out
from sensicorpus.detectors.metrics import average_precision, best_threshold, confusion

if TYPE_CHECKING:
    from pandas import DataFrame

FOLDS = 4
SENTENCES = [Recipe(10.0, [View(1)])]
# The first suits few and noisy positives, the second many clean ones. Cross-validation chooses.
DOCUMENTS = [
    Recipe(3.0, [View(1)]),
    Recipe(
        0.5,
        [View(1, by_class=True), View(0.4, by_class=True, opening=True), View(0.55, opening=True)],
        likeness_length=1.0,
    ),
]
OWN_WEIGHT = 0.35  # of a sentence's logit beside its document's, which already holds its words
ALONE_DISCOUNT = 1.0  # how far, in logits, a harmless document can pull a telling sentence down


class _Calibrated(Detector):
    def _train(
        self, part: str, features: Features, rows: DataFrame, recipes: list[Recipe], weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Fit one linear model into `state`. Returns each row's logit from folds that did not hold its group."""
        labels, weights = rows["label"].to_numpy(), np.ones(len(rows)) if weights is None else weights
        folds = [test for test in held_out(rows, FOLDS, self.options.seed) if len(set(labels[~test])) == 2]
        results = []
        for recipe in recipes:
            model = Linear.fit(features, labels, weights, recipe)
            scores = model.scores(features)  # these stay only where a fold would leave one label to train on
            for test in folds:
                scores[test] = Linear.fit(features[~test], labels[~test], weights[~test], recipe).scores(features[test])
            results.append((model, scores))
        model, scores = max(results, key=lambda result: average_precision(result[1], labels))
        self.state |= {f"{part}.{name}": value for name, value in model._asdict().items()}
        return self._calibrate(part, scores, labels)

    def _calibrate(self, part: str, scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
        self.state[f"{part}.calibration"] = calibration(scores, labels)
        return self._calibrated(part, scores)

    def _calibrated(self, part: str, scores: np.ndarray) -> np.ndarray:
        slope, intercept = self.state[f"{part}.calibration"]
        return slope * scores + intercept

    def _logits(self, part: str, features: Features) -> np.ndarray:
        return self._calibrated(
            part, Linear(*(self.state[f"{part}.{name}"] for name in Linear._fields)).scores(features)
        )

    def _narrow(self, features: Features, training: bool) -> Features:
        if training:
            self.state = {"columns": features.shared_columns()}
        return features.within(self.state["columns"])


class SentenceAlone(_Calibrated):
    def _features(self, rows: DataFrame, training: bool = False) -> Features:
        return self._narrow(
            sentence_features(encoder(self.options.embeddings), rows["text"].tolist(), training), training
        )

    def _fit_sentences(self, features: Features, train: DataFrame) -> np.ndarray:
        documents = groups_of(train, "doc_id")
        # A long document is not so many more judgements than a short one.
        return self._train("sentence", features, train, SENTENCES, np.bincount(documents)[documents] ** -0.5)

    def _fit(self, train: DataFrame, dev: DataFrame) -> None:
        self._fit_sentences(self._features(train, training=True), train)

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return sigmoid(self._logits("sentence", self._features(rows))) if len(rows) else np.zeros(0)


class SentenceInContext(SentenceAlone):
    """Rows with one doc_id are each other's context. Those with a false `in_context` are read alone."""

    def _fit(self, train: DataFrame, dev: DataFrame) -> None:
        features, documents, labels = (
            self._features(train, training=True),
            groups_of(train, "doc_id"),
            train["label"].to_numpy(),
        )
        alone = self._fit_sentences(features, train)
        firsts = train.iloc[np.unique(documents, return_index=True)[1]]
        by_document = firsts.assign(label=(np.bincount(documents, labels) / np.bincount(documents) >= 0.5).astype(int))
        # Where no document is mostly sensitive, or every one is, documents have nothing to teach.
        if by_document["label"].nunique() == 2 and len(by_document) < len(train):
            context = self._train("document", features.pooled(documents, np.ones(len(train))), by_document, DOCUMENTS)
            self._calibrate("together", OWN_WEIGHT * alone + context[documents], labels)

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        if "together.calibration" not in self.state or not len(rows):
            return super().probabilities(rows)
        features, documents = self._features(rows), groups_of(rows, "doc_id")
        included = rows["in_context"].to_numpy() if "in_context" in rows else np.ones(len(rows), bool)
        alone, context = (
            self._logits("sentence", features),
            self._logits("document", features.pooled(documents, included)),
        )
        together = self._calibrated("together", OWN_WEIGHT * alone + context[documents])
        return sigmoid(np.maximum(np.where(included, together, -np.inf), alone - ALONE_DISCOUNT))


class WholeDocument(_Calibrated):
    """Rows have `text` and `sentences`. Its threshold comes from cross-validation, so it needs no dev rows."""

    def _features(self, rows: DataFrame, training: bool = False) -> Features:
        reader, sentences = encoder(self.options.embeddings), rows["sentences"].tolist()
        vectors = sentence_vectors(reader, sentences)
        landmarks = choose_landmarks(vectors, self.options.seed) if training else self.state["landmarks"]
        features = self._narrow(
            document_features(reader, rows["text"].tolist(), sentences, vectors, landmarks), training
        )
        self.state["landmarks"] = landmarks
        return features

    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        labels = train["label"].to_numpy()
        probabilities = sigmoid(self._train("document", self._features(train, training=True), train, DOCUMENTS))
        # For calibrated probabilities the best threshold is a fixed share of the best F score, which varies much less.
        best = best_threshold(probabilities, labels, self.options.tune_for)[1]
        threshold = {"accuracy": 0.5, "f1": best / 2, "f2": best / 5}[self.options.tune_for]
        self.state["confusion_shares"] = np.array(confusion(probabilities >= threshold, labels)) / len(labels)
        return threshold

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return sigmoid(self._logits("document", self._features(rows))) if len(rows) else np.zeros(0)


MODELS = [
    Model("MiniLM-sentence", SentenceAlone, place=30, about="Reads the meaning of each sentence alone."),
    Model("MiniLM", SentenceInContext, place=30, about="Reads each sentence together with its document."),
    Model("MiniLM-document", WholeDocument, "documents", place=30),
]
