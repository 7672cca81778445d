"""What is drawn on a page: texts, pictures and shapes."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.pdf.words import Box

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
# In points: the height of a bar that stands for a line's words, and the most of a line that strikes them out.
_BAR_HEIGHTS = (7, 30)
_THICKEST_RULE = 4
_DARK, _PALE = 60, 230
# A letter that is drawn as a shape has more segments than a box, and a line of them has this many.
_BOX_SEGMENTS = 5
_SEGMENTS_OF_A_LINE = 1000


class Drawn(NamedTuple):
    """One of PDFium's objects."""

    handle: Any
    box: Box
    # Its place in the order of painting.
    order: int


class Contents:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.texts: list[Drawn] = []
        self.pictures: list[Drawn] = []
        self.shapes: list[Drawn] = []
        # Black boxes of a line's height, and thin level lines.
        self.bars: list[Box] = []
        self.rules: list[Box] = []
        self._curves = 0
        objects = _objects(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None)
        for order, (item, kind, matrix) in enumerate(objects):
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(Drawn(item, _bounds(item, matrix), order))
            elif kind != raw.FPDF_PAGEOBJ_TEXT:
                self._add_shape(Drawn(item, _bounds(item, matrix), order))
            elif raw.FPDFTextObj_GetTextRenderMode(item) not in _UNPAINTED:
                self.texts.append(Drawn(item, _bounds(item, matrix), order))

    @property
    def has_drawn_letters(self) -> bool:
        return self._curves > _SEGMENTS_OF_A_LINE

    def _add_shape(self, shape: Drawn) -> None:
        self.shapes.append(shape)
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        if not raw.FPDFPath_GetDrawMode(shape.handle, fill, stroke):
            return
        left, bottom, right, top = shape.box
        if (segments := raw.FPDFPath_CountSegments(shape.handle)) > _BOX_SEGMENTS:
            self._curves += segments if fill.value else 0
        elif right - left > top - bottom:
            brightness, opacity = _paint(shape.handle, bool(fill.value))
            if top - bottom < _THICKEST_RULE and brightness < _PALE and opacity:
                self.rules.append(shape.box)
            elif (
                fill.value
                and brightness < _DARK
                and opacity == 255
                and _BAR_HEIGHTS[0] < top - bottom < _BAR_HEIGHTS[1]
            ):
                self.bars.append(shape.box)


@contextmanager
def left_out(objects: Iterable[Drawn]) -> Iterator[None]:
    """Within the block, the page is drawn without these."""
    handles = [each.handle for each in objects]
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)


def is_clear(text: Drawn) -> bool:
    """Some OCR programs make their text transparent, where most make it invisible."""
    return not _paint(text.handle, is_filled=True)[1]


def address(handle: Any) -> int:
    """What tells one of PDFium's objects from another."""
    return ctypes.addressof(handle.contents) if handle else 0


def _objects(parent: Any, count: Any, get: Any, matrix: pdfium.PdfMatrix | None) -> Iterator[tuple[Any, int, Any]]:
    """Objects in the order of painting, each with the matrix of the forms around it."""
    for index in range(count(parent)):
        item = get(parent, index)
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, own)
            inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix or pdfium.PdfMatrix())
            yield from _objects(item, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)
        else:
            yield item, kind, matrix


def _bounds(item: Any, matrix: pdfium.PdfMatrix | None) -> Box:
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    box = left.value, bottom.value, right.value, top.value
    return matrix.on_rect(*box) if matrix else box


def _paint(item: Any, is_filled: bool) -> tuple[float, int]:
    """The brightness and the opacity of a fill or a stroke, out of 255."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    (raw.FPDFPageObj_GetFillColor if is_filled else raw.FPDFPageObj_GetStrokeColor)(item, red, green, blue, alpha)
    return (red.value + green.value + blue.value) / 3, alpha.value
