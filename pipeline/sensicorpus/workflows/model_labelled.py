"""Export the sentences of unreviewed documents with predicted labels, apart from the release."""

from collections import Counter
from pathlib import Path

import pyarrow as pa

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.reviews import read_reviews
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared import release_rows
from sensicorpus.stages.shared.document_rows import document_labels
from sensicorpus.stages.shared.identity import track
from sensicorpus.stages.shared.withheld import withholder_for
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.workflows.pinning import pin_splits
from sensicorpus.workflows.reviewing import predict_documents

SCHEMA = pa.schema(
    [
        *tables.RELEASE_SCHEMAS["silver"],
        ("type", pa.string()),
        ("probability", pa.float64()),
        ("labelled_by", pa.string()),
    ]
)


def export_predictions(corpus: Corpus, path: Path) -> Counter[str]:
    """Nothing from a dev or test group goes in: not its sentences, and not its labels, by way of the detectors."""
    if corpus.params.split.by != "group":
        raise SensicorpusError(f"'{corpus.name}' is split by sentence, so no document is safe to train on.")
    annotation, splits, labels = (
        AnnotationFolder(corpus.annotation),
        corpus.frame(tables.DOCUMENT_SPLITS),
        document_labels(corpus),
    )
    held_out = splits["doc_id"][splits["group_id"].isin(splits["group_id"][splits["split"] != "train"])]
    wanted = set(splits["doc_id"]) - {*held_out, *labels.index, *read_reviews(annotation.reviews, track(corpus))[0]}
    if not wanted:
        raise SensicorpusError(f"'{corpus.name}' has no unlabelled documents outside dev and test.")
    triage, probabilities = predict_documents(corpus, labels[~labels.index.isin(held_out)], wanted)
    pin_splits(corpus)

    places = corpus.frame(tables.PLACES)
    elsewhere = corpus.select(tables.OCCURRENCES, "doc_id", {*held_out, *labels.index})["sentence_id"]
    places = places[places["doc_id"].isin(probabilities.index) & ~places["sentence_id"].isin(elsewhere)]
    members = {}
    for type, threshold in zip(triage.types, triage.thresholds, strict=True):
        chances = places["doc_id"].map(probabilities[type])
        members[type, "model", "train"] = places[["row"]].assign(
            label=(chances >= threshold).astype(int), probability=chances
        )
    batches = release_rows.sentence_batches(corpus, members, withholder_for(corpus))
    counts: Counter[str] = Counter()
    with tables.write_table(path, SCHEMA) as writer:
        for (type, _, _), rows in batches:
            writer.add(
                rows.append_column("type", pa.repeat(type, len(rows))).append_column(
                    "labelled_by", pa.repeat("model", len(rows))
                )
            )
            counts[type] += len(rows)
    return counts
