"""Rank what nobody has judged yet: documents for a reviewer, and sentences for annotators."""

import numpy as np
import pandas as pd

from sensicorpus import reader
from sensicorpus.core import tables
from sensicorpus.detectors import ranking
from sensicorpus.detectors.base import Options
from sensicorpus.detectors.metrics import confusion
from sensicorpus.detectors.triage import Triage, trainable
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.document_rows import document_batches, document_labels, documents
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import counted, warn
from sensicorpus.workflows.scanning import Scanner


def predict_documents(corpus: Corpus, labels: pd.DataFrame, wanted: set[str]) -> tuple[Triage, pd.DataFrame]:
    """Detectors trained on the documents in `labels`, and their probabilities for the wanted ones, by doc_id."""
    known = documents(corpus, labels.index)
    labels = labels.loc[known.index]
    if not (types := trainable(labels)):
        raise SensicorpusError(
            "No type has both sensitive and non-sensitive documents to learn from. Label a few more."
        )
    if untrainable := [type for type in labels if type not in types]:
        warn(f"Nothing is predicted for {listing(untrainable)}: its documents do not have both labels.")
    triage = Triage(known, labels[types], Options.from_params(corpus.params))
    batches = counted(document_batches(corpus, wanted), label="predict", unit="documents", total=len(wanted))
    found = [pd.DataFrame(triage.probabilities(batch), batch.index, types) for batch in batches]
    return triage, pd.concat(found) if found else pd.DataFrame(columns=types, dtype=float)


def review_queue(corpus: Corpus) -> list[dict]:
    """Every document with a type still to judge, the one whose review should gain most first."""
    labels = document_labels(corpus)
    wanted = set(corpus.frame(tables.DOCUMENTS, ["doc_id"])["doc_id"]) - set(labels.dropna().index)
    if not wanted:
        raise SensicorpusError(
            f"Every document of '{corpus.name}' has its labels. Put new ones in its documents folder and run: "
            f"dvc repro report@{corpus.name}"
        )
    triage, probabilities = predict_documents(corpus, labels, wanted)
    if unreadable := sorted(wanted - set(probabilities.index)):
        warn(f"These gave no text, so they are not ranked and need opening by other means: {listing(unreadable)}")
    judged = labels.reindex(probabilities.index)
    unjudged = probabilities.where(judged[triage.types].isna())
    flagged = probabilities >= triage.thresholds
    utility = ranking.utility(
        unjudged.to_numpy(), flagged.to_numpy(), ranking.gains(triage.expected_counts(len(unjudged)))
    )
    suggested = judged.fillna(flagged.astype(float)).fillna(0).astype(int)
    queue = [
        {
            "doc_id": doc_id,
            "labels": given,
            "probabilities": {type: p for type, p in chances.items() if not np.isnan(p)},
        }
        for doc_id, given, chances in zip(
            judged.index, suggested.to_dict("records"), unjudged.to_dict("records"), strict=True
        )
    ]
    return [queue[at] for at in np.argsort(-utility, kind="stable")]


def ranked_sentences(corpus: Corpus, type: str) -> list[str]:
    """The ids of a type's train sentences by the same ranking. Choosing dev or test ones so would bias the scores."""
    detector = Scanner.open(corpus.name).store.get(type, "MiniLM-sentence")
    train, dev = (reader.load(corpus.release, type, split=split) for split in ("train", "dev"))
    counts = np.array(confusion(detector.probabilities(dev) >= detector.threshold, dev["label"].to_numpy())[:3])[
        :, None
    ]
    probabilities = detector.probabilities(train)[:, None]
    utility = ranking.utility(probabilities, probabilities >= detector.threshold, ranking.gains(counts))
    return train["sentence_id"].iloc[np.argsort(-utility, kind="stable")].drop_duplicates().tolist()
