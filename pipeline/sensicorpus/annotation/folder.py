"""The files in a corpus's annotation folder. They belong in Git, and no stage writes them."""

import re
import unicodedata
from pathlib import Path

from sensicorpus.support.errors import SensicorpusError


class AnnotationFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.types = path / "types.yaml"
        self.pins = path / "splits.jsonl"
        self.tasks = path / "tasks.jsonl"
        self.decisions = path / "decisions.jsonl"
        self.reviews = path / "reviews.jsonl"
        self.withhold = path / "withhold.yaml"
        self.published = path / "published.json"

    def vote_files(self) -> list[Path]:
        return sorted(self.path.glob("votes/[!.]*.jsonl"))

    def vote_file(self, annotator: str) -> Path:
        return self.path / "votes" / f"{annotator_id(annotator)}.jsonl"


def annotator_id(name: str) -> str:
    """A name as it names a vote file. Letter case does not count, since some file systems ignore it."""
    name = unicodedata.normalize("NFC", name).strip().lower()
    if not re.fullmatch(r"[^\W_][\w .'-]{0,59}", name):
        raise SensicorpusError(
            "An annotator's name has up to 60 letters, digits, spaces, hyphens, apostrophes or dots."
        )
    return "-".join(name.split())
