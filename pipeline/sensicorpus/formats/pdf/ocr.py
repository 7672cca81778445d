"""Words from a picture of the page, through Tesseract."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from statistics import fmean, median
from typing import NamedTuple

import pypdfium2 as pdfium

from sensicorpus.formats.pdf.picture import BLACK, Picture, scale_for
from sensicorpus.formats.pdf.words import Box, Word
from sensicorpus.formats.shared.characters import HOLE
from sensicorpus.formats.shared.tesseract import cached_tesseract, run_tesseract
from sensicorpus.support.isolation import restart_clock

_DOTS_PER_INCH = 300
_LONGEST_SIDE = 5000
# Tesseract's confidence, out of 100.
_SURE = 75
_ILLEGIBLE = 45
# Page segmentation modes: find the blocks of text, or take the page as one block.
_FIND_BLOCKS, _ONE_BLOCK = "3", "6"
_ATTEMPTS = [*((rotation, _FIND_BLOCKS) for rotation in (0, 90, 180, 270)), (0, _ONE_BLOCK)]


class _Found(NamedTuple):
    """A word, with its box in pixels from the top left."""

    text: str
    left: int
    top: int
    width: int
    height: int
    confidence: float


def recognise(
    page: pdfium.PdfPage, areas: list[Box], seals: list[Box], use_cache: bool, may_be_turned: bool
) -> list[Word]:
    """The words in the areas and under no seal. If they come out badly, the page is tried on its side."""
    scale = scale_for(page, _DOTS_PER_INCH / 72, _LONGEST_SIDE)
    tesseract = cached_tesseract if use_cache else run_tesseract
    best: list[Word] = []
    best_score = -1
    for rotation, mode in _ATTEMPTS if may_be_turned else _ATTEMPTS[:1]:
        if mode == _ONE_BLOCK and best_score > 0:
            break
        restart_clock()
        picture = Picture(page, scale, seals, rotation)
        picture.keep_only(areas)
        if picture.is_blank():
            break
        lines = _lines(tesseract(picture.as_pgm(), _arguments(mode)))
        legible = list(filter(_is_legible, lines))
        sure = [word.text for line in legible for word in line if word.confidence >= _SURE]
        score = sum(len(text) for text in sure if any(map(str.isalnum, text)))
        if legible and score > best_score:
            best, best_score = [word for line in legible for word in _words(line, picture, scale)], score
        if score > 0.5 * sum(len(word.text) for line in lines for word in line):
            break
    restart_clock()
    return best


def _lines(table: str) -> list[list[_Found]]:
    lines = defaultdict(list)
    for cells in (row.split("\t") for row in table.split("\n")[1:]):
        if len(cells) == 12 and cells[11].strip():
            left, top, width, height = map(int, cells[6:10])
            lines[tuple(cells[2:5])].append(_Found(cells[11].strip(), left, top, width, height, float(cells[10])))
    return list(lines.values())


def _is_legible(line: list[_Found]) -> bool:
    """Tesseract also reads a column of line numbers, or a sideways page, as lines that run downwards."""
    first, last = line[0], line[-1]
    is_tall = len(line) == 1 and len(first.text) > 2 and first.height > first.width
    runs_down = is_tall or abs(last.top - first.top) > abs(last.left - first.left)
    return not runs_down and fmean(word.confidence for word in line) >= _ILLEGIBLE


def _words(line: list[_Found], picture: Picture, scale: float) -> Iterator[Word]:
    """A line's words on one baseline, as their boxes hug the ink and the scan may be askew, and its black bars."""
    size = median(word.height for word in line)
    bottom = median(word.top + word.height for word in line)

    def placed(text: str, left: float, right: float) -> Word:
        return Word(text, *picture.on_page(left, bottom - 1.3 * size - scale, right, bottom), picture.turn)

    def hole(left: float, beside: _Found) -> Iterator[Word]:
        middle = beside.top + beside.height / 2
        shades = picture.part(picture.on_page(left, middle - size / 4, left + size, middle + size / 4))
        if shades.size and shades.max() <= BLACK:
            yield placed(HOLE, left, left + size)

    yield from hole(line[0].left - 2 * size, line[0])
    for word, following in zip_longest(line, line[1:]):
        # In a sans-serif font the pronoun is just a bar.
        text = "I" if word.text == "|" and following and following.text[0].islower() else word.text
        yield placed(text, word.left, word.left + word.width)
        yield from hole(word.left + word.width + size, word)


def _arguments(mode: str) -> list[str]:
    arguments = ["stdin", "stdout", "--dpi", str(_DOTS_PER_INCH), "-l", "eng", "-c", "tessedit_create_tsv=1"]
    return arguments if mode == _FIND_BLOCKS else [*arguments, "--psm", mode]
