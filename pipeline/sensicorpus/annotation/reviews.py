"""Reviewers' decisions on whole documents."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sensicorpus.annotation import journal
from sensicorpus.annotation.register import Register
from sensicorpus.annotation.signatures import Signed, signature_in, standing


@dataclass(frozen=True)
class Review(Signed):
    """One with neither labels nor tags takes back the reviewer's earlier one."""

    doc_id: str
    labels: dict[str, int]
    tags: list[str] = field(default_factory=list)
    content: str | None = None  # as the register has it

    def __post_init__(self) -> None:
        if not all(label in (0, 1) for label in self.labels.values()):
            raise ValueError("each label must be 0 or 1")


@dataclass(frozen=True)
class Verdict:
    """The reviews of one document that stand."""

    reviews: list[Review]

    @property
    def labels(self) -> dict[str, int | None]:
        """None where the reviewers disagree."""
        given: dict[str, set[int]] = defaultdict(set)
        for review in self.reviews:
            for type, label in review.labels.items():
                given[type].add(label)
        return {type: labels.pop() if len(labels) == 1 else None for type, labels in given.items()}

    @property
    def tags(self) -> list[str]:
        return sorted({tag for review in self.reviews for tag in review.tags})


def _from_record(record: dict[str, Any]) -> Review:
    return Review(
        record["doc_id"], record["labels"], record.get("tags", []), record.get("content"), **signature_in(record)
    )


def read_reviews(path: Path, register: Register) -> tuple[dict[str, Verdict], list[str]]:
    """By today's doc_id, and then the names of the reviewed documents that are gone."""
    by_document: dict[str, list[Review]] = defaultdict(list)
    gone = {}
    for review in journal.read(path, _from_record):
        if doc_id := register.follow(review.doc_id, review.content):
            by_document[doc_id].append(review)
        else:
            gone[review.doc_id] = review
    live = {doc_id: [r for r in standing(reviews) if r.labels or r.tags] for doc_id, reviews in by_document.items()}
    return {doc_id: Verdict(reviews) for doc_id, reviews in live.items() if reviews}, list(gone)


def record_review(path: Path, review: Review) -> None:
    record = {"doc_id": review.doc_id, "content": review.content, "labels": review.labels, "tags": review.tags}
    journal.append(path, [record | review.signature()])
