"""Measure a corpus's personal data, and the flaws that make its scores too good: leaks and contradictions."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from sensicorpus.core.splits import SPLITS
from sensicorpus.core.tables import read_batches
from sensicorpus.core.twins import Twins
from sensicorpus.release.manifest import Release, set_path
from sensicorpus.release.personal import Survey
from sensicorpus.release.support import support
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.personal import find_private
from sensicorpus.text.spans import Span

# Rows of sentence_id, doc_id, text, group_id and label, with the type, labels and split that they stand in.
Batches = Iterable[tuple[tuple[str, str, str], pd.DataFrame]]
COLUMNS = ["sentence_id", "doc_id", "text", "group_id", "label"]
SENTENCES_AT_ONCE = 40_000
_TWINS_SEED = 1  # not that of the build, so that a pair which it missed is found here
MEASURES = {
    "test_in_train": "test rows also in train, by exact text",
    "test_in_dev": "test rows also in dev, by exact text",
    "dev_in_train": "dev rows also in train, by exact text",
    "test_elsewhere_folded": "test rows in another split, case and punctuation aside",
    "test_with_twin": "test rows with a near twin in another split",
    "dev_with_twin": "dev rows with a near twin in another split",
    "test_contradictory": "test rows whose exact text carries both labels",
    "contradictory": "all rows whose exact text carries both labels",
    "documents_across_splits": "documents in more than one split",
}


def release_batches(release: Release) -> Batches:
    for entry in release.manifest["sets"]:
        key = entry["type"], entry["labels"], entry["split"]
        yield from ((key, batch.to_pandas()) for batch in read_batches(release.file(set_path(*key)), 8192, COLUMNS))


def audit(batches: Batches, survey: Survey, workers: int | None = None) -> dict[str, dict[str, Any]]:
    """By TYPE-labels: each split's balance and support, its personal data, and each of MEASURES as a share or None.

    `survey` is shown every distinct sentence.
    """
    parts: dict[str, list[pd.DataFrame]] = {}
    seen: set[int] = set()
    places: dict[tuple[int, int], None] = {}  # each text in each split, in the order that `twins` has them
    twins = Twins()

    def unseen_texts() -> Iterator[tuple[int, str]]:
        """Keeps hashes in place of the texts, and passes each text on once."""
        for (type, labels, split), rows in batches:
            hashed = {name: pd.util.hash_pandas_object(rows[name], index=False) for name in COLUMNS[:4]}
            number = SPLITS.index(split)
            parts.setdefault(f"{type}-{labels}", []).append(
                rows.assign(**hashed, split=number, has_document=rows["doc_id"].notna())
            )
            for digest, text in zip(hashed["text"].tolist(), rows["text"].tolist(), strict=True):
                if (digest, number) not in places:
                    places[digest, number] = None
                    twins.add(text)
                if digest not in seen:
                    seen.add(digest)
                    yield digest, text

    for results in map_batches(_with_details, batched(unseen_texts(), SENTENCES_AT_ONCE), workers):
        survey.add(*zip(*results, strict=True))
    placed = pd.DataFrame(list(places), columns=["text", "split"]).astype({"text": "uint64", "split": int})
    pairs = twins.pairs(placed["split"].to_numpy(), _TWINS_SEED)
    joined = ((name, pd.concat(frames)) for name, frames in parts.items())
    return {
        name: _measure(rows.assign(has_twin=_has_twin(rows, placed, pairs)))
        | {"personal": survey.counts(set(rows["text"].tolist()))}
        for name, rows in joined
    }


def _with_details(texts: list[tuple[int, str]]) -> list[tuple[int, str, list[Span]]]:
    return [(digest, text, find_private(text)) for digest, text in texts]


def _has_twin(rows: pd.DataFrame, placed: pd.DataFrame, pairs: np.ndarray) -> np.ndarray:
    """Among the rows of one set."""
    positions = pd.MultiIndex.from_frame(placed).get_indexer(pd.MultiIndex.from_frame(rows[["text", "split"]]))
    return np.isin(positions, pairs[np.isin(pairs, positions).all(axis=1)])


def _measure(rows: pd.DataFrame) -> dict[str, Any]:
    train, dev, test = splits = [rows[rows["split"] == number] for number in range(len(SPLITS))]
    mean_label = rows.groupby("text")["label"].mean()
    contradictory = mean_label.index[(mean_label > 0) & (mean_label < 1)]

    def share(flags: pd.Series) -> float | None:
        return round(float(flags.mean()), 6) if len(flags) else None

    def overlap(these: pd.DataFrame, others: pd.DataFrame, column: str = "text") -> float | None:
        return share(these[column].isin(others[column])) if len(others) else None

    return {
        "balance": {
            name: {"rows": len(split), "sensitive": int(split["label"].sum())}
            for name, split in zip(SPLITS, splits, strict=True)
            if len(split)
        },
        "support": {name: support(split[split["has_document"]]) for name, split in zip(SPLITS, splits, strict=True)},
        "test_in_train": overlap(test, train),
        "test_in_dev": overlap(test, dev),
        "dev_in_train": overlap(dev, train),
        "test_elsewhere_folded": overlap(test, pd.concat([train, dev]), "sentence_id"),
        "test_with_twin": share(test["has_twin"]),
        "dev_with_twin": share(dev["has_twin"]),
        "test_contradictory": share(test["text"].isin(contradictory)),
        "contradictory": share(rows["text"].isin(contradictory)),
        "documents_across_splits": share(rows[rows["has_document"]].groupby("doc_id")["split"].nunique() > 1),
    }


def percentage(share: float | None) -> str:
    """A share that is not zero never shows as zero."""
    return "n/a" if share is None else "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"
