"""Check what OCR once read against the ink. Letters may have been painted out, or covered, since."""

import re
from functools import cache

import numpy as np
import pypdfium2 as pdfium

from sensicorpus.formats.pdf.contents import Contents, left_out
from sensicorpus.formats.pdf.picture import BLACK, WHITE, Picture, scale_for
from sensicorpus.formats.pdf.words import Box, Word, holds

_ROUGH, _FINE = 1, 1.5
_LONGEST_SIDE = 3000
# Less contrast than this, out of 255, and no letter shows.
_FLAT = 24
# The text may be a little off its letters, so a word is gone only if this share of it shows nothing.
_BLANK_SHARE = 0.75
# In points: a little less than a space, and more than the solid black of any letter.
_SLACK = 1.5
_SHORTEST_BAR = 8
_BAR = re.compile(b"[\0-%c]{%d}" % (BLACK, _SHORTEST_BAR * _ROUGH - 1))


def has_ink(
    page: pdfium.PdfPage, words: list[Word], contents: Contents, seals: list[Box], is_annotated: bool
) -> list[bool]:
    """A rough picture spares most scans the fine one, but can miss a thin stroke, so it only names suspects."""
    draw = cache(lambda scale: _scan(page, scale, contents, seals, is_annotated))
    boxes = sorted((each.box for each in contents.pictures), key=lambda box: (box[0] - box[2]) * (box[3] - box[1]))

    def is_inked(word: Word) -> bool:
        if not (contents.has_drawn_letters or any(holds(box, word) for box in boxes)):
            return False
        if _clearly_has_ink(draw(_ROUGH), word) or not any(map(str.isalnum, word.text)):
            return True
        return not (_is_painted_over(draw(_ROUGH), word) and _is_painted_over(draw(_FINE), word))

    return list(map(is_inked, words))


def _scan(page: pdfium.PdfPage, scale: float, contents: Contents, seals: list[Box], is_annotated: bool) -> Picture:
    """The page without its text, and black wherever something opaque was put on its pictures."""
    is_rough, upright = scale == _ROUGH, -page.get_rotation() % 360
    scale = scale_for(page, scale, _LONGEST_SIDE)
    beneath = [each for each in contents.shapes if not contents.pictures or each.order < contents.pictures[0].order]
    with left_out(contents.texts):
        picture = Picture(page, scale, seals, upright, is_rough)
        if is_annotated or len(beneath) < len(contents.shapes):
            with left_out([*beneath, *contents.pictures]):
                on_white, on_black = (Picture(page, scale, (), upright, paper=shade).pixels for shade in (WHITE, 0))
            picture.pixels[on_white == on_black] = 0
    return picture


def _clearly_has_ink(picture: Picture, word: Word) -> bool:
    """The middle row of pixels clears nearly every word: it has contrast at the word's centre, and no black bar."""
    middle = (word.top + word.bottom) / 2
    line = b"" if word.turn else picture.part((word.left, middle, word.right, middle)).tobytes()
    centre = line[len(line) // 4 + 1 : -len(line) // 4]
    return bool(centre) and max(centre) - min(centre) >= _FLAT and not _BAR.search(line)


def _is_painted_over(picture: Picture, word: Word) -> bool:
    length, size = word.right - word.left, word.top - word.bottom
    length, size = (size, length) if word.turn % 2 else (length, size)
    if length > size:
        blanks = [(0, length * _BLANK_SHARE), (length * (1 - _BLANK_SHARE), length)]
    else:
        # All the ink of a letter or two may lie at the edge of their box, or just outside.
        blanks = [(-_SLACK, length + _SLACK)]
    if any(_is_flat(picture.part(_stretch(word, *blank)), WHITE) for blank in blanks):
        return True
    bar = min(max(_SHORTEST_BAR, 0.8 * size), max(0.7 * length, 0.4 * size))
    starts = range(0, max(int(length - bar), 0) + 1, 2)
    return any(_is_flat(picture.part(_stretch(word, start, start + bar)), BLACK) for start in starts)


def _is_flat(pixels: np.ndarray, brightest: int) -> bool:
    """All of one shade, and that no lighter than `brightest`. So is what lies off the page."""
    return not pixels.size or ((lightest := pixels.max()) <= brightest and lightest - pixels.min() < _FLAT)


def _stretch(word: Word, start: float, end: float) -> Box:
    """The middle half of a word's height, between two distances along it."""
    if word.turn % 2:
        inset = (word.right - word.left) / 4
        return word.left + inset, word.bottom + start, word.right - inset, word.bottom + end
    inset = (word.top - word.bottom) / 4
    return word.left + start, word.bottom + inset, word.left + end, word.top - inset
