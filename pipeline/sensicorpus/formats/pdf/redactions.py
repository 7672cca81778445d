"""Take out words that lie under a redaction box, and mark the holes."""

from collections.abc import Collection
from functools import cache
from itertools import permutations

import pypdfium2 as pdfium

from sensicorpus.formats.pdf.drawings import Box, Drawing
from sensicorpus.formats.pdf.painted import painted_over
from sensicorpus.formats.pdf.picture import Picture
from sensicorpus.formats.pdf.words import HOLE, Word

_PIXELS_PER_POINT = 1.5
# In points: how far neighbours may reach into each other.
_KERNING = 2


def without_hidden(page: pdfium.PdfPage, words: list[Word], drawings: list[Drawing]) -> list[Word]:
    """The words that a reader of the page can see, and a HOLE for each hidden word and each empty black bar."""
    # Drawn only if a word's fate depends on it.
    picture = cache(lambda: Picture(page, _PIXELS_PER_POINT))
    scans = [each for each in drawings if each.is_picture and each.box[3] - each.box[1] > page.get_height() / 2]
    hidden = painted_over(page, words, [scan.box for scan in scans], picture) if scans else set()
    bars = []
    for drawing in dict.fromkeys(drawing for drawing in drawings if drawing.may_hide and drawing not in scans):
        left, bottom, right, top = drawing.box
        near = _words_touching(words, drawing.box)
        covered = {index: part for index in near if (part := _covered_part(words[index], drawing.box))}
        for index, part in covered.items():
            if drawing.is_seal or (any(map(str.isalnum, words[index].text)) and picture().is_flat(part)):
                hidden.add(index)
        if drawing.is_printed_over:
            hidden |= _overlapping(words, covered)
        if drawing.is_dark and not covered and 7 < top - bottom < 30 and right - left > top - bottom:
            bars.append(Word(HOLE, *drawing.box))
    return [word._replace(text=HOLE) if index in hidden else word for index, word in enumerate(words)] + bars


def _overlapping(words: list[Word], indices: Collection[int]) -> set[int]:
    """Those that share their place with another word. One is under the box and one on it, and nothing tells which."""
    return {
        index
        for index, other in permutations(indices, 2)
        if words[index].text != words[other].text
        and min(words[index].right, words[other].right) - max(words[index].left, words[other].left) > _KERNING
        and abs(words[index].bottom - words[other].bottom) < _KERNING
    }


def _words_touching(words: list[Word], box: Box) -> set[int]:
    left, bottom, right, top = box
    return {
        index
        for index, word in enumerate(words)
        if word.bottom < top and word.top > bottom and word.left < right and word.right > left
    }


def _covered_part(word: Word, box: Box) -> Box | None:
    """The middle band of the word where it lies in the box, if that is at least most of a letter."""
    left, bottom = max(word.left, box[0]), max(word.bottom, box[1])
    right, top = min(word.right, box[2]), min(word.top, box[3])
    along, across, length, size = right - left, top - bottom, word.right - word.left, word.top - word.bottom
    if word.turn % 2:
        along, across, length, size = across, along, size, length
    if across < 0.45 * size or along < min(0.8 * length, max(1.5 * length / len(word.text), 0.6 * size)):
        return None
    inset_x, inset_y = min(1.5, (right - left) / 5), (top - bottom) / 4
    return left + inset_x, bottom + inset_y, right - inset_x, top - inset_y
