"""Words from PDFium."""

import ctypes
import math
import re
import struct
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.pdf.contents import address
from sensicorpus.formats.pdf.words import LOST, Box, Word, joined, turn_of

# PDFium puts one of these in place of a hyphen that ends a line, and leaves out the line break.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(f"[^\\s{_HYPHENS}]+[{_HYPHENS}]?")
# For a glyph that its font does not name, PDFium passes on the code, which may be any sign.
_MAY_BE_UNNAMED = re.compile(r"[^A-Za-z \r\n](?:(?=[a-z])|(?<=[a-z][^ -~]))")
# A word that may hold a footnote's mark, or letters that are printed twice.
_MAY_BE_UNEVEN = re.compile(r".\d|\d\D|(.)\1(?:(.)\2|$(?<=^..))")
_TWO_BOXES = struct.Struct("8f")


class Glyph(NamedTuple):
    word: Word
    # The box of its ink, and the address of the text that it is part of.
    ink: Box
    owner: int


class PageText:
    """Most words are known by their first and last glyphs. The rest are looked up when asked for."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._text = _MAY_BE_UNNAMED.sub(self._named, _characters(self._page))
        self.spans = [match.span() for match in _WORD.finditer(self._text)]
        self._text = re.sub(f"[{_HYPHENS}]", "-", self._text)
        self.words = self._words()

    def owner(self, character: int) -> int:
        return address(raw.FPDFText_GetTextObject(self._handle, character))

    def glyphs(self, index: int) -> list[Glyph]:
        glyphs, edges = [], [ctypes.c_double() for _ in range(4)]
        for at, word in enumerate(self._letters(*self.spans[index], self.words[index].turn), self.spans[index][0]):
            raw.FPDFText_GetCharBox(self._handle, at, *edges)
            left, right, bottom, top = (edge.value for edge in edges)
            glyphs.append(Glyph(word, (left, bottom, right, top), self.owner(at)))
        return glyphs

    def _named(self, match: re.Match[str]) -> str:
        if match[0] in _HYPHENS + "\0":  # It also puts these for a glyph that is named as nothing.
            return match[0] if raw.FPDFText_IsHyphen(self._handle, match.start()) == 1 else LOST
        return LOST if raw.FPDFText_HasUnicodeMapError(self._handle, match.start()) == 1 else match[0]

    def _words(self) -> list[Word]:
        # Two calls for each word are most of the work here, so both boxes share a buffer that is read at once.
        boxes, matrix = (raw.FS_RECTF * 2)(), raw.FS_MATRIX()
        first, last = ctypes.byref(boxes[0]), ctypes.byref(boxes[1])
        handle, box_of = self._handle, raw.FPDFText_GetLooseCharBox
        words = []
        turn, baseline = 0, math.inf
        for start, end in self.spans:
            box_of(handle, start, first)
            box_of(handle, end - 1, last)
            left, top, first_right, bottom, last_left, last_top, right, last_bottom = _TWO_BOXES.unpack(boxes)
            if turn or bottom != baseline:
                raw.FPDFText_GetMatrix(handle, start, matrix)
                turn, baseline = turn_of(math.atan2(matrix.b, matrix.a)), bottom
            text = self._text[start:end]
            if abs(last_bottom - bottom) > 1 and not turn or _MAY_BE_UNEVEN.search(text):
                words.append(joined(self._letters(start, end, turn)))
                continue
            if turn or right < left:
                left, right = min(left, last_left), max(first_right, right)
                bottom, top = min(bottom, last_bottom), max(top, last_top)
            words.append(Word(text, left, bottom, right, top, turn))
        return words

    def _letters(self, start: int, end: int, turn: int) -> list[Word]:
        letters, box = [], raw.FS_RECTF()
        for at in range(start, end):
            raw.FPDFText_GetLooseCharBox(self._handle, at, box)
            letters.append(Word(self._text[at], box.left, box.bottom, box.right, box.top, turn))
        return letters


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
