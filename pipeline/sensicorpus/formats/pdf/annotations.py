"""What was added to a page: marks for redaction, strikes, comments, stamps and the values of a form."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.pdf.words import Box

_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
_LINES = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE)
_NO_COMMENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_REDACT)
# Programs may copy the marked words into these, and the mark may be black.
_OVER_WORDS = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_STRIKEOUT)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# In points. A thicker line is a marker pen.
_THICKEST_LINE = 4


class Annotations:
    def __init__(self, page: pdfium.PdfPage) -> None:
        # Areas that other viewers paint over, or that are marked to be, and that PDFium does not draw.
        self.seals: list[Box] = []
        self.strikes: list[Box] = []
        self.comments: list[str] = []
        self.comments_on_words: list[str] = []
        self.hidden_characters = 0
        self.has_text = self.has_files = False
        self.count = raw.FPDFPage_GetAnnotCount(page)
        for index in range(self.count):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            self._add(annotation, raw.FPDFAnnot_GetSubtype(annotation))
            raw.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any, kind: int) -> None:
        if raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)  # The only one that flattening heeds.
            self.hidden_characters += sum(
                map(str.isalnum, _string(annotation, b"V") + _string(annotation, b"Contents"))
            )
            return
        is_drawn = raw.FPDFAnnot_HasKey(annotation, b"AP")
        if kind == raw.FPDF_ANNOT_REDACT or (not is_drawn and _is_solid(annotation, kind)):
            self.seals += _areas(annotation)
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            self.strikes += _areas(annotation)
        self.has_files |= kind == raw.FPDF_ANNOT_FILEATTACHMENT
        if kind in _WITH_TEXT and (is_drawn or kind == raw.FPDF_ANNOT_WIDGET):
            self.has_text = True
        elif kind not in _NO_COMMENT and (comment := _string(annotation, b"Contents").strip()):
            (self.comments_on_words if kind in _OVER_WORDS else self.comments).append(comment)


@contextmanager
def flattened(page: pdfium.PdfPage, index: int) -> Iterator[pdfium.PdfPage]:
    """A copy of the page whose only contents are its annotations, so that their text is read like any other."""
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(page.pdf, [index])
        first = copy[0]
        own = raw.FPDFPage_CountObjects(first)
        raw.FPDFPage_Flatten(first, raw.FLAT_NORMALDISPLAY)
        first.close()
        flat = copy[0]
        for number in reversed(range(min(own, raw.FPDFPage_CountObjects(flat)))):
            item = raw.FPDFPage_GetObject(flat, number)
            if raw.FPDFPage_RemoveObject(flat, item):
                raw.FPDFPageObj_Destroy(item)
        yield flat


def _is_solid(annotation: Any, kind: int) -> bool:
    if kind in _LINES:
        width = ctypes.c_float()
        raw.FPDFAnnot_GetBorder(annotation, ctypes.c_float(), ctypes.c_float(), width)
        # PDFium does not tell the width in a border's style, but a level line fills its box.
        left, bottom, right, top = _areas(annotation)[0]
        is_level = 2 * _THICKEST_LINE <= top - bottom < min(8 * _THICKEST_LINE, right - left)
        return width.value >= _THICKEST_LINE or (is_level and not raw.FPDFAnnot_HasKey(annotation, b"LE"))
    fill = {raw.FPDF_ANNOT_POLYGON: b"IC", raw.FPDF_ANNOT_FREETEXT: b"C"}.get(kind)
    return fill is not None and bool(raw.FPDFAnnot_HasKey(annotation, fill))


def _areas(annotation: Any) -> list[Box]:
    """One for each line of the words that it marks, or else its own box."""
    areas, corners, rect = [], raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        areas.append(
            ((corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4))
        )
    raw.FPDFAnnot_GetRect(annotation, rect)
    return [
        (min(xs), min(ys), max(xs), max(ys)) for xs, ys in areas or [((rect.left, rect.right), (rect.bottom, rect.top))]
    ]


def _string(annotation: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
