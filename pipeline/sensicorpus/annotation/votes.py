"""One annotator's vote on one sentence for one type. A sentence that someone never saw has no vote at all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.annotation.refinding import Reference
from sensicorpus.annotation.signatures import Signed, signature_in, standing
from sensicorpus.core.ids import type_key

LABELS = {"sensitive": 1, "not_sensitive": 0, "skip": None, "withdrawn": None}
ANSWERS = {1: "sensitive", 0: "not_sensitive"}
UNNAMED = "vote-share-"  # begins the names of the annotators that stand in for a share of votes
Key = tuple[str, str]


def task_key(type: str, sentence_id: str) -> Key:
    return type_key(type), sentence_id


@dataclass(frozen=True)
class Vote(Signed):
    type: str
    sentence_id: str
    answer: str
    text: str  # as the annotator saw it: spans count its characters
    spans: tuple[tuple[int, int], ...] = ()
    original: str = ""

    def __post_init__(self) -> None:
        if self.answer not in LABELS:
            raise ValueError(f"the vote is '{self.answer}', not one of {', '.join(LABELS)}")
        if not all(type(start) is type(end) is int and 0 <= start < end <= len(self.text) for start, end in self.spans):
            raise ValueError("a span lies outside the sentence")

    @property
    def key(self) -> Key:
        return task_key(self.type, self.sentence_id)

    @property
    def reference(self) -> Reference:
        return Reference(self.sentence_id, self.original, self.text)

    @property
    def label(self) -> int | None:
        return LABELS[self.answer]


def _from_record(record: dict[str, Any]) -> Vote:
    spans = tuple((start, end) for start, end in record.get("spans", ()))
    text, original = record.get("text", ""), record.get("original", "")
    return Vote(record["type"], record["sentence_id"], record["vote"], text, spans, original, **signature_in(record))


def read_votes(path: Path) -> list[Vote]:
    return journal.read(path, _from_record)


def standing_votes(votes: Iterable[Vote], today: Mapping[Reference, str]) -> dict[Key, list[Vote]]:
    """By today's ids, the votes of one file that count. There are several where people or merged sentences differ.

    A vote on the sentence as it is now replaces earlier ones. Votes on sentences that masking has made one all stand.
    """
    by_task: dict[Key, list[Vote]] = defaultdict(list)
    for vote in votes:
        by_task[task_key(vote.type, today.get(vote.reference, vote.sentence_id))].append(vote)
    found = {}
    for key, cast in by_task.items():
        if max(reversed(cast), key=lambda vote: vote.at).sentence_id == key[1]:
            parts = [cast]
        else:
            parts = [[v for v in cast if v.sentence_id == id] for id in dict.fromkeys(v.sentence_id for v in cast)]
        if counted := [vote for part in parts for vote in standing(part) if vote.answer != "withdrawn"]:
            found[key] = counted
    return found


def agreed_label(votes: Iterable[Vote]) -> int | None:
    labels = {vote.label for vote in votes} - {None}
    return labels.pop() if len(labels) == 1 else None


def record_votes(path: Path, votes: Iterable[Vote]) -> None:
    journal.append(
        path,
        (
            {"type": vote.type, "sentence_id": vote.sentence_id, "vote": vote.answer}
            | ({"spans": vote.spans} if vote.spans else {})
            | {"text": vote.text, "original": vote.original}
            | vote.signature()
            for vote in votes
        ),
    )
