"""Gather each document's labels: the source's, then a labels file's, then those of marks and of reviews."""

import re
from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from sensicorpus.core.ids import type_key, type_name

Labels = Mapping[str, Mapping[str, int | None]]  # by doc_id and type. None takes an earlier label away


def label_documents(
    documents: pd.DataFrame,
    from_source: pd.DataFrame,
    listed_types: list[str],
    of_files: list[Labels],
    of_documents: list[Labels],
) -> tuple[pd.DataFrame, list[str]]:
    """The labels (doc_id, type, label), and the types in order.

    A file's labels go to every document in it, unless a message or an attachment has labels of its own. Those
    `of_documents` are of the one document that someone read, and not of its attachments. Later ones win.
    """
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for doc_id, type, label in from_source.itertuples(index=False):
        given[doc_id][type] = label
    named = [*map(type_name, listed_types), *sorted(from_source["type"].unique())]
    spelling = {type_key(type): type for type in reversed(named)}
    types = list(dict.fromkeys(spelling[type_key(type)] for type in named))

    rows = []
    for doc_id, file_id in zip(documents["doc_id"].tolist(), documents["file_id"].tolist(), strict=True):
        # An archive's member is a file too.
        member = file_id + re.sub(r"(?:#\d+|\.\d+~*)+$", "", doc_id.removeprefix(file_id))
        layers: list[Mapping[str, int | None]] = [
            given.get(file_id, {}),
            *(each.get(name, {}) for each in of_files for name in (file_id, member, doc_id)),
        ]
        layers += [each.get(doc_id, {}) for each in of_documents]
        labels = {spelling.get(type_key(type)): label for layer in layers for type, label in layer.items()}
        rows += [
            (types.index(type), doc_id, type, label) for type, label in labels.items() if type and label is not None
        ]
    columns = {"order": int, "doc_id": str, "type": str, "label": int}
    frame = pd.DataFrame(rows, columns=list(columns)).astype(columns).sort_values("order", kind="stable")
    return frame.drop(columns="order"), types
