"""Cut a text into the pieces that a page shows, each with what is marked over it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Mark(NamedTuple):
    start: int
    end: int
    kind: str  # hit, passage, dropped or masked
    note: str = ""  # shown after it, in words


class Piece(NamedTuple):
    text: str
    kinds: list[str]
    begins: bool  # whether a hit or a passage begins here, to jump to
    notes: list[str]


def pieces(text: str, marks: Iterable[Mark]) -> list[Piece]:
    opening: dict[int, list[Mark]] = {}
    edges = {0, len(text)}
    for mark in marks:
        if mark.start < mark.end:
            opening.setdefault(mark.start, []).append(mark)
            edges |= {mark.start, mark.end}
    found = []
    over: list[Mark] = []
    for start, end in pairwise(sorted(edges)):
        new = opening.get(start, [])
        over = [mark for mark in [*over, *new] if mark.end > start]
        notes = [mark.note for mark in over if mark.end == end and mark.note]
        begins = any(mark.kind in ("hit", "passage") for mark in new)
        found.append(Piece(text[start:end], sorted({mark.kind for mark in over}), begins, notes))
    return found
