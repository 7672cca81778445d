"""The sentences that annotators are asked about, and how they are drawn."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from sensicorpus.annotation import journal
from sensicorpus.annotation.refinding import Reference
from sensicorpus.annotation.votes import Key, task_key
from sensicorpus.core.chance import lots
from sensicorpus.core.splits import SPLITS

SHARES = dict(zip(SPLITS, (0.5, 0.25, 0.25), strict=True))  # as in the thesis's Table 10.5


@dataclass(frozen=True)
class Task:
    type: str
    sentence_id: str
    original: str = field(default="", compare=False)

    @property
    def key(self) -> Key:
        return task_key(self.type, self.sentence_id)

    @property
    def reference(self) -> Reference:
        return Reference(self.sentence_id, self.original)

    @property
    def name(self) -> str:
        """The type comes first, so that a spreadsheet does not take the id for a number."""
        return f"{self.type}/{self.sentence_id}"


def read_tasks(path: Path) -> list[Task]:
    return journal.read(path, lambda record: Task(**record))


def add_tasks(path: Path, tasks: list[Task]) -> None:
    journal.append(path, map(asdict, tasks))


def draw(candidates: pd.DataFrame, count: int, run_length: int, seed: int, type: str) -> list[str]:
    """The ids of `count` sentences, shared out over the splits and, within each, evenly over the documents.

    `candidates` has row, sentence_id, doc_id and split. A split with too few is made up for by the others.
    """
    if candidates.empty:
        return []
    rows = candidates.drop_duplicates("sentence_id").sort_values("row")
    stretch = ((rows["row"].diff() != 1) | (rows["doc_id"] != rows["doc_id"].shift())).cumsum()
    rows["run"] = (rows.groupby(stretch).cumcount() % run_length == 0).cumsum()
    runs = rows.groupby("run")
    rows["lot"] = lots(runs["sentence_id"].transform("first").tolist(), seed, type)
    rows["cut_short"] = runs["row"].transform("size") < run_length
    # Each document gives one run before any gives a second.
    rows["turn"] = (rows["lot"] + rows["cut_short"]).groupby(rows["doc_id"]).rank(method="dense")
    rows = rows.sort_values(["cut_short", "turn", "lot", "row"])
    due = (rows.groupby("split").cumcount() + 0.5) / rows["split"].map(SHARES)
    chosen = rows.iloc[np.argsort(due.to_numpy(), kind="stable")[:count]]
    return chosen.sort_values(["lot", "row"])["sentence_id"].tolist()
