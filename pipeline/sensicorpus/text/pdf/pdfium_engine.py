"""Words from PDFium."""

import ctypes
import math
import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.text.pdf.words import Word, turn_of

# PDFium puts one of these in place of a hyphen that ends a line, and leaves out the line break.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(f"[^\\s{_HYPHENS}]+[{_HYPHENS}]?")


def page_words(page: pdfium.PdfPage) -> list[Word]:
    text_page = page.get_textpage()
    handle = text_page.raw
    text = _characters(text_page)
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    box_of = raw.FPDFText_GetLooseCharBox
    words = []
    turn, baseline = 0, math.inf
    for match in _WORD.finditer(text):
        start, end = match.span()
        box_of(handle, start, first)
        box_of(handle, end - 1, last)
        if turn or first.bottom != baseline:
            raw.FPDFText_GetMatrix(handle, start, matrix)
            turn, baseline = turn_of(math.atan2(matrix.b, matrix.a)), first.bottom
        word = match[0] if match[0][-1] not in _HYPHENS else match[0][:-1] + "-"
        if turn or last.right < first.left:
            left, right = min(first.left, last.left), max(first.right, last.right)
            words.append(Word(word, left, min(first.bottom, last.bottom), right, max(first.top, last.top), turn))
        else:
            words.append(Word(word, first.left, baseline, last.right, first.top))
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
