"""Which words a page shows.

A word shows if drawing the page without its text changes the pixels where it stands. That holds whatever hides it:
a box, a line, a picture, an annotation, its own colour, a clip or the page's edge.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from sensicorpus.formats.pdf.contents import Contents, Drawn, address, is_clear, left_out
from sensicorpus.formats.pdf.pdfium_engine import Glyph, PageText
from sensicorpus.formats.pdf.picture import WHITE, Picture, scale_for
from sensicorpus.formats.pdf.words import SLANTED, Box, Word, band, holds, joined, middle_of
from sensicorpus.formats.shared.sight import NEAR_BLACK, SMALLEST_PRINT

_PIXELS_PER_POINT = 1.5
_LONGEST_SIDE = 3000
# Out of 255. A smaller change is not seen.
_LEAST_CHANGE = 14
# The share of their pixels in which two printings of a letter may differ.
_MOST_MISMATCH = 0.2
# Each costs a drawing of the page. Texts that pile up higher share the last one.
_MOST_LAYERS = 12
# In heights of the text: a stretch of a word with no ink in it that is longer than any gap between letters.
_LONGEST_GAP = 0.35


class Piece(NamedTuple):
    """A word, or the part of one that is drawn by one layer of texts."""

    word: Word
    # Among the page's words.
    number: int
    shows: bool
    # Never meant to show, since it is what OCR made of a picture.
    may_be_ocr: bool = False


def judge(page: pdfium.PdfPage, text: PageText, contents: Contents, seals: list[Box]) -> Iterator[Piece]:
    owners = [text.owner(start) for start, _ in text.spans]
    drawn = {address(each.handle): each for each in contents.texts}
    changes = _Changes(page, contents, seals, set(owners)) if drawn else None
    scans = [each for each in contents.pictures if each.box[3] - each.box[1] > page.get_height() / 2]
    for number, (word, owner) in enumerate(zip(text.words, owners, strict=True)):
        if not changes or owner not in drawn:
            yield Piece(word, number, shows=False, may_be_ocr=True)
            continue
        layer = changes.layers[owner]
        is_whole = changes.count == 1 or changes.layers.get(text.owner(text.spans[number][1] - 1)) == layer
        if is_whole and changes.clearly_shows(word, layer):
            yield Piece(word, number, shows=True)
            continue
        for part, shows in _by_glyph(text.glyphs(number), changes):
            is_under_scan = any(scan.order > drawn[owner].order and holds(scan.box, part) for scan in scans)
            yield Piece(part, number, shows, not shows and (is_under_scan or is_clear(drawn[owner])))


def _by_glyph(glyphs: list[Glyph], changes: "_Changes") -> Iterator[tuple[Word, bool]]:
    """A word is hidden as a whole, since half of one tells too much. A box may nick its neighbour's last letter."""
    seen = [(glyph, changes.shows(glyph)) for glyph in glyphs]
    # A label that stands on a hidden word may come as part of it.
    runs = [list(run) for _, run in groupby(seen, lambda each: changes.layers.get(each[0].owner))]
    for run in runs if not all(shows for _, shows in seen) else [seen]:
        letters = [(glyph.word.text, shows) for glyph, shows in run if glyph.word.text.isalnum()]
        gone = [letter for letter, shows in letters if not shows]
        is_nicked = len(gone) == 1 and len(letters) > 2 and not (letters[0][1] and letters[-1][1])
        is_nicked &= all(letter.isalpha() for letter, _ in letters)
        if any(shows for _, shows in run) and (not gone or is_nicked):
            yield joined([glyph.word for glyph, _ in run]), True
            continue
        # A stop that shows after a hidden word still ends the sentence.
        has_stop = run[-1][1] and run[-1][0].word.text in ".?!"
        yield joined([glyph.word for glyph, _ in run[: len(run) - has_stop]]), False
        if has_stop:
            yield run[-1][0].word, True


