"""Take out words that lie under a redaction box, and mark the holes."""

from functools import cached_property

import pypdfium2 as pdfium

from sensicorpus.text.pdf.drawings import Box, Drawing
from sensicorpus.text.pdf.words import Word

HOLE = "█"

_PIXELS_PER_POINT = 1.5
# Less contrast than this, out of 255, and no letter shows.
_FLAT = 24


def without_hidden(page: pdfium.PdfPage, words: list[Word], drawings: list[Drawing]) -> list[Word]:
    """The words that a reader of the page can see, and a HOLE for each hidden word and each empty black bar."""
    picture = _Picture(page)
    hidden: set[int] = set()
    bars = []
    for drawing in drawings:
        if is_background(page, drawing):
            continue
        left, bottom, right, top = drawing.box
        near = [
            index
            for index, word in enumerate(words)
            if word[2] < top and word[4] > bottom and word[1] < right and word[3] > left
        ]
        covered = {index: part for index in near if (part := _covered_part(words[index], drawing.box))}
        for index, part in covered.items():
            if drawing.is_seal or (any(map(str.isalnum, words[index].text)) and picture.is_flat(part)):
                hidden.add(index)
        if drawing.is_dark and not covered and 7 < top - bottom < 30 and right - left > top - bottom:
            bars.append(Word(HOLE, *drawing.box))
    return [word._replace(text=HOLE) if index in hidden else word for index, word in enumerate(words)] + bars


def is_background(page: pdfium.PdfPage, drawing: Drawing) -> bool:
    """A scan or a backdrop, which fills most of the page."""
    left, bottom, right, top = drawing.box
    width, height = page.get_size()
    return not drawing.is_seal and (right - left) * (top - bottom) > width * height / 2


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


class _Picture:
    """The page as it looks, drawn only if a word's fate depends on it."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page

    @cached_property
    def bitmap(self) -> pdfium.PdfBitmap:
        rotation = -self.page.get_rotation() % 360
        return self.page.render(scale=_PIXELS_PER_POINT, rotation=rotation, grayscale=True)

    @cached_property
    def pixels(self) -> bytes:
        return bytes(self.bitmap.buffer)

    def is_flat(self, box: Box) -> bool:
        page_left, _, _, page_top = self.page.get_bbox()
        left, right = (int((x - page_left) * _PIXELS_PER_POINT) for x in (box[0], box[2]))
        top, bottom = (int((page_top - y) * _PIXELS_PER_POINT) for y in (box[3], box[1]))
        left, right = max(left, 0), min(right + 1, self.bitmap.width)
        rows = range(max(top, 0) * self.bitmap.stride, (bottom + 1) * self.bitmap.stride, self.bitmap.stride)
        shades = set(b"".join(self.pixels[row + left : row + right] for row in rows))
        return bool(shades) and max(shades) - min(shades) < _FLAT
