"""Plain text and HTML."""

import re

from bs4.dammit import UnicodeDammit

from sensicorpus.text.characters import tidy
from sensicorpus.text.documents import Document, Reading, Unreadable
from sensicorpus.text.formats.mail_damage import repair

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")
_SOME_PROSE = re.compile(r"(?: [a-z]{2,12},?){8}")
_MOST_CONTROLS = 0.05


def decode(data: bytes, declared: str | None = None) -> str:
    """By the byte-order mark, else as declared, else as UTF-8, else as Windows-1252."""
    encodings = [encoding for encoding in (declared, "utf-8", "windows-1252", "latin-1") if encoding]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def read_text(data: bytes) -> Reading:
    text = decode(data)
    # Text that another tool pulled out of a binary file has prose amid the noise.
    if len(_CONTROL.findall(text)) > _MOST_CONTROLS * len(text) and not _SOME_PROSE.search(text):
        raise Unreadable("binary")
    return Reading(Document(text=repair(tidy(text))))


def read_html(data: bytes) -> Reading:
    from bs4.dammit import EncodingDetector

    return Reading(Document(text=html_to_text(decode(data, EncodingDetector.find_declared_encoding(data, True)))))


def html_to_text(html: str) -> str:
    import html_text
    from lxml.html import HTMLParser, document_fromstring

    # Parsed from bytes, since lxml refuses a string that declares an encoding.
    markup = f"{tidy(html)}<p>".encode()
    tree = html_text.cleaner.clean_html(document_fromstring(markup, HTMLParser(encoding="utf-8")))
    blocks = html_text.DOUBLE_NEWLINE_TAGS | {"li", "tr", "blockquote"}
    return tidy(html_text.etree_to_text(tree, double_newline_tags=blocks))