class _Changes:
    """Where the texts change the page. Those that overlap, as a label and the name below it do, are drawn apart."""

    def __init__(self, page: pdfium.PdfPage, contents: Contents, seals: list[Box], with_words: set[int]) -> None:
        self._page, self._contents, self._seals = page, contents, seals
        self._scale = scale_for(page, _PIXELS_PER_POINT, _LONGEST_SIDE)
        with left_out(contents.texts):
            self._bare = Picture(page, self._scale, seals, is_rough=True)
        self.layers = _layers(contents.texts, self._bare, with_words)
        self.count = max(self.layers.values()) + 1
        self._masks = [_differs(self._draw(layer), self._bare.pixels) for layer in range(self.count)]
        self._uncovered: dict[int, np.ndarray] = {}

    def _draw(self, layer: int, without: Iterable[Drawn] = ()) -> np.ndarray:
        others = [each for each in self._contents.texts if self.layers[address(each.handle)] != layer]
        with left_out([*others, *without]):
            return Picture(self._page, self._scale, self._seals, is_rough=True).pixels

    def clearly_shows(self, word: Word, layer: int) -> bool:
        """Whether there is ink all along the middle of its small letters."""
        box, size = band(word, 0.35, 0.5)
        rows, columns = self._bare.place(box)
        is_on_page = (
            rows.start > 0 and rows.stop <= self._bare.height and columns.start > 0 and columns.stop <= self._bare.width
        )
        if word.turn == SLANTED or size < SMALLEST_PRINT or not is_on_page:
            return False
        inked = self._masks[layer][rows, columns].any((word.turn + self._bare.turn) % 2).tobytes()
        return b"\1" in inked and bytes(int(_LONGEST_GAP * size * self._scale) + 1) not in inked

    def shows(self, glyph: Glyph) -> bool:
        """By its middle, since the tips of tall letters often stick out from under a box."""
        left, bottom, right, top = glyph.ink
        if (
            glyph.owner not in self.layers
            or max(glyph.word.right - glyph.word.left, glyph.word.top - glyph.word.bottom, right - left, top - bottom)
            < SMALLEST_PRINT
        ):
            return False
        box = glyph.ink if right > left and top > bottom else glyph.word.box
        shares = (0.3, 0.1) if glyph.word.turn % 2 else (0.1, 0.3)
        inner = middle_of(box, *shares) if glyph.word.text.isalnum() else box
        layer = self.layers[glyph.owner]
        return bool(self._masks[layer][self._bare.place(inner)].any()) or self._is_printed_again(box, layer)

    def _is_printed_again(self, box: Box, layer: int) -> bool:
        """A page that is printed in bands covers letters and draws them again. PDFium lists either printing."""
        place = self._bare.place(box)
        if not (shown := np.any([mask[place] for mask in self._masks], 0)).any():
            return False
        if layer not in self._uncovered:
            self._uncovered[layer] = _differs(
                self._draw(layer, self._contents.shapes + self._contents.pictures), np.array(WHITE, np.uint8)
            )
        # A band may have cut the letter, so only the rows that it has are compared.
        own = self._uncovered[layer][place]
        rows = own.any(1)
        return bool(rows.any() and (own[rows] != shown[rows]).sum() <= _MOST_MISMATCH * own.sum())


def _differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    lighter = np.maximum(one, other)
    return (lighter - np.minimum(one, other) >= _LEAST_CHANGE) & (lighter > NEAR_BLACK)


def _layers(texts: list[Drawn], picture: Picture, with_words: set[int]) -> dict[int, int]:
    """The first layer in which each text has its place to itself."""
    layers: dict[int, int] = {}
    # For each layer, the text that stands on each pixel, counted from 1.
    grids: list[np.ndarray] = []
    for number, text in enumerate(texts, 1):
        key, place = address(text.handle), picture.place(middle_of(text.box, 0.2, 0.25, most=2))
        below = [int(grid[place].max(initial=0)) for grid in grids]
        # PDFium lists a text once if it is printed twice, so the second printing counts for the first.
        twins = [at for at, other in enumerate(below) if other and _is_twin(text, texts[other - 1])]
        if twins and key not in with_words:
            layers[key] = twins[-1]
            continue
        layers[key] = layer = min([*below, 0].index(0), _MOST_LAYERS - 1)
        if layer == len(grids):
            grids.append(np.zeros(picture.pixels.shape, np.int32))
        grids[layer][place] = number
    return layers


def _is_twin(one: Drawn, other: Drawn) -> bool:
    """Of one size, and no further apart than a shadow is."""
    moves = [own - others for own, others in zip(one.box, other.box, strict=True)]
    return abs(moves[0] - moves[2]) + abs(moves[1] - moves[3]) < 0.1 and max(map(abs, moves)) < 3
