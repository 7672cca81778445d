"""Rank what nobody has judged yet: documents for a reviewer, and sentences for annotators."""

import numpy as np
import pandas as pd

from sensicorpus import reader
from sensicorpus.core import tables
from sensicorpus.core.chance import lots
from sensicorpus.detectors import ranking
from sensicorpus.detectors.base import Options, groups_of
from sensicorpus.detectors.metrics import confusion
from sensicorpus.detectors.screening.features import Space, count_documents
from sensicorpus.detectors.screening.learning import learn
from sensicorpus.detectors.screening.queue import ORDERS, Pile, Ranking
from sensicorpus.detectors.screening.screen import Definition, Design, wording
from sensicorpus.detectors.triage import Triage, trainable
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.document_rows import document_batches, documents
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import counted, note, warn
from sensicorpus.workflows.scanning import Scanner

__all__ = ["ORDERS", "Ranker", "Ranking", "predict_documents", "ranked_sentences"]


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


class Ranker:
    """Reads all that it needs at once, so that a rebuild under it does no harm."""

    def __init__(self, corpus: Corpus) -> None:
        self._embeddings, self._seed = corpus.params.parse.embeddings, corpus.params.seed
        rows = documents(corpus, set(corpus.frame(tables.DOCUMENTS, ["doc_id"])["doc_id"]), "original")
        if rows.empty:
            raise SensicorpusError(f"No document of '{corpus.name}' has any text.")
        note(f"Reading {len(rows):,} documents.")
        counted = count_documents(rows["text"].tolist(), rows["sentences"].tolist(), self._embeddings, remember=True)
        spans = corpus.frame(tables.SEGMENTS, ["doc_id", "start", "end"]).groupby("doc_id", sort=False)
        offsets = {doc_id: own[["start", "end"]].to_numpy() for doc_id, own in spans}
        self._groups = groups_of(rows)
        self._pile = Pile(
            rows.index.tolist(),
            Design(Space.fit(counted), counted),
            rows["sentences"].tolist(),
            [offsets.get(doc_id, np.zeros((0, 2), int)) for doc_id in rows.index],
            np.argsort(lots(rows.index, "review", self._seed), kind="stable"),
            self._embeddings,
        )

    def rank(
        self, types: dict[str, str], labels: dict[str, dict[str, int]], reviewed: list[str], recall: float = 0.9
    ) -> Ranking:
        """`types` has the definitions, `labels` all that hold now, and `reviewed` the doc_ids in their order."""
        pile, learnt = self._pile, {}
        known = np.array([[labels.get(doc_id, {}).get(type) for type in types] for doc_id in pile.doc_ids], float)
        for (type, text), own in zip(types.items(), known.T, strict=True):
            definition = Definition.fit(wording(type, text), pile.design.counted, self._embeddings)
            learnt[type] = learn(pile.design, definition, own, self._groups, self._seed)
        return Ranking(pile, learnt, known, reviewed, recall)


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
