"""What the screen sees of a document: its words, its opening, its head, and MiniLM's vectors of its first sentences."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from sensicorpus.detectors.embedding.encoder import WIDTH, encoder

# A document's start says most about it, and reading more of it with MiniLM ranks no better.
ENCODED_SENTENCES, OPENING_SENTENCES, HEAD_CHARACTERS = 12, 6, 600
FEWEST_WORDS = 3  # a shorter sentence is a greeting or a label
VIEW_LENGTHS = np.sqrt(np.array([0.5, 0.5, 0.4], np.float32))  # of the words, the opening and the head; vectors have 1
HASHES = 2**22  # of words and word pairs, in each view
ROWS_AT_ONCE = 2000  # all at once would need several times the memory of the result
FEW_ROWS = 100  # with more, a word counts only once two rows use it


class Counted(NamedTuple):
    """Documents, before anything is learnt from them."""

    counts: sparse.csr_array  # the views, side by side
    vectors: list[np.ndarray]  # for each document, a row for each sentence that is encoded

    def take(self, rows: np.ndarray) -> "Counted":
        return Counted(self.counts[rows], [self.vectors[row] for row in rows])


def opening(sentences: Sequence[str]) -> list[str]:
    longer = (sentence for sentence in sentences if sentence.count(" ") + 1 >= FEWEST_WORDS)
    return [sentence for sentence, _ in zip(longer, range(ENCODED_SENTENCES), strict=False)] or list(sentences[:1])


def count_documents(
    texts: Sequence[str], sentences: Sequence[Sequence[str]], embeddings: Path | None, remember: bool = False
) -> Counted:
    openings = list(map(opening, sentences))
    vectors = encoder(embeddings).vectors([sentence for own in openings for sentence in own], remember)
    counts = _by_rows(lambda rows: _views(texts[rows], openings[rows]), len(texts))
    return Counted(counts, np.split(vectors, np.cumsum(list(map(len, openings)))[:-1]))


def _views(texts: Sequence[str], openings: Sequence[Sequence[str]]) -> sparse.csr_array:
    views = [
        _hashed(texts),
        _hashed([" ".join(own[:OPENING_SENTENCES]) for own in openings]),
        _hashed([text[:HEAD_CHARACTERS].partition("\n\n")[0] for text in texts], pairs=False),
    ]
    return sparse.hstack(views, "csr")


def _by_rows(work: Callable[[slice], sparse.csr_array], rows: int) -> sparse.csr_array:
    if rows <= ROWS_AT_ONCE:
        return work(slice(None))
    return sparse.vstack([work(slice(first, first + ROWS_AT_ONCE)) for first in range(0, rows, ROWS_AT_ONCE)], "csr")


def count_sentences(sentences: Sequence[str]) -> Counted:
    """Each as a document with no head, and with no vector as yet."""
    words = _hashed(sentences)
    counts = sparse.hstack([words, words, sparse.csr_array(words.shape, dtype=np.float32)], "csr")
    return Counted(counts, [np.zeros((0, WIDTH), np.float32)] * len(sentences))


def _hashed(texts: Sequence[str], pairs: bool = True) -> sparse.csr_array:
    from sklearn.feature_extraction.text import HashingVectorizer

    options = {"n_features": HASHES, "alternate_sign": False, "norm": None, "dtype": np.float32}
    return sparse.csr_array(HashingVectorizer(ngram_range=(1, 1 + pairs), **options).transform(texts))


class Space(NamedTuple):
    """TF-IDF for each view, and the mean of MiniLM's vectors. No label has a part in it."""

    columns: np.ndarray
    rarity: np.ndarray
    centre: np.ndarray

    @classmethod
    def fit(cls, counted: Counted) -> Self:
        rows, (columns, uses) = len(counted.vectors), np.unique(counted.counts.indices, return_counts=True)
        kept = uses >= 1 + (rows > FEW_ROWS)
        rarity = 1 + np.log((1 + rows) / (1 + uses[kept]))
        total = sum((own.sum(0) for own in counted.vectors), np.zeros(WIDTH, np.float32))
        return cls(columns[kept], rarity.astype(np.float32), total / max(sum(map(len, counted.vectors)), 1))

    def words(self, counted: Counted) -> sparse.csr_array:
        return _by_rows(lambda rows: self._weighted(counted.counts[rows]), len(counted.vectors))

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        rows, places = counts.shape[0], np.searchsorted(self.columns, counts.indices)
        known = places < len(self.columns)
        known[known] = self.columns[places[known]] == counts.indices[known]
        places, views = places[known], counts.indices[known] // HASHES
        values = (1 + np.log(counts.data[known])) * self.rarity[places]
        parts = np.repeat(np.arange(rows), np.diff(counts.indptr))[known] * len(VIEW_LENGTHS) + views
        values *= VIEW_LENGTHS[views] / np.sqrt(np.bincount(parts, values**2))[parts]
        starts = np.append(0, np.cumsum(known))[counts.indptr]
        return sparse.csr_array((values, places.astype(np.int32), starts.astype(np.int32)), (rows, len(self.columns)))

    def meanings(self, counted: Counted) -> np.ndarray:
        """A unit vector for each document, in which earlier sentences weigh more."""
        pooled = np.zeros((len(counted.vectors), WIDTH), np.float32)
        for row, own in enumerate(counted.vectors):
            if len(own):
                pooled[row] = 1 / (3 + np.arange(len(own))) @ (own - self.centre)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(1e-9)


def likeness(counted: Counted, definition: np.ndarray) -> np.ndarray:
    """For each document, the highest and the mean cosine between a sentence and the definition, or NaN."""
    found = np.full((len(counted.vectors), 2), np.nan, np.float32)
    for row, own in enumerate(counted.vectors):
        if len(own):
            found[row] = (cosines := own @ definition).max(), cosines.mean()
    return found
