"""The document classifiers and keyword baselines of Murukannaiah et al. (2017). Rows have `text` and `lemmas`."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame, Index
from scipy import sparse
from scipy.special import xlogy

from sensicorpus.core.trees import tagged_leaves
from sensicorpus.detectors.base import Detector, Model, sigmoid
from sensicorpus.detectors.models.keywords import ngrams

FEATURES, REMEMBERED_DOCUMENTS = 8192, 5000
TREES, DEPTH = 400, 20
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB")
_WORD = re.compile(r"[^\W\d_][\w'-]*")
_PRIVACY = r"privac(?:y|ies)"
# The names of Solove's categories (the paper's Table 4), with their inflections.
_SOLOVE = (
    r"collect(?:s|ed|ing|ions?)?|surveillances?|interrogat(?:es?|ed|ing|ions?)|process(?:es|ed|ing)|aggregat(?:es?|ed|ing|ions?)"
    r"|identif(?:y|ies|ied|ying|ications?)|insecur(?:e|ity)|secondary\s+uses?|exclusions?|disseminat(?:es?|ed|ing|ion)"
    r"|breach(?:es|ed|ing)?|confidentiality|disclos(?:es?|ed|ing|ures?)|exposures?|accessibility|blackmail(?:s|ed|ing)?"
    r"|appropriations?|distortions?|invasions?|intrusions?|interferences?"
)


@cache
def _lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word.lower(), "en").lower()


def content_lemmas(tree: str) -> list[tuple[str, str]]:
    """The nouns, verbs, adjectives and adverbs that are not stop words, as pairs of tag and lemma."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return [
        (tag[:2], _lemma(word))
        for tag, word in tagged_leaves(tree)
        if tag.startswith(_CONTENT_TAGS) and _WORD.fullmatch(word) and word.lower() not in ENGLISH_STOP_WORDS
    ]


def mutual_information(present: Any, labels: np.ndarray) -> np.ndarray:
    """In bits, between each column's presence and the label: the paper's Equation 4."""
    by_label = np.stack([1 - labels, labels]).astype(float)
    with_token = by_label @ present / len(labels)
    joint = np.stack([by_label.mean(axis=1)[:, None] - with_token, with_token]).clip(0)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=0, keepdims=True)
    return (xlogy(joint, joint) - xlogy(joint, independent.clip(1e-300))).sum(axis=(0, 1)) / np.log(2)


class _Ngrams(NamedTuple):
    """Those of one document. Their hashes stand for them in arrays, and are never saved."""

    words: list[str]
    hashes: np.ndarray
    counts: np.ndarray


@lru_cache(REMEMBERED_DOCUMENTS)  # every fold and every model asks for the same documents
def _counted(lemmas: tuple[tuple[str, str], ...]) -> _Ngrams:
    counts = Counter(ngrams([lemma for _, lemma in lemmas]))
    return _Ngrams(list(counts), np.array(list(map(hash, counts)), np.int64), np.array(list(counts.values()), float))


def _matrix(documents: list[_Ngrams], hashes: np.ndarray) -> sparse.csr_array:
    """The counts, with a column for each of the hashes."""
    columns = Index(hashes).get_indexer(np.concatenate([own.hashes for own in documents]))
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(own.hashes) for own in documents])
    counts, known = np.concatenate([own.counts for own in documents]), columns >= 0
    return sparse.csr_array(
        (counts[known], (rows[known], columns[known].astype(np.int32))), (len(documents), len(hashes))
    )


