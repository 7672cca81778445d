"""What our own detectors see of a text: its word pieces and pairs of them, and its sentences' MiniLM vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from sensicorpus.detectors.encoder import Encoder

MOST_SENTENCES = 100
_PIECES = 1 << 15  # above the size of MiniLM's vocabulary
_COLUMNS = _PIECES * _PIECES + _PIECES


@dataclass(frozen=True)
class Features:
    """A row for each text. The columns of `counts` start as all possible pieces and pairs; `within` picks some."""

    counts: sparse.csr_array
    vectors: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.counts[rows], self.vectors[rows])

    def pooled(self, groups: np.ndarray, included: np.ndarray) -> Self:
        """A row for each group: the sum of those of its rows that are included."""
        members = sparse.csr_array((included.astype(np.float32), (groups, np.arange(len(groups)))))
        return type(self)(members @ self.counts, members @ self.vectors)

    def shared_columns(self) -> np.ndarray:
        """The columns that more than one row uses or, in a tiny set, any row."""
        columns, rows = np.unique(self.counts.indices, return_counts=True)
        return columns[rows >= (2 if len(self.vectors) > 100 else 1)]

    def within(self, columns: np.ndarray) -> Self:
        places = np.searchsorted(columns, self.counts.indices)
        known = np.append(columns, -1)[places] == self.counts.indices
        starts = np.append(0, np.cumsum(known))[self.counts.indptr]
        counts = sparse.csr_array((self.counts.data[known], places[known], starts), (len(self.vectors), len(columns)))
        return type(self)(counts, self.vectors)

    def scaled(self, scales: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        """Log counts times `scales`, and the vectors, each with rows of length one."""
        words = self.counts.copy()
        words.data = (1 + np.log(words.data)) * scales[words.indices]
        words.eliminate_zeros()
        words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1)), np.diff(words.indptr))
        return words, self.vectors / np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(1e-9)


def sentence_features(encoder: Encoder, sentences: Sequence[str], remember: bool) -> Features:
    return Features(_count_pieces(encoder, sentences), encoder.vectors(sentences, remember))


def document_features(encoder: Encoder, texts: Sequence[str], sentences: Sequence[Sequence[str]]) -> Features:
    """A document's opening says most about it, so its vector is a mean in which later sentences weigh less."""
    openings = [own[:MOST_SENTENCES] for own in sentences]
    vectors = encoder.vectors([sentence for opening in openings for sentence in opening], remember=True)
    by_document = np.split(vectors, np.cumsum([len(opening) for opening in openings])[:-1])
    means = [1 / (3 + np.arange(len(own), dtype=np.float32)) @ own for own in by_document]
    return Features(_count_pieces(encoder, texts), np.stack(means))


def _count_pieces(encoder: Encoder, texts: Sequence[str]) -> sparse.csr_array:
    found = [_count(encoder, text) for text in texts]
    columns, counts = (np.concatenate([part[at] for part in found]) for at in range(2))
    starts = np.cumsum([0, *(len(part[0]) for part in found)])
    return sparse.csr_array((counts.astype(np.float32), columns, starts), (len(texts), _COLUMNS))


@lru_cache(50_000)  # each type and each fold asks for the same texts
def _count(encoder: Encoder, text: str) -> tuple[np.ndarray, np.ndarray]:
    pieces = np.array(encoder.pieces(text), np.int32)
    return np.unique(np.concatenate([pieces, (pieces[:-1] + 1) * _PIECES + pieces[1:]]), return_counts=True)
