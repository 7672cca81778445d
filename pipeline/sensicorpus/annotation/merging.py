"""From several annotators' votes to one label."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from sensicorpus.annotation.votes import Key, Vote, agreed_label
from sensicorpus.core.ids import type_key
from sensicorpus.core.params import Golden

MARKS = "marks:"  # begins the name of a voter whose votes follow from spans or redactions


def vote_frame(by_annotator: Mapping[str, Mapping[Key, list[Vote]]], types: Iterable[str] = ()) -> pd.DataFrame:
    """Each annotator's label for each task, with each type spelled as in `types`."""
    spelling = {type_key(type): type for type in types}
    rows = [
        (annotator, spelling.setdefault(type, votes[-1].type), sentence_id, label, votes[-1].text)
        for annotator, by_task in by_annotator.items()
        for (type, sentence_id), votes in by_task.items()
        if (label := agreed_label(votes)) is not None
    ]
    columns = {"annotator": str, "type": str, "sentence_id": str, "label": int, "text": str}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def apply_rule(yes: np.ndarray, no: np.ndarray, rule: str) -> np.ndarray:
    """1, 0, or NaN where the rule cannot decide."""
    undecided = {"majority": yes == no, "unanimous": (yes > 0) & (no > 0), "any": yes + no == 0}[rule]
    return np.where(undecided, np.nan, yes > 0 if rule == "any" else yes > no)


def merge_votes(votes: pd.DataFrame, decisions: pd.DataFrame, params: Golden) -> pd.DataFrame:
    """By type and sentence_id: the vote counts, the label if there is one, and how it stands. A decision overrides."""
    counts = votes.groupby(["type", "sentence_id"])["label"].agg(["sum", "size"])
    yes, total = counts["sum"].to_numpy(), counts["size"].to_numpy()
    # Whoever marked a whole document has settled its sentences, even alone.
    is_marked = votes["annotator"].str.startswith(MARKS).groupby([votes["type"], votes["sentence_id"]]).any()
    too_few = (total < params.min_votes) & ~is_marked.to_numpy(bool)
    by_rule = np.where(too_few, np.nan, apply_rule(yes, total - yes, params.rule))
    decided = decisions.set_index(["type", "sentence_id"])["label"].reindex(counts.index).to_numpy(float)
    status = np.select(
        [~np.isnan(decided), too_few, np.isnan(by_rule)],
        ["adjudicated", "with too few votes", "awaiting adjudication"],
        "merged",
    )
    label = np.where(np.isnan(decided), by_rule, decided)
    columns = {"votes_sensitive": yes, "votes_not_sensitive": total - yes, "label": label, "status": status}
    return pd.DataFrame(columns, counts.index)