class Classifier(Detector):
    """Lemmas and pairs of lemmas, selected by mutual information on the training rows alone."""

    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        documents, labels = [_counted(tuple(lemmas)) for lemmas in train["lemmas"]], train["label"].to_numpy()
        hashes, firsts = np.unique(np.concatenate([own.hashes for own in documents]), return_index=True)
        present, words = _matrix(documents, hashes).sign(), list(chain.from_iterable(own.words for own in documents))
        gains = mutual_information(present, labels).round(12)
        best = np.flatnonzero(gains >= np.sort(gains)[-FEATURES:].min(initial=np.inf))
        chosen = sorted(best, key=lambda column: (-gains[column], words[firsts[column]]))[:FEATURES]
        self.state = {"features": [words[firsts[column]] for column in chosen]}
        if self.name.endswith("TF-IDF"):
            self.state["idf"] = np.log(len(train) / present.sum(axis=0)[chosen])
        self._learn(self._features(train), labels)
        return 0.5

    def _features(self, rows: DataFrame) -> Any:
        from sklearn.preprocessing import normalize

        hashes = np.array(list(map(hash, self.state["features"])), np.int64)
        counts = _matrix([_counted(tuple(lemmas)) for lemmas in rows["lemmas"]], hashes)
        counts.data = (1 + np.log(counts.data)) * (self.state["idf"][counts.indices] if "idf" in self.state else 1)
        return normalize(counts) if self.name.startswith("SVM") else counts

    def _learn(self, features: Any, labels: np.ndarray) -> None:
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.svm import LinearSVC

        if self.name.startswith("SVM"):
            svm = LinearSVC(random_state=self.options.seed).fit(features, labels)
            self.state |= {"weights": svm.coef_[0], "bias": svm.intercept_}
        else:
            bayes = MultinomialNB().fit(features, labels)
            self.state |= {
                "weights": np.diff(bayes.feature_log_prob_, axis=0)[0],
                "bias": np.diff(bayes.class_log_prior_),
            }

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return sigmoid(self._features(rows) @ self.state["weights"] + self.state["bias"])


class RandomForests(Classifier):
    """The trees are kept as plain arrays, since scikit-learn can store its own only by pickling."""

    def _learn(self, features: Any, labels: np.ndarray) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(TREES, max_depth=DEPTH, random_state=self.options.seed).fit(features, labels)
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.stack([tree.children_left, tree.children_right], axis=1) for tree in trees]
        # A leaf leads to itself, so that every path can be followed for the same number of steps.
        children = [np.where(pair < 0, np.arange(len(pair))[:, None], pair) for pair in children]
        self.state |= {
            "roots": roots,
            "children": np.concatenate([pair + root for pair, root in zip(children, roots, strict=True)]),
            "tested": np.concatenate([tree.feature.clip(0) for tree in trees]),
            "cuts": np.concatenate([tree.threshold for tree in trees]),
            "shares": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
        }

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        features, nodes = (
            self._features(rows).astype(np.float32).toarray(),
            np.tile(self.state["roots"], (len(rows), 1)),
        )
        for _ in range(DEPTH):
            go_right = np.take_along_axis(features, self.state["tested"][nodes], axis=1) > self.state["cuts"][nodes]
            nodes = self.state["children"][nodes, go_right.astype(int)]
        return self.state["shares"][nodes].mean(axis=1)


class FixedKeywords(Detector):
    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        return 0.5

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        keywords = re.compile(rf"\b(?:{_PRIVACY}|{_SOLOVE})\b" if "Solove" in self.name else rf"\b{_PRIVACY}\b")
        return np.array([bool(keywords.search(text.lower())) for text in rows["text"]], float)


class TopKeywords(Detector):
    """The three commonest nouns of the sensitive documents."""

    def _fit(self, train: DataFrame, dev: DataFrame) -> float:
        nouns = Counter(
            lemma for lemmas in train["lemmas"][train["label"] == 1] for tag, lemma in lemmas if tag == "NN"
        )
        self.state = {"keywords": [noun for noun, _ in nouns.most_common(3)]}
        return 0.5

    def probabilities(self, rows: DataFrame) -> np.ndarray:
        return np.array(
            [any(lemma in self.state["keywords"] for _, lemma in lemmas) for lemmas in rows["lemmas"]], float
        )


MODELS = [
    *(Model(name, Classifier, "documents", place=10) for name in ("Naive-Bayes", "SVM", "SVM-TF-IDF")),
    Model("Random-Forests", RandomForests, "documents", place=10),
    Model("Privacy-keyword", FixedKeywords, "documents", place=10),
    Model("Privacy-and-Solove-keywords", FixedKeywords, "documents", place=10),
    Model("Top-3-keywords", TopKeywords, "documents", place=10),
]
