"""Words from pdfminer.six. Its own layout analysis is off: it is slow on busy pages and differs between runs."""

import math
from collections.abc import Iterator
from io import BytesIO

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTItem
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from sensicorpus.formats.pdf.words import LOST, SLANTED, Word, joined, turn_of, upright

# As a share of the font's size.
_WORD_GAP = 0.12


class PdfminerEngine:
    def __init__(self, data: bytes) -> None:
        self.pages = list(PDFPage.get_pages(BytesIO(data)))
        resources = PDFResourceManager()
        self.device = PDFPageAggregator(resources, laparams=None)
        self.interpreter = PDFPageInterpreter(resources, self.device)

    def page_words(self, index: int) -> list[Word]:
        page = self.pages[index]
        # Boxes are wanted in the page's own space, neither turned nor moved.
        page.rotate = 0
        page.mediabox = (0, 0, *page.mediabox[2:])
        self.interpreter.process_page(page)
        words: list[list[Word]] = [[]]
        for glyph in _glyphs(self.device.get_result()):
            if glyph.text.isspace():
                words.append([])
            elif words[-1] and not _adjoin(words[-1][-1], glyph):
                words.append([glyph])
            else:
                words[-1].append(glyph)
        return [joined(letters) for letters in words if letters]


def _glyphs(item: LTItem) -> Iterator[Word]:
    if isinstance(item, LTChar):
        text = LOST if item.get_text().startswith("(cid:") else item.get_text()
        yield Word(text, *item.bbox, turn_of(math.atan2(item.matrix[1], item.matrix[0])))
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _glyphs(child)


def _adjoin(first: Word, second: Word) -> bool:
    if first.turn != second.turn or first.turn == SLANTED:
        return first.turn == second.turn
    first, second = upright(first), upright(second)
    size = max(first.top - first.bottom, second.top - second.bottom)
    return -size < second.left - first.right < _WORD_GAP * size and abs(second.bottom - first.bottom) < size / 2
