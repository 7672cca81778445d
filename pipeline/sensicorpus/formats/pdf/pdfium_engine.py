"""Words from PDFium."""

import ctypes
import math
import re
import struct

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.pdf.words import Word, turn_of

# PDFium puts one of these in place of a hyphen that ends a line, and leaves out the line break.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(f"[^\\s{_HYPHENS}]+[{_HYPHENS}]?")
_TWO_BOXES = struct.Struct("8f")


def page_words(page: pdfium.PdfPage) -> list[Word]:
    text_page = page.get_textpage()
    handle = text_page.raw
    text = _characters(text_page)
    # Two calls for each word are most of the work here, so both boxes share a buffer that is read at once.
    boxes, matrix = (raw.FS_RECTF * 2)(), raw.FS_MATRIX()
    first, last = ctypes.byref(boxes[0]), ctypes.byref(boxes[1])
    box_of = raw.FPDFText_GetLooseCharBox
    words = []
    turn, baseline = 0, math.inf
    for match in _WORD.finditer(text):
        start, end = match.span()
        box_of(handle, start, first)
        box_of(handle, end - 1, last)
        left, top, first_right, bottom, last_left, last_top, right, last_bottom = _TWO_BOXES.unpack(boxes)
        if turn or bottom != baseline:
            raw.FPDFText_GetMatrix(handle, start, matrix)
            turn, baseline = turn_of(math.atan2(matrix.b, matrix.a)), bottom
        word = match[0] if match[0][-1] not in _HYPHENS else match[0][:-1] + "-"
        if turn or right < left:
            left, right = min(left, last_left), max(first_right, right)
            bottom, top = min(bottom, last_bottom), max(top, last_top)
        words.append(Word(word, left, bottom, right, top, turn))
    text_page.close()
    return words


def _characters(text_page: pdfium.PdfTextPage) -> str:
    """The page's text, with each character at the index that PDFium knows it by."""
    count = text_page.count_chars()
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    length = raw.FPDFText_GetText(text_page, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * length].decode("utf-16-le", "replace")
    if len(text) == count:
        return text
    # The bulk call skips glyphs that have no character.
    return "".join(chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF)) for index in range(count))
