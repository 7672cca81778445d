"""What a page shows apart from its text: filled shapes, pictures and annotations."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Box = tuple[float, float, float, float]

_COVERING_ANNOTATIONS = {
    raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_FREETEXT,
}
# Anything thinner is a rule or an underline.
_THINNEST = 4
_DARK = 90


class Drawing(NamedTuple):
    box: Box
    is_picture: bool = False
    is_dark: bool = False
    # Whether it could hide text. Light shading under the text can't.
    may_hide: bool = True
    # Known to hide what is under it: an opaque rectangle painted over text, or a mark for redaction.
    is_seal: bool = False
    # Text under it was printed again on top of it.
    is_printed_over: bool = False


def find_drawings(page: pdfium.PdfPage) -> list[Drawing]:
    drawings = []
    # Text boxes are only looked up once a shape needs them, as most pages have none.
    unmeasured: list[tuple[Any, pdfium.PdfMatrix | None]] = []
    texts: list[Box] = []
    # Opaque rectangles over text: the place among the drawings, how many texts came before, and those under it.
    lids: list[tuple[int, int, list[Box]]] = []
    for item, kind, matrix in _objects(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            unmeasured.append((item, matrix))
            continue
        box = _bounds(item, matrix)
        if min(box[2] - box[0], box[3] - box[1]) < _THINNEST:
            continue
        if kind != raw.FPDF_PAGEOBJ_PATH:
            drawings.append(Drawing(box, is_picture=True))
        elif (brightness := _paint(item)) is not None:
            texts += [_bounds(*text) for text in unmeasured]
            unmeasured.clear()
            covered = _under(box, texts)
            is_opaque = raw.FPDFPath_CountSegments(item) in (4, 5) and not raw.FPDFPageObj_HasTransparency(item)
            is_dark = brightness < _DARK
            if covered and is_opaque and not _is_clipped(item):
                lids.append((len(drawings), len(texts), covered))
            drawings.append(Drawing(box, False, is_dark and is_opaque, is_dark or bool(covered)))
    if lids:
        _seal(drawings, lids, texts + [_bounds(*text) for text in unmeasured])
    return drawings + list(_annotations(page))


def _seal(drawings: list[Drawing], lids: list[tuple[int, int, list[Box]]], texts: list[Box]) -> None:
    """A page printed in bands paints each band's ground over the last one's text, and then that text again."""
    last_printed = {_place(text): index for index, text in enumerate(texts)}
    for index, printed_before, covered in lids:
        gone = [text for text in covered if last_printed[_place(text)] < printed_before]
        lid = drawings[index]
        if len(gone) == len(covered):
            drawings[index] = lid._replace(is_seal=True)
        else:
            drawings[index] = lid._replace(is_printed_over=True)
            drawings += [lid._replace(box=_across(lid.box, text), is_seal=True) for text in gone]


def _place(text: Box) -> tuple[int, ...]:
    """The same for texts within a tenth of a point of each other, or so."""
    return tuple(round(edge * 8) for edge in text)


def _across(box: Box, text: Box) -> Box:
    """The part of the box that is as wide as the text."""
    return max(box[0], text[0]), box[1], min(box[2], text[2]), box[3]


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
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    box = left.value, bottom.value, right.value, top.value
    return matrix.on_rect(*box) if matrix else box


def _paint(path: Any) -> int | None:
    """The brightness of a path's fill, white for a stroke as thick as a marker pen, and None for an outline."""
    fill, stroke, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if fill.value:
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
        return max(red.value, green.value, blue.value)
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    return 255 if width.value >= _THINNEST else None


def _is_clipped(item: Any) -> bool:
    return raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(item)) > 0


def _under(box: Box, texts: list[Box]) -> list[Box]:
    left, bottom, right, top = box
    level = [text for text in texts if 2 * bottom < text[1] + text[3] < 2 * top]
    return [text for text in level if min(right, text[2]) - max(left, text[0]) > 2]


def _annotations(page: pdfium.PdfPage) -> Iterator[Drawing]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, rect)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in _COVERING_ANNOTATIONS:
            (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            yield Drawing((left, bottom, right, top), is_seal=kind == raw.FPDF_ANNOT_REDACT)
