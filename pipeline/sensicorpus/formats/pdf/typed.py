"""The words that a page carries as text and shows, with a hole for each that it hides."""

from dataclasses import dataclass, field

import pypdfium2 as pdfium

from sensicorpus.formats.pdf.annotations import Annotations
from sensicorpus.formats.pdf.contents import Contents
from sensicorpus.formats.pdf.ink import has_ink
from sensicorpus.formats.pdf.pdfium_engine import PageText
from sensicorpus.formats.pdf.strikes import struck_words
from sensicorpus.formats.pdf.visibility import judge
from sensicorpus.formats.pdf.words import Places, Word, holds
from sensicorpus.formats.shared.characters import HOLE

# A band's edge may cut off so few letters of a word, which come in any order.
_SCRAP = 2


@dataclass
class Typed:
    words: list[Word] = field(default_factory=list)
    # Those of the words that OCR once made of a picture.
    layer: list[Word] = field(default_factory=list)
    # The words of such a layer that have no ink under them. They are among the hidden ones.
    uninked: list[Word] = field(default_factory=list)
    hidden: list[Word] = field(default_factory=list)
    has_unseen: bool = False
    struck_characters: int = 0


def typed_words(page: pdfium.PdfPage, contents: Contents, annotations: Annotations) -> Typed:
    text, typed = PageText(page), Typed()
    if not text.words:
        return typed
    pieces = list(judge(page, text, contents, annotations.seals))
    layer = [piece.word for piece in pieces if piece.may_be_ocr]
    inked = iter(has_ink(page, layer, contents, annotations.seals, annotations.count > 0))
    struck = struck_words(text, contents.rules, annotations.strikes)
    unseen = []
    for word, number, shows, may_be_ocr in pieces:
        if may_be_ocr:
            shows = next(inked)
            (typed.layer if shows else typed.uninked).append(word)
        if not shows:
            unseen.append(len(typed.words))
        elif number in struck and word == text.words[number]:
            typed.struck_characters += sum(map(str.isalnum, word.text)) - sum(map(str.isalnum, struck[number].text))
            word = struck[number]
        typed.words.append(word)
    typed.has_unseen = bool(unseen)
    if unseen or contents.bars:
        _make_holes(typed, unseen, page, contents)
    return typed


def _make_holes(typed: Typed, unseen: list[int], page: pdfium.PdfPage, contents: Contents) -> None:
    """A hole stands where a reader sees a gap or a black bar, and not where other words show instead."""
    words = dict(enumerate(typed.words))
    everything = Places(typed.words)
    hidden = {index: words.pop(index) for index in unseen}
    shown, area = Places(list(words.values())), page.get_bbox()
    for index, word in hidden.items():
        over = "".join(each.text for each in shown.overlapping(word))
        # A page that is printed in bands, or with shadows, draws the same letters twice.
        is_repeat = word.text in over or (len(set(word.text)) <= _SCRAP and set(word.text) <= set(over))
        if any(map(str.isalnum, word.text)) and not is_repeat:
            typed.hidden.append(word)
            if holds(area, word) and (not over or any(holds(bar, word) for bar in contents.bars)):
                words[index] = word._replace(text=HOLE)
    bars = [Word(HOLE, *bar) for bar in dict.fromkeys(contents.bars)]
    typed.words = [words[index] for index in sorted(words)] + [bar for bar in bars if not everything.overlapping(bar)]
