"""Place documents and sentences in splits, keeping whatever is pinned."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from sensicorpus.core.chance import lots
from sensicorpus.core.splits import SPLITS
from sensicorpus.labelling.splits import assign_groups, by_lot, by_rank

UNLABELLED = -1


def by_precedence(groups: pd.DataFrame, judged: pd.Series, pins: dict[str, str]) -> pd.DataFrame:
    """Documents in the order of their claim to a shared sentence: pinned ones, judged ones, the rest.

    Pins are stored in this order, so a sentence does not change split when documents or labels are added.
    """
    pinned_at = pd.Index(list(pins), dtype=str).get_indexer(groups["doc_id"])
    rank = np.where(pinned_at >= 0, pinned_at, len(pins) + ~groups["doc_id"].isin(judged))
    return groups.iloc[np.argsort(rank, kind="stable")].reset_index(drop=True)


def owners(texts: np.ndarray, occurrences: Iterable[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """For each of `texts`, the first document that holds it. `occurrences` are batches of texts and their documents."""
    first = np.full(len(texts), np.iinfo(np.int32).max, np.int32)
    for found, documents in occurrences:
        np.minimum.at(first, found, documents)
    return first[texts]


def split_documents(
    documents: pd.DataFrame,
    owner: np.ndarray,
    silver: dict[str, np.ndarray],
    pins: dict[str, str],
    shares: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Each document's place in SPLITS. A new document in a pinned group follows the group's first pinned document.

    `silver` has each sentence's label by type, or UNLABELLED.
    Chance goes by a document's `name`, which does not change when it is moved.
    """
    pinned = documents["doc_id"].map({doc_id: SPLITS.index(split) for doc_id, split in pins.items()}).astype(float)
    split = pinned.fillna(pinned.groupby(documents["group_id"]).transform("first")).to_numpy(copy=True)
    free = np.isnan(split)

    # A column for each type and label, one for all labelled sentences, and one for the unlabelled.
    is_labelled, columns = np.zeros(len(owner), bool), []
    for labels in silver.values():
        columns += [np.bincount(owner[labels == label], minlength=len(documents)) for label in (0, 1)]
        is_labelled |= labels != UNLABELLED
    columns += [np.bincount(owner[chosen], minlength=len(documents)) for chosen in (is_labelled, ~is_labelled)]
    counts = np.stack(columns, axis=1, dtype=float)

    group = documents["group_id"][free].factorize()[0]
    names = documents["name"][free].groupby(group).min()
    by_group = np.zeros((len(names), counts.shape[1]))
    np.add.at(by_group, group, counts[free])
    fixed = np.stack([counts[split == number].sum(axis=0) for number in range(len(SPLITS))])
    split[free] = assign_groups(names.tolist(), by_group, fixed, shares, seed)[group]
    return split.astype(np.int8)


def split_rows(rows: np.ndarray, shares: np.ndarray, seed: int, exact: bool) -> np.ndarray:
    """The thesis's way: each row by itself, whatever its document."""
    return (by_rank if exact else by_lot)(lots(rows.tolist(), seed), shares).astype(np.int8)
