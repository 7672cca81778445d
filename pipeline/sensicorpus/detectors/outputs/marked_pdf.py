"""Add highlights and notes to a PDF, as annotations that leave its pages as they are."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from io import BytesIO
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.documents import ExtractOptions
from sensicorpus.formats.pdf.reader import open_pdf, read_page
from sensicorpus.formats.pdf.words import Box, Word
from sensicorpus.text.page_numbers import PageNumbers

YELLOW, BROWN = (255, 235, 60, 110), (170, 80, 0, 255)
NOTICE_SIZE, NOTE_SIZE = 8, 20  # points


class Mark(NamedTuple):
    start: int
    end: int
    note: str


def marked_pdf(data: bytes, text: str, marks: list[Mark], notice: str, options: ExtractOptions) -> bytes:
    """`marks` lie in `text`, which was read from this file. A scanned page is read again, for its words' places."""
    by_page: dict[int, list[tuple[str, str]]] = defaultdict(list, {0: []})
    pages = PageNumbers(text, "pdf")
    for start, end, note in marks:
        for index, part in enumerate(text[start:end].split("\f"), (pages.at(start) or 1) - 1):
            by_page[index].append((part, note))
    with open_pdf(data) as file:
        for index, parts in by_page.items():
            page = file[index]
            words = read_page(page, index, options).words if parts else []
            for part, note in parts:
                _highlight(page, _boxes(part, words), note, part)
            _stamp(file, page, notice)
            page.close()
        file.save(copy := BytesIO())
    return copy.getvalue()


def _boxes(sentence: str, words: list[Word]) -> list[Box]:
    """Of the words that spell the sentence. Columns may part them, and the mending of hyphens may have changed some."""
    wanted, found = (
        [re.sub(r"\W", "", word).lower() for word in own] for own in (sentence.split(), [w.text for w in words])
    )
    boxes: list[Box] = []
    waiting = [(0, len(wanted))]
    matcher = SequenceMatcher(None, wanted, found, autojunk=False)
    while waiting:
        low, high = waiting.pop()
        first, at, size = matcher.find_longest_match(low, high)
        if size >= min(2, len(wanted)) and size:
            boxes += [word.box for word in words[at : at + size]]
            waiting += [(low, first), (first + size, high)]
    return boxes


def _highlight(page: pdfium.PdfPage, boxes: list[Box], note: str, sentence: str) -> None:
    """A sentence whose words are not found gets a note in the corner, which quotes it."""
    if not boxes:
        left, _, _, top = page.get_bbox()
        with _annotation(
            page,
            raw.FPDF_ANNOT_TEXT,
            (left, top - 2 * NOTE_SIZE, left + NOTE_SIZE, top - NOTE_SIZE),
            f"{note}: {sentence}",
        ):
            return
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    with _annotation(page, raw.FPDF_ANNOT_HIGHLIGHT, (min(lefts), min(bottoms), max(rights), max(tops)), note) as added:
        raw.FPDFAnnot_SetColor(added, raw.FPDFANNOT_COLORTYPE_Color, *YELLOW)
        for left, bottom, right, top in boxes:
            raw.FPDFAnnot_AppendAttachmentPoints(
                added, raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
            )


def _stamp(file: pdfium.PdfDocument, page: pdfium.PdfPage, notice: str) -> None:
    left, _, right, top = page.get_bbox()
    with _annotation(page, raw.FPDF_ANNOT_STAMP, (left, top - 2.5 * NOTICE_SIZE, right, top), notice) as added:
        line = raw.FPDFPageObj_NewTextObj(file, b"Helvetica-Bold", NOTICE_SIZE)
        raw.FPDFText_SetText(line, _wide(notice))
        raw.FPDFPageObj_SetFillColor(line, *BROWN)
        raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, left + NOTE_SIZE, top - 1.8 * NOTICE_SIZE)
        raw.FPDFAnnot_AppendObject(added, line)


@contextmanager
def _annotation(page: pdfium.PdfPage, kind: int, box: Box, note: str) -> Iterator[Any]:
    left, bottom, right, top = box
    added = raw.FPDFPage_CreateAnnot(page, kind)
    try:
        raw.FPDFAnnot_SetRect(added, raw.FS_RECTF(left, top, right, bottom))
        raw.FPDFAnnot_SetFlags(added, raw.FPDF_ANNOT_FLAG_PRINT)
        raw.FPDFAnnot_SetStringValue(added, b"T", _wide("sensicorpus proposal"))
        raw.FPDFAnnot_SetStringValue(added, b"Contents", _wide(note))
        yield added
    finally:
        raw.FPDFPage_CloseAnnot(added)


def _wide(text: str) -> Any:
    return ctypes.cast(ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le", "replace")), raw.FPDF_WIDESTRING)
