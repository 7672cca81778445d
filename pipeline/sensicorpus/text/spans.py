"""Offsets into a document's text."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    reason: str = ""


def trimmed(text: str, start: int, end: int, reason: str = "") -> Span:
    """The span without white space at its ends. It is empty if it held nothing else."""
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return Span(start, start + len(piece.rstrip()), reason)
