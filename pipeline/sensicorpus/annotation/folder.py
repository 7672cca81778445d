"""The files in a corpus's annotation folder. They belong in Git, and no build ever rewrites or deletes one."""

import difflib
import re
import unicodedata
from itertools import permutations
from pathlib import Path

from sensicorpus.annotation import journal
from sensicorpus.support.errors import SensicorpusError

LONGEST_NAME = 60
_BACKUPS = ("~", ".bak", ".orig", ".swp", ".md")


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
        self.register = path / "documents.jsonl"
        self.meanings = path / "meanings.jsonl"

    def vote_files(self) -> list[Path]:
        files = sorted(self.path.glob("votes/[!.]*.jsonl"))
        signed = {file: _first_signature(file) for file in files}
        for file, other in permutations(files, 2):
            if signed[file] == other.stem or _is_named_as_copy(file, other):
                raise SensicorpusError(
                    f"'{file.name}' in {file.parent} is a copy of '{other.name}', and would count as a second "
                    f"annotator. Move any lines that only the copy has into '{other.name}', and delete it."
                )
        return files

    def vote_file(self, annotator: str) -> Path:
        return self.path / "votes" / f"{annotator_id(annotator)}.jsonl"

    def sole(self, file: Path) -> Path:
        """`file`, once it is certain that no misnamed or conflicted copy of it would be passed over."""
        others = [path for folder in (self.path, self.path.parent) for path in sorted(folder.glob("[!.]*"))]
        for other in others:
            name = other.name.casefold()
            is_alike = file.stem in name or difflib.get_close_matches(name.partition(".")[0], [file.stem], 1, 0.8)
            is_same_kind = file.suffix in name or file == self.withhold
            if is_alike and is_same_kind and other != file and other.is_file() and not name.endswith(_BACKUPS):
                raise SensicorpusError(f"{other} would not be read. Put what it holds into {file}, and delete it.")
        return file


def _first_signature(file: Path) -> str | None:
    return next(filter(None, journal.read(file, lambda record: record.get("by"))), None)


def _is_named_as_copy(file: Path, other: Path) -> bool:
    """As file managers and cloud drives name one: `ann (conflicted copy)`, `Copy of ann`, `ann-2`."""
    if not re.search(rf"(?<![^\W_]){re.escape(other.stem)}(?![^\W_])", file.stem, re.IGNORECASE):
        return False
    shorter, longer = sorted((file.read_bytes(), other.read_bytes()), key=len)
    return (
        not re.fullmatch(r"[\w.'’-]+", file.stem)
        or not file.stem.islower()
        or bool(shorter)
        and longer.startswith(shorter)
    )


def annotator_id(name: str) -> str:
    """A name as it names a vote file. Letter case does not count, since some file systems ignore it."""
    name = unicodedata.normalize("NFC", name).strip().lower().replace("’", "'")
    # Marks are the vowels of Indic scripts and Thai.
    fits = all(unicodedata.category(character)[0] in "LMN" or character in " _.'-" for character in name)
    if not (fits and name[:1].isalnum() and len(name) <= LONGEST_NAME):
        raise SensicorpusError(
            f"A name has up to {LONGEST_NAME} letters, digits, spaces, hyphens, apostrophes or dots."
        )
    return "-".join(name.split())
