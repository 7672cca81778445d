"""Place documents and sentences in splits, keeping whatever is pinned."""

import numpy as np
import pandas as pd

from sensicorpus.core.chance import lots
from sensicorpus.core.splits import SPLITS
from sensicorpus.labelling.splits import assign_groups, by_lot, by_rank

_SPLITS = np.array(SPLITS, dtype=object)


def by_precedence(groups: pd.DataFrame, judged: pd.Series, pins: dict[str, str]) -> pd.DataFrame:
    """Documents in the order of their claim to a shared sentence: pinned ones, judged ones, the rest.

    Pins are stored in this order, so a sentence does not change split when documents or labels are added.
    """
    pinned_at = pd.Index(list(pins), dtype=str).get_indexer(groups["doc_id"])
    rank = np.where(pinned_at >= 0, pinned_at, len(pins) + ~groups["doc_id"].isin(judged))
    return groups.iloc[np.argsort(rank, kind="stable")].reset_index(drop=True)


def owners(sentences: pd.DataFrame, occurrences: pd.DataFrame, documents: pd.DataFrame) -> np.ndarray:
    """For each sentence, the position of the first of `documents` that holds it."""
    position = pd.Series(pd.Index(documents["doc_id"]).get_indexer(occurrences["doc_id"]))
    return position.groupby(occurrences["sentence_id"]).min().reindex(sentences["sentence_id"]).to_numpy()


def split_documents(
    documents: pd.DataFrame,
    owner: np.ndarray,
    silver: pd.DataFrame,
    pins: dict[str, str],
    shares: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Each document's split. A new document in a pinned group follows the group's first pinned document.

    Chance goes by a document's `name`, which does not change when it is moved.
    """
    pinned = documents["doc_id"].map({doc_id: SPLITS.index(split) for doc_id, split in pins.items()}).astype(float)
    split = pinned.fillna(pinned.groupby(documents["group_id"]).transform("first")).to_numpy(copy=True)
    free = np.isnan(split)

    # A column for each type and label, one for all labelled sentences, and one for the unlabelled.
    kind = silver["type"].factorize()[0] * 2 + silver["label"].to_numpy()
    counts = np.zeros((len(documents), kind.max(initial=0) + 3))
    np.add.at(counts, (owner[silver["row"]], kind), 1)
    np.add.at(counts, (owner, np.where(np.isin(np.arange(len(owner)), silver["row"]), -2, -1)), 1)

    group = documents["group_id"][free].factorize()[0]
    names = documents["name"][free].groupby(group).min()
    by_group = np.zeros((len(names), counts.shape[1]))
    np.add.at(by_group, group, counts[free])
    fixed = np.stack([counts[split == number].sum(axis=0) for number in range(len(SPLITS))])
    split[free] = assign_groups(names.tolist(), by_group, fixed, shares, seed)[group]
    return _SPLITS[split.astype(int)]


def split_rows(rows: pd.Series, shares: np.ndarray, seed: int, exact: bool) -> np.ndarray:
    """The thesis's way: each row by itself, whatever its document."""
    return _SPLITS[(by_rank if exact else by_lot)(lots(rows.tolist(), seed), shares)]
