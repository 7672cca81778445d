"""Reviewers' decisions on whole documents."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from sensicorpus.annotation import journal


@dataclass(frozen=True)
class Review:
    doc_id: str
    labels: dict[str, int]
    tags: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not all(label in (0, 1) for label in self.labels.values()):
            raise ValueError("each label must be 0 or 1")


def read_reviews(path: Path) -> dict[str, Review]:
    """The latest decision on each document."""
    return {review.doc_id: review for review in journal.read(path, lambda record: Review(**record))}


def record_review(path: Path, review: Review) -> None:
    journal.append(path, [asdict(review)])
