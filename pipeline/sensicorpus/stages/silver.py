"""Gather the documents' labels, group the documents, and label each sentence for each type."""

from pathlib import Path

import pandas as pd

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.reviews import read_reviews
from sensicorpus.core import tables
from sensicorpus.labelling.documents import label_documents
from sensicorpus.labelling.groups import group_documents
from sensicorpus.labelling.labels_file import read_labels
from sensicorpus.labelling.silver import label_sentences
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, warn


def run(corpus: Corpus) -> str:
    params = corpus.params
    documents = corpus.frame(tables.DOCUMENTS, ["doc_id", "file_id", "family"])
    labels, facts = _document_labels(corpus, documents, params.labels or corpus.source.labels)

    sentences = corpus.frame(tables.SENTENCES, ["row", "sentence_id", "doc_id"])
    occurrences = corpus.frame(tables.OCCURRENCES, ["sentence_id", "doc_id"])
    groups = group_documents(documents.set_index("doc_id")["family"], occurrences)
    occurrences["group_id"] = occurrences["doc_id"].map(groups)

    results = label_sentences(sentences, occurrences, labels, params.silver, params.seed)
    released: dict[str, str] = {}
    with corpus.writer(tables.SILVER) as silver, corpus.writer(tables.EXCLUDED) as excluded:
        for type, rows in bar(results, label="silver", unit="types", total=labels["type"].nunique()):
            kept = rows[rows["reason"] == ""].assign(type=type)
            silver.add_frame(kept)
            excluded.add_frame(rows[rows["reason"] != ""].astype({"reason": str}).assign(type=type))
            released |= {type: f"{type} {kept['label'].sum():,} of {len(kept):,}"} if len(kept) else {}
        if not silver.rows:
            raise SensicorpusError(f"'{corpus.name}' is empty: each sentence is unjudged or has conflicting labels.")
    if empty := [type for type in facts["types"] if type not in released]:
        warn(f"The release will lack {listing(empty)}: each sentence is unjudged for it or has conflicting labels.")
    corpus.write_frame(tables.LABELS, labels)
    corpus.write_frame(tables.GROUPS, pd.DataFrame({"doc_id": groups.index, "group_id": groups.to_numpy()}))
    corpus.write_facts("silver", facts)
    return f"sensitive sentences: {', '.join(released.values())}"


def _document_labels(corpus: Corpus, documents: pd.DataFrame, path: Path | None) -> tuple[pd.DataFrame, dict]:
    labels_file = read_labels(path, corpus.params.types) if path else None
    reviews = {
        doc_id: review.labels for doc_id, review in read_reviews(AnnotationFolder(corpus.annotation).reviews).items()
    }
    labels, types, unmatched = label_documents(documents, corpus.frame(tables.SOURCE_LABELS), labels_file, reviews)
    judged_files = documents["file_id"][documents["doc_id"].isin(labels["doc_id"])]
    unlabelled = documents["file_id"][~documents["file_id"].isin(judged_files)].unique().tolist() if path else []
    if unmatched:
        warn(f"Labelled, but not among the documents: {listing(unmatched)}")
    if labels.empty:
        raise SensicorpusError(
            f"'{corpus.name}' is empty: none of its documents has a label ({listing(unlabelled, 3)})."
        )
    if unlabelled:
        warn(f"Without labels, so in no set: {listing(unlabelled)}")
    return labels, {"types": types, "labels_without_document": unmatched, "documents_without_labels": unlabelled}
