"""Read a PDF page by page, with OCR for what a page shows and does not carry as text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Member, Reading, Unreadable
from sensicorpus.formats.pdf.annotations import Annotations, flattened
from sensicorpus.formats.pdf.contents import Contents, left_out
from sensicorpus.formats.pdf.hyphens import mend_hyphens
from sensicorpus.formats.pdf.layout import page_text
from sensicorpus.formats.pdf.ocr import recognise
from sensicorpus.formats.pdf.pdfminer_engine import PdfminerEngine
from sensicorpus.formats.pdf.picture import WHITE, Picture, scale_for
from sensicorpus.formats.pdf.typed import Typed, typed_words
from sensicorpus.formats.pdf.words import LOST, Box, Places, Word, holds, merged
from sensicorpus.formats.shared.characters import HOLE, tidy
from sensicorpus.support.isolation import describe

_UNMAPPED = re.compile(f"[\0-\x08\x0b\x0e-\x1f\ue000-\uefff{LOST}\uffff]")
_LOST_LETTERS = re.compile(f"[\0{LOST}][a-z]|[a-z][\0{LOST}]")
# As shares of the page: pictures that are more than a logo, and so much that finding no words in them is worth telling.
_SOME_PICTURE, _LARGE_PICTURE = 0.03, 0.15
# A page with so few words may be all in its pictures, however small. No stamp has more words than the second.
_FEW_WORDS, _MOST_STAMP_WORDS = 20, 100
_FAINTEST_INK = 200


@dataclass
class Page:
    """What a page shows. The words' boxes are in the page's own space, also those that OCR read."""

    words: list[Word] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    used_ocr: bool = False
    # Each a reason and a detail.
    drops: list[tuple[str, str]] = field(default_factory=list)


def open_pdf(data: bytes) -> pdfium.PdfDocument:
    try:
        file = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise (Unreadable("password") if error.err_code == raw.FPDF_ERR_PASSWORD else error) from None
    file.init_forms()  # Which draws the fields that carry only a value.
    return file


def read_pdf(data: bytes, options: ExtractOptions) -> Reading:
    with open_pdf(data) as file:
        if len(file) > options.max_pages:
            raise Unreadable("too_many_pages")
        miner = PdfminerEngine(data) if options.pdf_engine == "pdfminer" else None
        document = as_document(_pages(file, options, miner))
        document.title = file.get_metadata_value("Title")
        if file.get_formtype() == raw.FORMTYPE_XFA_FULL:
            document.drops.append(Drop(None, "embedded_part", "an XFA form"))
        return Reading(document, list(_attachments(file)))


def as_document(pages: Iterable[Page]) -> Document:
    document, texts = Document(), []
    for number, page in enumerate(pages, 1):
        texts.append(tidy("\n\n".join(filter(None, [page_text(page.words), *page.comments]))))
        document.drops += [Drop(number, *drop) for drop in page.drops or ([] if texts[-1] else [("no_text", "")])]
        document.ocr_pages += [number] * page.used_ocr
    document.text = mend_hyphens("\f".join(texts))
    return document


def _pages(file: pdfium.PdfDocument, options: ExtractOptions, miner: PdfminerEngine | None) -> Iterator[Page]:
    for index in range(len(file)):
        try:
            page = file[index]
            yield read_page(page, index, options, miner)
            page.close()
        except pdfium.PdfiumError as error:
            yield Page(drops=[("unreadable", describe(error))])


def _attachments(file: pdfium.PdfDocument) -> Iterator[Member]:
    for attachment in map(file.get_attachment, range(file.count_attachments())):
        try:
            yield Member(attachment.get_name(), bytes(attachment.get_data()))
        except pdfium.PdfiumError as error:
            yield Member(attachment.get_name(), b"", drops=(Drop(None, "unreadable", describe(error)),))


def read_page(page: pdfium.PdfPage, index: int, options: ExtractOptions, miner: PdfminerEngine | None = None) -> Page:
    contents, annotations = Contents(page), Annotations(page)
    typed = typed_words(page, contents, annotations)
    # Only PDFium tells which of two words in one place shows, so it gives the words of a page that hides any.
    if miner and not (typed.has_unseen or typed.struck_characters or any(LOST in word.text for word in typed.words)):
        typed.words = miner.page_words(index) + [word for word in typed.words if word.text == HOLE]
    if annotations.has_text:
        with flattened(page, index) as flat:
            added = typed_words(flat, Contents(flat), annotations)
        typed.words = merged(typed.words, added.words)
        typed.hidden += added.hidden
    result = _with_ocr(page, typed, contents, annotations.seals, options)
    hidden = annotations.hidden_characters + sum(
        character.isalnum() for word in typed.hidden for character in word.text
    )
    unseen = {"hidden_text": hidden, "struck_text": typed.struck_characters}
    result.drops += [(reason, f"{count:,} characters") for reason, count in unseen.items() if count]
    result.comments = annotations.comments + ([] if any(unseen.values()) else annotations.comments_on_words)
    if annotations.has_files:
        result.drops.append(("embedded_part", "a file that is pinned to the page"))
    return result


def _with_ocr(
    page: pdfium.PdfPage, typed: Typed, contents: Contents, seals: list[Box], options: ExtractOptions
) -> Page:
    """OCR reads the parts of the page that have no sound text, and its words go in among the typed ones."""
    whole = page.get_bbox()
    is_garbled = _is_garbled(" ".join(word.text for word in typed.words))
    # If most of an OCR layer lies over no ink, it may just be misplaced. Reading the scan again tells.
    is_misplaced = len(typed.uninked) > len(typed.layer) and _is_large([each.box for each in contents.pictures], whole)
    broken = [word for word in typed.words if _LOST_LETTERS.search(word.text)]
    if is_garbled or is_misplaced:
        unsound = {word[1:] for word in typed.layer + typed.uninked}
        sound, areas = [] if is_garbled else [word for word in typed.words if word[1:] not in unsound], [whole]
    else:
        sound = [word for word in typed.words if not _LOST_LETTERS.search(word.text)] if broken else typed.words
        areas = [whole] if broken else _unread_areas(page, typed, contents)
    result = Page([] if is_garbled else typed.words)
    if not areas:
        return result
    if not options.ocr:
        result.drops.append(("needs_ocr", ""))
        return result
    try:
        found = recognise(page, areas, seals, options.keep_ocr, may_be_turned=len(sound) <= _MOST_STAMP_WORDS)
    except Unreadable as problem:
        result.drops.append((problem.reason, problem.detail))
        return result
    places = Places([word for word in sound if word.text != HOLE])
    found = [word for word in found if not places.overlapping(word)]
    if any(character.isalnum() for word in found for character in word.text):
        # A broken word that OCR did not find stays as it is.
        read = Places(found)
        found += [word for word in broken if not (is_garbled or read.overlapping(word))]
        result.words, result.used_ocr = merged(sound, found), True
        read_again = {word.text for word in found} if is_misplaced else set()
        typed.hidden = [word for word in typed.hidden if word.text not in read_again]
    elif broken or is_garbled or (_is_large(areas, whole) or not sound) and _has_ink(page, contents, areas, sound):
        result.drops.append(("illegible", ""))
    return result


def _unread_areas(page: pdfium.PdfPage, typed: Typed, contents: Contents) -> list[Box]:
    """The pictures that carry no text of their own, or the whole page if its letters may be drawn as shapes."""
    whole = page.get_bbox()
    if (
        not typed.layer
        and len(typed.words) <= _MOST_STAMP_WORDS
        and (contents.has_drawn_letters or (contents.shapes and not typed.words))
    ):
        return [whole]
    boxes = [each.box for each in contents.pictures]
    if typed.layer:
        return [box for box in boxes if _is_large([box], whole) and not any(holds(box, word) for word in typed.layer)]
    return boxes if len(typed.words) <= _FEW_WORDS or _is_large(boxes, whole, _SOME_PICTURE) else []


def _is_large(boxes: list[Box], whole: Box, share: float = _LARGE_PICTURE) -> bool:
    own, *others = ((right - left) * (top - bottom) for left, bottom, right, top in [whole, *boxes])
    return sum(others) > share * own


def _has_ink(page: pdfium.PdfPage, contents: Contents, areas: list[Box], words: list[Word]) -> bool:
    """Whether the areas show more than these words, such as handwriting. At this size a scan's specks fade."""
    with left_out(contents.texts if words else []):
        picture = Picture(page, scale_for(page, 0.5, 1000))
    picture.keep_only(areas)
    for word in words:
        picture.part((word.left - 4, word.bottom - 4, word.right + 4, word.top + 4))[:] = WHITE
    return bool(picture.pixels.min() < _FAINTEST_INK)


def _is_garbled(text: str) -> bool:
    """A font with no map to Unicode gives codes for all its letters."""
    if len(_UNMAPPED.findall(text)) > 0.1 * len(text):
        return True
    # PDFium passes such codes on as they are, which makes a soup of signs.
    sample = "".join(text[:2000].split())
    signs = len(re.findall(rf"[!\"#&'*+;<>?@\[\\\]^`{{}}~{LOST}]", sample))
    return len(sample) > 40 and signs > 0.15 * len(sample) and not re.search(r" [a-z]{3,9} [a-z]{2,9} ", text)
