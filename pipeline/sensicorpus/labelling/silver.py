"""Give each sentence its documents' label, for each type."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from sensicorpus.core.chance import lots
from sensicorpus.core.numbering import written_ids
from sensicorpus.core.params import Silver

REASONS = ["", "not_judged", "conflicting_labels", "negative_not_drawn"]
_NOT_JUDGED, _CONFLICTING, _NOT_DRAWN = np.arange(1, len(REASONS), dtype=np.int8)


class Sentences(NamedTuple):
    """The kept sentences, as numbers."""

    documents: np.ndarray  # of each row
    texts: np.ndarray  # of each row
    holds: csr_array  # for each document, the texts that occur in it
    ids: np.ndarray  # of each text


def label_sentences(
    sentences: Sentences, groups: pd.Series, labels: pd.DataFrame, params: Silver, seed: int
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """For each type, each row's label, and the place in REASONS of why it has none.

    `groups` is by doc_id, in the order of the documents' numbers. `labels` has doc_id, type and label.
    """
    group = groups.factorize()[0]
    by_type = {
        str(type): rows.set_index("doc_id")["label"].reindex(groups.index).to_numpy()
        for type, rows in labels.groupby("type", sort=False)
    }
    # Among exclusive types a text goes to its commonest, which need not outvote all the others together.
    has_rivals = params.exclusive and params.conflicts == "majority" and len(by_type) > 1
    rivals = {type: _votes(sentences.holds, group, judged == 1) for type, judged in by_type.items() if has_rivals}
    for type, judged in by_type.items():
        yes, no = (_votes(sentences.holds, group, judged == label) for label in (1, 0))
        if has_rivals:
            no = np.max([votes for other, votes in rivals.items() if other != type], axis=0)
        label = ((yes > 0) if params.conflicts == "any" else (yes > no))[sentences.texts]
        undecided = {"exclude": (yes > 0) & (no > 0), "majority": yes == no, "any": False}[params.conflicts]
        reason = np.where(yes + no == 0, _NOT_JUDGED, undecided * _CONFLICTING)[sentences.texts]
        if len(sentences.ids) < len(sentences.texts):  # with repeats kept, a row stands for one document's copy only
            reason[np.isnan(judged)[sentences.documents]] = _NOT_JUDGED
        if params.exclusive:  # as many negatives are drawn as there are positives
            negatives = np.flatnonzero((reason == 0) & ~label)
            drawn = lots(written_ids(sentences.ids[sentences.texts[negatives]]), seed, type)
            reason[negatives[np.argsort(drawn, kind="stable")[label[reason == 0].sum() :]]] = _NOT_DRAWN
        yield type, label, reason


def _votes(holds: csr_array, group: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each text, how many groups have it in a chosen document. A group may so vote both ways."""
    documents = np.flatnonzero(chosen).astype(np.int32)
    places = group[documents].astype(np.int32), documents
    members = csr_array((np.ones(len(documents), bool), places), shape=(len(group), len(group)))
    return (members @ holds).T @ np.ones(len(group), np.int32)
