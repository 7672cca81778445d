"""Group documents that must share a split: a family, and near-copies."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

MIN_SHARED_SENTENCES = 3


def group_documents(families: pd.Series, holds: csr_array) -> pd.Series:
    """For each document in the index of `families`, the first document of its group.

    `holds` says which texts each document has. Near-copies share at least three, and half of the shorter document's.
    """
    groups = _Groups(len(families))
    first_of_family: dict[str, int] = {}
    for document, family in enumerate(families):
        groups.join(document, first_of_family.setdefault(family, document))
    _join_near_copies(groups, _shared_texts(holds), np.diff(holds.indptr))
    return pd.Series(families.index[[groups.find(document) for document in range(len(families))]], families.index)


def _shared_texts(holds: csr_array) -> csr_array:
    """Only the texts that several documents have, with the rarest first."""
    spread = holds.T @ np.ones(holds.shape[0], np.int32)
    repeated = np.flatnonzero(spread > 1)
    shared = holds[:, repeated[np.argsort(spread[repeated], kind="stable")]]
    shared.sort_indices()
    return shared


def _join_near_copies(groups: "_Groups", shared: csr_array, lengths: np.ndarray) -> None:
    needed = np.maximum(MIN_SHARED_SENTENCES, (lengths + 1) // 2).tolist()
    documents = _join_equals(groups, shared, lengths, needed)
    holders = shared[documents].T.tocsr()
    for place, document in enumerate(documents):
        own = _row(shared, document).tolist()
        texts = set(own)
        # A near-copy lacks at most len - needed of these texts, so it has one of the rarest len - needed + 1.
        rarest = own[: max(0, len(own) - needed[document] + 1)]
        for other in {documents[at] for text in rarest for at in _row(holders, text).tolist() if at < place}:
            is_apart = groups.find(other) != groups.find(document)
            if is_apart and len(texts.intersection(_row(shared, other).tolist())) >= needed[document]:
                groups.join(document, other)


def _join_equals(groups: "_Groups", shared: csr_array, lengths: np.ndarray, needed: list[int]) -> list[int]:
    """Thousands of copies of one mailing would each be compared with all the others, so one stands for them.

    Gives the documents that are left to compare. The longest come first, so each is compared as the shorter of a pair.
    """
    first_alike: dict[tuple[bytes, int], int] = {}
    left = []
    for document in np.argsort(-lengths, kind="stable").tolist():
        own = _row(shared, document)
        first = first_alike.setdefault((own.tobytes(), needed[document]), document)
        if first != document and len(own) >= needed[document]:
            groups.join(document, first)
        elif len(own) >= MIN_SHARED_SENTENCES:
            left.append(document)
    return left


def _row(matrix: csr_array, number: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]


class _Groups:
    """Disjoint sets, each known by its smallest member."""

    def __init__(self, size: int) -> None:
        self._parent = list(range(size))

    def find(self, item: int) -> int:
        while self._parent[item] != item:
            self._parent[item] = item = self._parent[self._parent[item]]
        return item

    def join(self, one: int, other: int) -> None:
        low, high = sorted((self.find(one), self.find(other)))
        self._parent[high] = low
