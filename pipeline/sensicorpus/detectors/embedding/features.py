"""What our own detectors see of a text: its word pieces and pairs of them, and its sentences' MiniLM vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from sensicorpus.detectors.embedding.encoder import WIDTH, Encoder
from sensicorpus.detectors.embedding.landmarks import likeness
from sensicorpus.support.workers import batched

MOST_SENTENCES, OPENING_SENTENCES = 100, 6
_PIECES = 30_522  # MiniLM's vocabulary
_COLUMNS = _PIECES + _PIECES * _PIECES


@dataclass(frozen=True)
class Features:
    """A row for each text. The columns of `counts` start as all possible pieces and pairs; `within` picks some."""

    counts: sparse.csr_array
    vectors: np.ndarray  # MiniLM's and, for a document, its likeness to each landmark after that
    opening_from: int = _COLUMNS  # the columns from here on count a document's opening once more

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(self, counts=self.counts[rows], vectors=self.vectors[rows])

    def pooled(self, groups: np.ndarray, included: np.ndarray) -> Self:
        """A row for each group: the sum of those of its rows that are included."""
        members = sparse.csr_array((included.astype(np.float32), (groups, np.arange(len(groups)))))
        return replace(self, counts=members @ self.counts, vectors=members @ self.vectors)

    def shared_columns(self) -> np.ndarray:
        columns, rows = np.unique(self.counts.indices, return_counts=True)
        return columns[rows >= self.fewest_uses]

    @property
    def fewest_uses(self) -> int:
        """A column counts once two rows use it or, in a tiny set, one."""
        return 2 if len(self.vectors) > 100 else 1

    def within(self, columns: np.ndarray) -> Self:
        places = np.searchsorted(columns, self.counts.indices)
        known = np.append(columns, -1)[places] == self.counts.indices
        starts = np.append(0, np.cumsum(known))[self.counts.indptr]
        counts = sparse.csr_array((self.counts.data[known], places[known], starts), (len(self.vectors), len(columns)))
        return replace(self, counts=counts, opening_from=int(np.searchsorted(columns, self.opening_from)))

    def words(self, scales: np.ndarray, lengths: np.ndarray) -> sparse.csr_array:
        """Side by side, for each row of `scales`: the log counts times those scales, in rows of the given length."""
        views = []
        for view_scales, length in zip(scales, lengths, strict=True):
            view = self.counts.copy()
            view.data = (1 + np.log(view.data)) * view_scales[view.indices]
            view.eliminate_zeros()
            view.data *= length / np.repeat(np.sqrt(view.power(2).sum(axis=1)), np.diff(view.indptr))
            views.append(view)
        return sparse.hstack(views, "csr")

    def unit_vectors(self, columns: int) -> np.ndarray:
        parts = np.split(self.vectors[:, :columns], [WIDTH], axis=1)
        return np.hstack([part / np.linalg.norm(part, axis=1, keepdims=True).clip(1e-9) for part in parts])


def sentence_features(encoder: Encoder, sentences: Sequence[str], remember: bool) -> Features:
    return Features(_count_pieces(encoder, sentences), encoder.vectors(sentences, remember))


def sentence_vectors(encoder: Encoder, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """For each document, the vectors of as many sentences as are read."""
    read = [own[:MOST_SENTENCES] for own in sentences]
    vectors = encoder.vectors([sentence for own in read for sentence in own], remember=True)
    return np.split(vectors, np.cumsum([len(own) for own in read])[:-1])


def document_features(
    encoder: Encoder,
    texts: Sequence[str],
    sentences: Sequence[Sequence[str]],
    vectors: list[np.ndarray],
    landmarks: np.ndarray,
) -> Features:
    """A document's opening says most about it, so it is counted apart too, and later sentences' vectors weigh less."""
    pooled = []
    for some in batched(vectors, 1000, len):  # one product for a few documents takes half as long as one each
        joined, ends = np.concatenate(some), np.cumsum([len(own) for own in some])
        for own in np.split(np.hstack([joined, likeness(joined, landmarks)]), ends[:-1]):
            pooled.append(1 / (3 + np.arange(len(own), dtype=np.float32)) @ own)
    openings = [" ".join(own[:OPENING_SENTENCES]) for own in sentences]
    return Features(
        sparse.hstack([_count_pieces(encoder, part) for part in (texts, openings)], "csr"), np.stack(pooled)
    )


def _count_pieces(encoder: Encoder, texts: Sequence[str]) -> sparse.csr_array:
    found = [_count(encoder, text) for text in texts]
    columns, counts = (np.concatenate([part[at] for part in found]) for at in range(2))
    starts = np.cumsum([0, *(len(part[0]) for part in found)])
    return sparse.csr_array((counts.astype(np.float32), columns, starts), (len(texts), _COLUMNS))


@lru_cache(50_000)  # each type and each fold asks for the same texts
def _count(encoder: Encoder, text: str) -> tuple[np.ndarray, np.ndarray]:
    pieces = np.array(encoder.pieces(text), np.int32)
    return np.unique(np.concatenate([pieces, (pieces[:-1] + 1) * _PIECES + pieces[1:]]), return_counts=True)
