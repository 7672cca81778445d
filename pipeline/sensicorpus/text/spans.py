"""Offsets into a document's text."""

from collections.abc import Callable, Iterable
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


def replaced(text: str, spans: Iterable[Span], replacement: Callable[[Span], str]) -> str:
    """The text with something else for each span. The spans are in order and don't overlap."""
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], replacement(span)]
        position = span.end
    return "".join(pieces) + text[position:]


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """The text without what the spans hold, and with its offsets as they were."""
    return replaced(text, spans, lambda span: filler * (span.end - span.start))
