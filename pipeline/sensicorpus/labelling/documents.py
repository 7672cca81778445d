"""Gather each document's labels: the source's, then a labels file's, then reviewers' decisions."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from sensicorpus.core.ids import type_key

Labels = Mapping[str, Mapping[str, int | None]]  # by doc_id and type. None takes an earlier label away


def label_documents(
    documents: pd.DataFrame, from_source: pd.DataFrame, listed_types: list[str], listed: Labels, reviewed: Labels
) -> tuple[pd.DataFrame, list[str]]:
    """The labels (doc_id, type, label), and the types in order.

    A file's labels go to every document in it, unless a message or an attachment has labels of its own.
    """
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for doc_id, type, label in from_source.itertuples(index=False):
        given[doc_id][type] = label
    named = [*sorted(from_source["type"].unique()), *listed_types]
    spelling = {type_key(type): type for type in reversed(named)}
    types = list(dict.fromkeys(spelling[type_key(type)] for type in named))

    rows = []
    for doc_id, file_id in zip(documents["doc_id"].tolist(), documents["file_id"].tolist(), strict=True):
        # A review is of the one document that the reviewer saw, not of its attachments.
        layers = (given.get(file_id, {}), listed.get(file_id, {}), listed.get(doc_id, {}), reviewed.get(doc_id, {}))
        labels = {spelling.get(type_key(type)): label for layer in layers for type, label in layer.items()}
        rows += [
            (types.index(type), doc_id, type, label) for type, label in labels.items() if type and label is not None
        ]
    frame = pd.DataFrame(rows, columns=["order", "doc_id", "type", "label"]).sort_values("order", kind="stable")
    return frame.drop(columns="order"), types
