"""A built corpus's whole documents, as the document detectors take them. A release has none, so these are local."""

from collections.abc import Collection, Iterator
from itertools import groupby

import pandas as pd

from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus


def document_labels(corpus: Corpus) -> pd.DataFrame:
    """By doc_id, a column for each type, with NaN where it was not judged. Wholly unjudged ones are left out."""
    labels = corpus.frame(tables.LABELS).pivot(index="doc_id", columns="type", values="label")
    return labels.reindex(columns=corpus.types())


def document_batches(corpus: Corpus, wanted: Collection[str], form: str = "text") -> Iterator[pd.DataFrame]:
    """By doc_id: text, sentences and group_id of each wanted document that has any text. `form` is a column."""
    groups = corpus.frame(tables.GROUPS).set_index("doc_id")["group_id"]
    segments = (row for batch in corpus.batches(tables.SEGMENTS, ["doc_id", form]) for row in batch.to_pylist())
    by_document = groupby(segments, lambda row: row["doc_id"])  # in the order of the documents
    current, sentences = next(by_document, (None, iter(())))
    for batch in corpus.batches(tables.DOCUMENTS, ["doc_id", "text"]):
        rows = []
        for document in batch.to_pylist():
            document["sentences"] = []
            if document["doc_id"] == current:
                document["sentences"] = [row[form] for row in sentences]
                current, sentences = next(by_document, (None, iter(())))
            if document["doc_id"] in wanted and document["text"].strip():
                rows.append(document | {"group_id": groups[document["doc_id"]]})
        if rows:
            yield pd.DataFrame(rows).set_index("doc_id")


def documents(corpus: Corpus, wanted: Collection[str], form: str = "text") -> pd.DataFrame:
    batches = list(document_batches(corpus, set(wanted), form))
    return pd.concat(batches) if batches else pd.DataFrame(columns=["text", "sentences", "group_id"])
