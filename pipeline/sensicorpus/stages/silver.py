"""Gather the documents' labels, group the documents, and label each sentence for each type."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.register import Register
from sensicorpus.annotation.reviews import read_reviews
from sensicorpus.core import tables
from sensicorpus.core.numbering import Positions, Texts, id_numbers
from sensicorpus.labelling.documents import label_documents
from sensicorpus.labelling.groups import group_documents
from sensicorpus.labelling.marks import Mark, document_labels, sentence_votes
from sensicorpus.labelling.silver import REASONS, Sentences, label_sentences
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.attention import SILVER_FINDINGS
from sensicorpus.stages.shared.entries import Finder, ListedLabels, listed_labels
from sensicorpus.stages.shared.identity import track
from sensicorpus.stages.shared.redacted import redaction_marks
from sensicorpus.stages.shared.spans import span_marks
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, warn


def run(corpus: Corpus) -> str:
    params, register = corpus.params, track(corpus)
    documents = corpus.frame(tables.DOCUMENTS, ["doc_id", "file_id", "family"])
    finder = Finder(corpus, register)
    listed = listed_labels(corpus, finder)
    labels, marks, facts = _document_labels(corpus, documents, listed, finder, register)
    families = {name: entry.metadata["family"] for name, entry in listed.entries.items() if "family" in entry.metadata}
    documents["family"] = [families.get(file_id, family) for _, file_id, family in documents.itertuples(index=False)]

    sentences = _sentences(corpus, documents["doc_id"])
    groups = group_documents(documents.set_index("doc_id")["family"], sentences.holds)

    results = label_sentences(sentences, groups, labels, params.silver, params.seed)
    released: dict[str, str] = {}
    with corpus.writer(tables.SILVER) as silver, corpus.writer(tables.SILVER_EXCLUDED) as excluded:
        for type, label, reason in bar(results, label="silver", unit="types", total=labels["type"].nunique()):
            for rows, batch in corpus.slices(tables.SENTENCES, ["row", "sentence_id"]):
                batch = tables.with_columns(
                    batch,
                    type=pa.repeat(type, len(batch)),
                    label=pa.array(label[rows]),
                    reason=pa.array(REASONS).take(reason[rows]),
                )
                silver.add(batch.filter(reason[rows] == 0))
                excluded.add(batch.filter(reason[rows] != 0))
            if len(kept := label[reason == 0]):
                released[type] = f"{type} {kept.sum():,} of {len(kept):,}"
    if len(labels) and (empty := [type for type in facts["types"] if type not in released]):
        warn(f"The release will lack {listing(empty)}: each sentence is unjudged for it or has conflicting labels.")
    marked = corpus.select(tables.OCCURRENCES, "doc_id", {mark.doc_id for mark in marks})
    corpus.write_frame(tables.MARKED, sentence_votes(marks, marked, facts["marked_types"]))
    corpus.write_frame(tables.LABELS, labels)
    corpus.write_frame(tables.GROUPS, pd.DataFrame({"doc_id": groups.index, "group_id": groups.to_numpy()}))
    corpus.write_facts("silver", facts)
    if labels.empty:
        return f"no labels yet; give some with: sensicorpus review {corpus.name}"
    return f"sensitive sentences: {listing(released.values())}"


def _sentences(corpus: Corpus, doc_ids: pd.Series) -> Sentences:
    texts, documents = Texts(corpus.numbers(tables.SENTENCES, "sentence_id", id_numbers)), Positions(doc_ids)

    def places(table: tables.Table) -> tuple[np.ndarray, np.ndarray]:
        return corpus.numbers(table, "doc_id", documents), corpus.numbers(table, "sentence_id", texts)

    occurs = np.ones(corpus.count(tables.OCCURRENCES), bool)
    holds = csr_array((occurs, places(tables.OCCURRENCES)), shape=(len(doc_ids), len(texts)))
    return Sentences(*places(tables.SENTENCES), holds, texts.ids)


def _document_labels(
    corpus: Corpus, documents: pd.DataFrame, listed: ListedLabels, finder: Finder, register: Register
) -> tuple[pd.DataFrame, list[Mark], dict[str, Any]]:
    annotation = AnnotationFolder(corpus.annotation)
    spans, span_types, unread = span_marks(corpus, finder)
    holes, hole_types, alignment = redaction_marks(corpus)
    span_types = span_types or (list(corpus.source.definitions) if spans else [])
    verdicts, gone = read_reviews(annotation.sole(annotation.reviews), register)
    from_source = corpus.frame(tables.SOURCE_LABELS)
    named = [*listed.types, *span_types, *hole_types]
    takes_new_types = not named and from_source.empty
    labels, types = label_documents(
        documents,
        from_source,
        corpus.declared_types() if takes_new_types else [*(corpus.params.types or ()), *named],
        [{name: entry.labels for name, entry in listed.entries.items()}],
        [
            document_labels(spans, span_types),
            document_labels(holes, hole_types),
            {doc_id: verdict.labels for doc_id, verdict in verdicts.items()},
        ],
    )
    judged_files = documents["file_id"][documents["doc_id"].isin(labels["doc_id"])]
    unlabelled = documents["file_id"][~documents["file_id"].isin(judged_files)].unique().tolist() if named else []
    facts = alignment | {
        "labels_without_document": listed.unmatched + unread + gone,
        "labels_followed": listed.followed,
        "documents_without_labels": unlabelled,
        "disputed_reviews": [doc_id for doc_id, verdict in verdicts.items() if None in verdict.labels.values()],
    }
    for fact, names in facts.items():
        if names:
            warn(f"{SILVER_FINDINGS[fact]}: {listing(names)}")
    if labels.empty and listed.unmatched and not listed.entries:
        raise SensicorpusError(
            f"'{corpus.name}' is empty: none of its documents has a label ({listing(unlabelled, 3)})."
        )
    return (
        labels,
        spans + holes,
        facts
        | {
            "types": types,
            "takes_new_types": takes_new_types,
            "marked_types": list(dict.fromkeys(span_types + hole_types)),
        },
    )
