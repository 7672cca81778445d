"""Give each sentence its documents' label, for each type."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sensicorpus.core.chance import lots
from sensicorpus.core.params import Silver


def label_sentences(
    sentences: pd.DataFrame, occurrences: pd.DataFrame, labels: pd.DataFrame, params: Silver, seed: int
) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each type, `sentences` with a `label`, or with the `reason` that it has none.

    `occurrences` has sentence_id, doc_id and group_id; `labels` has doc_id, type and label.
    """
    texts = pd.Index(sentences["sentence_id"].unique())
    text_of_row = texts.get_indexer(sentences["sentence_id"])
    places = pd.DataFrame(
        {"text": texts.get_indexer(occurrences["sentence_id"]), "group": occurrences["group_id"].factorize()[0]}
    )
    document_of_place, documents = occurrences["doc_id"].factorize()
    by_type = {str(type): rows.set_index("doc_id")["label"] for type, rows in labels.groupby("type", sort=False)}
    votes = {
        type: _count_votes(places.assign(label=judged.reindex(documents).to_numpy()[document_of_place]), len(texts))
        for type, judged in by_type.items()
    }
    for type, (yes, no) in votes.items():
        if params.exclusive and params.conflicts == "majority" and len(votes) > 1:
            # Among exclusive types a text goes to its commonest, which need not outvote all the others together.
            no = np.max([other_yes for other, (other_yes, _) in votes.items() if other != type], axis=0)
        label = (yes > 0) if params.conflicts == "any" else (yes > no)
        undecided = {"exclude": (yes > 0) & (no > 0), "majority": yes == no, "any": False}[params.conflicts]
        reason = np.select([yes + no == 0, np.broadcast_to(undecided, yes.shape)], [1, 2], 0)[text_of_row]
        if len(texts) < len(sentences):  # with repeats kept, a row stands for one document's copy only
            reason[~sentences["doc_id"].isin(by_type[type].index).to_numpy()] = 1
        labelled = sentences.assign(label=label[text_of_row].astype(int))
        if params.exclusive:
            reason[_surplus_negatives(labelled[reason == 0], seed, type)] = 3
        yield type, labelled.assign(reason=pd.Categorical.from_codes(reason, _REASONS))


_REASONS = ["", "not_judged", "conflicting_labels", "negative_not_drawn"]


def _count_votes(places: pd.DataFrame, text_count: int) -> tuple[np.ndarray, np.ndarray]:
    """How many groups hold each text as sensitive, and as not. A group that holds it both ways cancels itself out."""
    votes = places.dropna().drop_duplicates()
    yes, no = (np.bincount(votes["text"][votes["label"] == label], minlength=text_count) for label in (1, 0))
    return yes, no


def _surplus_negatives(labelled: pd.DataFrame, seed: int, type: str) -> pd.Index:
    """The negatives left over once as many are drawn as there are positives."""
    negatives = labelled[labelled["label"] == 0]
    order = np.argsort(lots(negatives["sentence_id"].tolist(), seed, type), kind="stable")
    return negatives.index[order[labelled["label"].sum() :]]
