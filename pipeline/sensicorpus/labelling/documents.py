"""Gather each document's labels: the source's, then a labels file's, then reviewers' decisions."""

from collections import defaultdict

import pandas as pd

from sensicorpus.labelling.labels_file import DocumentNames, LabelsFile, type_key
from sensicorpus.support.errors import SensicorpusError


def label_documents(
    documents: pd.DataFrame,
    from_source: pd.DataFrame,
    labels_file: LabelsFile | None,
    reviews: dict[str, dict[str, int]],
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The labels (doc_id, type, label), the types in order, and the names that match no document.

    A file's labels go to every document in it, unless a message or an attachment has labels of its own.
    """
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for doc_id, type, label in from_source.itertuples(index=False):
        given[doc_id][type] = label
    listed = [*sorted(from_source["type"].unique()), *(labels_file.types if labels_file else ())]
    spelling = {type_key(type): type for type in reversed(listed)}
    types = list(dict.fromkeys(spelling[type_key(type)] for type in listed))

    files, parts = DocumentNames(documents["file_id"].unique()), DocumentNames(documents["doc_id"])
    unmatched = []
    from_file: dict[str, dict[str, int]] = defaultdict(dict)
    for entry in labels_file.entries if labels_file else ():
        if not (doc_id := files.find(entry.document) or parts.find(entry.document)):
            unmatched.append(entry.document)
            continue
        for type, label in entry.labels.items():
            if from_file[doc_id].setdefault(type, label) != label:
                raise SensicorpusError(f"Two rows of the labels file name {doc_id} and disagree on {type}.")
    known = set(documents["doc_id"])
    unmatched += [doc_id for doc_id in reviews if doc_id not in known]

    def respelled(labels: dict[str, int]) -> dict[str, int]:
        return {spelling[type_key(type)]: label for type, label in labels.items() if type_key(type) in spelling}

    rows = []
    for doc_id, file_id in zip(documents["doc_id"].tolist(), documents["file_id"].tolist(), strict=True):
        # A review is of the one document that the reviewer saw, not of its attachments.
        reviewed = reviews.get(doc_id, {})
        labels = given.get(file_id, {}) | respelled(from_file.get(file_id, {}) | from_file.get(doc_id, {}) | reviewed)
        rows += [(types.index(type), doc_id, type, label) for type, label in labels.items()]
    labels_frame = pd.DataFrame(rows, columns=["order", "doc_id", "type", "label"]).sort_values("order", kind="stable")
    return labels_frame.drop(columns="order"), types, unmatched
