"""A task with everything that an annotator needs to judge it."""

from dataclasses import dataclass

from sensicorpus.annotation.tasks import Task


@dataclass(frozen=True)
class Card:
    task: Task
    text: str
    before: list[str]
    after: list[str]
    definition: str
    title: str
    description: str
