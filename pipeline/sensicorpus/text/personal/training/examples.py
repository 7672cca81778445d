"""Sentences with a label for each word."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sensicorpus.text.personal.words import WORD

MAX_WORDS = 90
UNKNOWN = -1.0  # such a label adds nothing to the loss


class Word(NamedTuple):
    text: str
    person: float = 0.0
    address: float = 0.0
    place: float = 0.0  # not learnt; it says where another place can be swapped in


Example = list[Word]


def labelled(text: str, kind: str = "") -> Example:
    return [Word(word, **{kind: 1.0} if kind else {}) for word in WORD.findall(text)]


def read_examples(path: Path) -> Iterator[Example]:
    """JSON Lines with `text` and `spans`, each of a start, an end, and "person", "address" or "place"."""
    for row in map(json.loads, path.read_text("utf-8").split("\n")[:-1]):
        example = [
            Word(word[0], **{kind: 1.0 for start, end, kind in row["spans"] if start <= word.start() < end})
            for word in WORD.finditer(row["text"])
        ]
        if 0 < len(example) <= MAX_WORDS:
            yield example


def runs(example: Iterable[Word], kind: str) -> Iterator[tuple[bool, Example]]:
    """Stretches of words, and whether they are of that kind."""
    return ((inside, list(run)) for inside, run in groupby(example, lambda word: getattr(word, kind) > 0.5))
