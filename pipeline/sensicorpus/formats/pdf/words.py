"""What every engine yields, and the phrases that layout makes of it."""

import math
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sensicorpus.formats.shared.characters import raised

SLANTED = 4
# A letter that its font does not name.
LOST = "\ufffd"
# In heights of the text: a footnote's mark is smaller than this, and stands higher than that.
_MARK_SIZE, _MARK_RISE = 0.88, 0.15

# Left, bottom, right and top in the page's own space.
Box = tuple[float, float, float, float]


class Word(NamedTuple):
    """A word and its box in the page's own space: points, with y upwards."""

    # Empty for a word that was struck out, which only keeps its neighbours together.
    text: str
    left: float
    bottom: float
    right: float
    top: float
    # Quarter turns anticlockwise of the direction of writing, or SLANTED.
    turn: int = 0

    @property
    def box(self) -> Box:
        return self.left, self.bottom, self.right, self.top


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


def joined(letters: list[Word]) -> Word:
    """The word that they make. A letter that is printed twice counts once, and a raised mark is kept apart."""
    kept = [(each, upright(each)) for each in letters[:1]]
    for letter in letters[1:]:
        own, before = upright(letter), kept[-1][1]
        # Both letters of the ligature "ff" have the same box, so a second printing is one that has moved.
        is_moved = 0 < abs(own.left - before.left) + abs(own.bottom - before.bottom) < 0.4 * (own.right - own.left)
        if not (own.text == before.text and (is_moved or own.left == before.left and own.text != "f")):
            kept.append((letter, own))
    main, tallest = max(kept, key=lambda each: each[1].top - each[1].bottom)
    size = tallest.top - tallest.bottom

    def is_raised(each: tuple[Word, Word]) -> bool:
        return each[1].top - each[1].bottom < _MARK_SIZE * size and each[1].bottom > tallest.bottom + _MARK_RISE * size

    text = ""
    for is_mark, run in groupby(kept, is_raised):
        piece = "".join(letter.text for letter, _ in run)
        is_figure = any(map(str.isdigit, piece + text[-1:]))
        # At the start of a word, a number is that of the note that it begins.
        text += (
            piece if not is_mark or main.turn == SLANTED or not is_figure else raised(piece) if text else f"{piece} "
        )
    left, bottom, right, top = zip(*(letter.box for letter, _ in kept), strict=True)
    if main.turn:
        return Word(text, min(left), min(bottom), max(right), max(top), main.turn)
    return Word(text, min(left), main.bottom, max(right), main.top)


def band(word: Word, low: float, high: float) -> tuple[Box, float]:
    """The strip along a word between two shares of its height, and that height."""
    _, left, bottom, right, top, turn = word
    low, high = (low, high) if turn in (0, 3) else (1 - high, 1 - low)
    if turn % 2:
        return (left + low * (size := right - left), bottom, left + high * size, top), size
    return (left, bottom + low * (size := top - bottom), right, bottom + high * size), size


def middle_of(box: Box, across: float, down: float, most: float = math.inf) -> Box:
    """A box less these shares of its width and height at each side, though no more than `most` points."""
    left, bottom, right, top = box
    across, down = min(across * (right - left), most), min(down * (top - bottom), most)
    return left + across, bottom + down, right - across, top - down


def holds(box: Box, word: Word) -> bool:
    """Whether the word's centre lies in the box."""
    return box[0] < (word.left + word.right) / 2 < box[2] and box[1] < (word.bottom + word.top) / 2 < box[3]


class Places:
    """Words, to be found by where they stand."""

    def __init__(self, words: list[Word]) -> None:
        self._words = words
        self._boxes = np.array([middle_of(word.box, 0.1, 0.25, most=3) for word in words]).reshape(-1, 4).T

    def overlapping(self, word: Word) -> list[Word]:
        (left, bottom, right, top), own = self._boxes, middle_of(word.box, 0.1, 0.25, most=3)
        found = np.flatnonzero((left < own[2]) & (right > own[0]) & (bottom < own[3]) & (top > own[1]))
        return [self._words[index] for index in found if (self._words[index].turn == SLANTED) == (word.turn == SLANTED)]


def merged(words: list[Word], added: list[Word]) -> list[Word]:
    """Each added word follows the one to its left on its line, so that lines stay in their order."""
    left, bottom, _, top = np.array([word.box for word in words]).reshape(-1, 4).T
    places = []
    for word in added:
        level = (word.top + word.bottom) / 2
        before = np.flatnonzero((left <= word.left) & (bottom < level) & (level < top) & (word.turn == 0))
        places.append(int(before[left[before].argmax()]) if before.size else len(words))
    ordered = sorted(zip([*range(len(words)), *places], [*words, *added], strict=True), key=lambda each: each[0])
    return [word for _, word in ordered]
