"""Group documents that must share a split: a family, and near-copies."""

from collections import defaultdict

import pandas as pd

MIN_SHARED_SENTENCES = 3


def group_documents(families: pd.Series, occurrences: pd.DataFrame) -> pd.Series:
    """For each document in the index of `families`, the first document of its group.

    Near-copies share at least three sentences, and half of the shorter document's.
    """
    groups = _Groups(len(families))
    first_of_family: dict[str, int] = {}
    for document, family in enumerate(families):
        groups.join(document, first_of_family.setdefault(family, document))

    pairs = pd.DataFrame(
        {
            "document": families.index.get_indexer(occurrences["doc_id"]),
            "sentence": occurrences["sentence_id"].factorize()[0],
        }
    ).drop_duplicates()
    lengths = pairs["document"].value_counts().to_dict()
    pairs["spread"] = pairs.groupby("sentence")["document"].transform("size")
    shared: dict[int, list[int]] = defaultdict(list)  # rarest first
    pairs = pairs[pairs["spread"] > 1].sort_values(["spread", "sentence"])
    for document, sentence in zip(pairs["document"].tolist(), pairs["sentence"].tolist(), strict=True):
        shared[document].append(sentence)
    _join_near_copies(groups, shared, lengths)
    return pd.Series(families.index[[groups.find(document) for document in range(len(families))]], families.index)


def _join_near_copies(groups: "_Groups", shared: dict[int, list[int]], lengths: dict[int, int]) -> None:
    """Longest documents first, so that each is compared as the shorter of a pair."""
    holders: dict[int, list[int]] = defaultdict(list)
    sentence_sets: dict[int, frozenset[int]] = {}
    first_alike: dict[tuple[frozenset[int], int], int] = {}
    for document in sorted(shared, key=lambda document: -lengths[document]):
        sentences = frozenset(shared[document])
        needed = max(MIN_SHARED_SENTENCES, (lengths[document] + 1) // 2)
        # Thousands of copies of one mailing would otherwise each be compared with all the others.
        twin = first_alike.setdefault((sentences, lengths[document]), document)
        if twin != document and len(sentences) >= needed:
            groups.join(document, twin)
            continue
        # A near-copy lacks at most len - needed of these sentences, so it has one of the rarest len - needed + 1.
        rarest = shared[document][: max(0, len(sentences) - needed + 1)]
        for other in {other for sentence in rarest for other in holders[sentence]}:
            if groups.find(other) != groups.find(document) and len(sentences & sentence_sets[other]) >= needed:
                groups.join(document, other)
        sentence_sets[document] = sentences
        for sentence in sentences:
            holders[sentence].append(document)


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
