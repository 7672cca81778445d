"""What every engine yields, and the phrases that layout makes of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

SLANTED = 4
# The word that stands where text was redacted.
HOLE = "█"


class Word(NamedTuple):
    """A word and its box in the page's own space: points, with y upwards."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    # Quarter turns anticlockwise of the direction of writing, or SLANTED.
    turn: int = 0


@dataclass(slots=True)
class Phrase:
    """Words that follow each other closely on one line."""

    words: list[str]
    left: float
    right: float
    middle: float
    height: float


def turn_of(radians: float) -> int:
    quarters = radians / (math.pi / 2)
    return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.25 else SLANTED


def upright(word: Word) -> Word:
    """The word as it lies once the page is turned so that it reads from left to right."""
    text, left, bottom, right, top, turn = word
    for _ in range(turn % 4):
        left, bottom, right, top = bottom, -right, top, -left
    return Word(text, left, bottom, right, top, turn)
