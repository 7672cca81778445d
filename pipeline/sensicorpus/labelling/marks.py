"""Labels from marked stretches of documents: spans that people drew, and what a redaction took out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

READ = ""  # in place of a type: the document was read in full
UNSURE = "?"  # in place of a type: nothing is known of this stretch


class Mark(NamedTuple):
    doc_id: str
    start: int
    end: int
    type: str
    annotator: str = ""


def document_labels(marks: Iterable[Mark], types: list[str]) -> dict[str, dict[str, int]]:
    """A document is of each type that is marked in it. With an unsure stretch, it is not known to be of no other."""
    found: dict[str, set[str]] = defaultdict(set)
    for mark in marks:
        found[mark.doc_id].add(mark.type)
    return {
        doc_id: {type: int(type in marked) for type in types if type in marked or UNSURE not in marked}
        for doc_id, marked in found.items()
    }


def sentence_votes(marks: Iterable[Mark], occurrences: pd.DataFrame, types: list[str]) -> pd.DataFrame:
    """A vote by each reader on each sentence of what they read: sensitive if it touches a mark of the type.

    A text that one reader marked in one place and left in another gets no vote from them.
    """
    readings: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for mark in marks:
        readings[mark.doc_id, mark.annotator].append(mark)
    places = occurrences.groupby("doc_id").indices
    starts, ends = occurrences["start"].to_numpy(), occurrences["end"].to_numpy()
    column = {type: number for number, type in enumerate([*types, UNSURE])}
    rows, readers, touches = [], [], []
    for (doc_id, annotator), own in readings.items():
        if (at := places.get(doc_id)) is not None:
            touched = np.zeros((len(at), len(column)), bool)
            for mark in own:
                if mark.type in column:
                    touched[:, column[mark.type]] |= (starts[at] < mark.end) & (mark.start < ends[at])
            rows.append(at)
            touches.append(touched)
            readers += [annotator] * len(at)
    votes = [pd.DataFrame({"annotator": [], "sentence_id": [], "label": [], "type": []})]
    if rows:
        read = pd.DataFrame(
            {"annotator": readers, "sentence_id": occurrences["sentence_id"].to_numpy()[np.concatenate(rows)]}
        )
        touched = np.concatenate(touches)
        for number, type in enumerate(types):
            known = read.assign(label=touched[:, number])[touched[:, number] | ~touched[:, -1]].drop_duplicates()
            votes.append(known.drop_duplicates(["annotator", "sentence_id"], keep=False).assign(type=type))
    return pd.concat(votes[1:] or votes).astype({"annotator": str, "sentence_id": str, "type": str, "label": int})
