"""Find the words of a scan's text layer whose letters were painted out, in black or white, after its OCR."""

import re
from collections.abc import Callable

import pypdfium2 as pdfium

from sensicorpus.formats.pdf.drawings import Box
from sensicorpus.formats.pdf.picture import BLACK, FLAT, Picture
from sensicorpus.formats.pdf.words import Word

_PIXELS_PER_POINT = 1
# The text layer may be a little off its letters, so a word is gone only if this share of it shows nothing.
_BLANK_SHARE = 0.75
# In points: a little less than a space, and more than the solid black of any letter.
_SLACK = 1.5
_SHORTEST_BAR = 8
_BAR = re.compile(b"[\0-%c]{%d}" % (BLACK, _SHORTEST_BAR * _PIXELS_PER_POINT - 1))


def painted_over(page: pdfium.PdfPage, words: list[Word], scans: list[Box], fine: Callable[[], Picture]) -> set[int]:
    """A rough picture spares most scans the `fine` one, but can miss a thin stroke, so it only names suspects."""
    rough = Picture(page, _PIXELS_PER_POINT, -page.get_rotation() % 360, is_rough=True)
    return {
        index
        for index in _doubtful(rough, words)
        if any(map(str.isalnum, words[index].text))
        and any(_lies_on(words[index], scan) for scan in scans)
        and _is_painted_over(rough, words[index])
        and _is_painted_over(fine(), words[index])
    }


def _doubtful(picture: Picture, words: list[Word]) -> list[int]:
    """The middle row of pixels clears nearly every word: it has contrast at the word's centre, and no black bar."""
    (origin_x, origin_y), (scale_x, scale_y) = picture.origin, picture.scales
    doubtful = []
    for index, (_, left, bottom, right, top, turn) in enumerate(words):
        row = int(((top + bottom) / 2 - origin_y) * scale_y)
        if not turn and 0 <= row < picture.height and left >= origin_x:
            line = picture.rows[row][int((left - origin_x) * scale_x) : int((right - origin_x) * scale_x)]
            centre = line[len(line) // 4 + 1 : -len(line) // 4]
            if centre and max(centre) - min(centre) >= FLAT and not _BAR.search(line):
                continue
        doubtful.append(index)
    return doubtful


def _lies_on(word: Word, scan: Box) -> bool:
    return scan[0] < (word.left + word.right) / 2 < scan[2] and scan[1] < (word.bottom + word.top) / 2 < scan[3]


def _is_painted_over(picture: Picture, word: Word) -> bool:
    length, size = word.right - word.left, word.top - word.bottom
    length, size = (size, length) if word.turn % 2 else (length, size)
    if length > size:
        blanks = [(0, length * _BLANK_SHARE), (length * (1 - _BLANK_SHARE), length)]
    else:
        # All the ink of a letter or two may lie at the edge of their box, or just outside.
        blanks = [(-_SLACK, length + _SLACK)]
    if any(picture.is_flat(_band(word, *blank)) for blank in blanks):
        return True
    bar = min(max(_SHORTEST_BAR, 0.8 * size), max(0.7 * length, 0.4 * size))
    starts = range(0, max(int(length - bar), 0) + 1, 2)
    return any(picture.is_flat(_band(word, start, start + bar), BLACK) for start in starts)


def _band(word: Word, start: float, end: float) -> Box:
    """The middle half of a word's height, between two distances along it."""
    if word.turn % 2:
        inset = (word.right - word.left) / 4
        return word.left + inset, word.bottom + start, word.right - inset, word.bottom + end
    inset = (word.top - word.bottom) / 4
    return word.left + start, word.bottom + inset, word.left + end, word.top - inset
