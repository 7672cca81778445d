"""Read a PDF page by page, with OCR for the pages that have no usable text."""

import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.characters import tidy
from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Reading, Unreadable
from sensicorpus.formats.pdf import pdfium_engine
from sensicorpus.formats.pdf.drawings import Drawing, find_drawings
from sensicorpus.formats.pdf.hyphens import mend_hyphens
from sensicorpus.formats.pdf.layout import page_text
from sensicorpus.formats.pdf.ocr import recognise
from sensicorpus.formats.pdf.pdfminer_engine import PdfminerEngine
from sensicorpus.formats.pdf.picture import WHITE, Picture
from sensicorpus.formats.pdf.redactions import without_hidden
from sensicorpus.formats.pdf.words import HOLE, Word

_UNMAPPED = re.compile("[\0-\x08\x0b\x0e-\x1f\ue000-\uefff\ufffd\uffff]")
_LOST_LIGATURE = re.compile("[a-z][\0\ufffd][a-z]")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{3}")
# No stamp has more words than the first. A scan whose text has fewer than the second, stamps apart, was never read.
_MOST_STAMP_WORDS = 100
_FEWEST_BODY_WORDS = 12
_FAINTEST_INK = 200


def read_pdf(data: bytes, options: ExtractOptions) -> Reading:
    try:
        file = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise Unreadable("password" if error.err_code == raw.FPDF_ERR_PASSWORD else "unreadable") from error
    with file:
        if len(file) > options.max_pages:
            raise Unreadable("too_many_pages")
        miner = PdfminerEngine(data) if options.pdf_engine == "pdfminer" else None
        document = Document(title=file.get_metadata_value("Title"))
        pages = []
        for index in range(len(file)):
            try:
                page = file[index]
            except pdfium.PdfiumError:
                document.drops.append(Drop(index + 1, "unreadable"))
                pages.append("")
                continue
            words = miner.page_words(index) if miner else pdfium_engine.page_words(page)
            pages.append(tidy(_read_page(page, words, index + 1, document, options)))
            page.close()
    document.text = mend_hyphens("\f".join(pages))
    return Reading(document)


def _read_page(
    page: pdfium.PdfPage, words: list[Word], number: int, document: Document, options: ExtractOptions
) -> str:
    """The page's text. Notes in `document` whether it came from OCR, or why there is none."""
    drawings = find_drawings(page)
    visible = without_hidden(page, words, drawings) if words else []
    text = page_text(visible)
    is_garbled = _is_garbled(text)
    if not (is_garbled or _is_off_its_scan(page, visible) or _is_unread_picture(page, visible, text, drawings)):
        if not text:
            document.drops.append(Drop(number, "no_text"))
        return text
    text = "" if is_garbled else text
    if not options.ocr:
        document.drops.append(Drop(number, "needs_ocr"))
        return text
    seals = [drawing.box for drawing in drawings if drawing.is_seal]
    try:
        recognised = page_text(recognise(page, seals, options.keep_ocr))
    except Unreadable as problem:
        document.drops.append(Drop(number, problem.reason))
        return text
    if sum(map(str.isalnum, recognised)) > sum(map(str.isalnum, text)):
        document.ocr_pages.append(number)
        return recognised
    if not _body_words(text) and _has_other_ink(page, [] if is_garbled else visible):
        document.drops.append(Drop(number, "illegible"))
    elif not text:
        document.drops.append(Drop(number, "no_text"))
    return text


def _has_other_ink(page: pdfium.PdfPage, words: list[Word]) -> bool:
    """Whether the page shows more than these words, such as handwriting. At this size a scan's specks fade."""
    picture = Picture(page, 0.5)
    for word in words:
        picture.paint((word.left - 4, word.bottom - 4, word.right + 4, word.top + 4), WHITE)
    return min(picture.shades(0, 0, picture.width, picture.height), default=WHITE) < _FAINTEST_INK


def _is_garbled(text: str) -> bool:
    """A font with no map to Unicode gives codes for all its letters, or for its ligatures."""
    if len(_UNMAPPED.findall(text)) > 0.1 * len(text) or len(_LOST_LIGATURE.findall(text)) > 2:
        return True
    # PDFium passes such codes on as they are, which makes a soup of signs.
    sample = "".join(text[:2000].split())
    signs = len(re.findall(r"[!\"#&'*+;<>?@\[\\\]^`{}~]", sample))
    return len(sample) > 40 and signs > 0.15 * len(sample) and not re.search(r" [a-z]{3,9} [a-z]{2,9} ", text)


def _is_off_its_scan(page: pdfium.PdfPage, words: list[Word]) -> bool:
    """If most of an OCR layer lies over no ink, it may just be misplaced. Reading the scan again tells."""
    return sum(word.text == HOLE for word in words) > len(words) / 2 and _was_read(page)


def _is_unread_picture(page: pdfium.PdfPage, words: list[Word], text: str, drawings: list[Drawing]) -> bool:
    """Whether the page shows something, while its text is nothing or only a stamp."""
    if len(words) > _MOST_STAMP_WORDS or (words and _was_read(page)):
        return False
    left, bottom, right, top = page.get_bbox()
    pictured = sum((box[2] - box[0]) * (box[3] - box[1]) for box, is_picture, *_ in drawings if is_picture)
    # Letters may also be drawn as outlines.
    is_scan = pictured > 0.15 * (right - left) * (top - bottom) or len(drawings) > 100
    if not is_scan and not pictured:
        return not words and bool(drawings)
    margin = 0.08 * (top - bottom)
    within = sum(bottom + margin < word.bottom < top - margin for word in words)
    return min(within, _body_words(text)) < _FEWEST_BODY_WORDS if is_scan else not within


def _was_read(page: pdfium.PdfPage) -> bool:
    """OCR leaves its text invisible. If that is only a stamp, so is the scan: the rest was withheld."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _body_words(text: str) -> int:
    """The words of the lines that are no stamps. A stamp has no word in lower case but "of", "to" or "by"."""
    return sum(len(_LETTERS.findall(line)) for line in text.splitlines() if _LOWER_CASE_WORD.search(line))
