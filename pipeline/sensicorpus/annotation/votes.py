"""One annotator's vote on one sentence for one type. A sentence that someone never saw has no vote at all."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.labelling.labels_file import type_key

LABELS = {"sensitive": 1, "not_sensitive": 0, "skip": None}
ANSWERS = {label: answer for answer, label in LABELS.items()}
UNNAMED = "vote-share-"  # begins the names of the annotators that stand in for a share of votes
Key = tuple[str, str]


def task_key(type: str, sentence_id: str) -> Key:
    return type_key(type), sentence_id


@dataclass(frozen=True)
class Vote:
    type: str
    sentence_id: str
    answer: str
    text: str  # as the annotator saw it: spans count its characters, and it identifies a sentence that is gone
    spans: tuple[tuple[int, int], ...] = ()

    def __post_init__(self) -> None:
        if self.answer not in LABELS:
            raise ValueError(f"the vote is '{self.answer}', not one of {', '.join(LABELS)}")
        if not all(type(start) is type(end) is int and 0 <= start < end <= len(self.text) for start, end in self.spans):
            raise ValueError("a span lies outside the sentence")

    @property
    def key(self) -> Key:
        return task_key(self.type, self.sentence_id)

    @property
    def label(self) -> int | None:
        return LABELS[self.answer]


def _from_record(record: dict[str, Any]) -> Vote:
    spans = tuple((start, end) for start, end in record.get("spans", ()))
    return Vote(record["type"], record["sentence_id"], record["vote"], record.get("text", ""), spans)


def read_votes(path: Path) -> dict[Key, Vote]:
    """The latest vote on each task."""
    return {vote.key: vote for vote in journal.read(path, _from_record)}


def record_votes(path: Path, votes: Iterable[Vote]) -> None:
    journal.append(
        path,
        (
            {"type": vote.type, "sentence_id": vote.sentence_id, "vote": vote.answer}
            | ({"spans": vote.spans} if vote.spans else {})
            | {"text": vote.text}
            for vote in votes
        ),
    )
