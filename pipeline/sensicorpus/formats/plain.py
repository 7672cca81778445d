"""Plain text and HTML."""

import re

from bs4.dammit import EncodingDetector

from sensicorpus.formats.documents import Document, Reading, Unreadable
from sensicorpus.formats.encoding import decode
from sensicorpus.formats.mail_damage import repair
from sensicorpus.text.characters import tidy

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")
_SOME_PROSE = re.compile(r"(?: [a-z]{2,12},?){8}")
_INLINE_TAGS = ("a", "b", "big", "em", "font", "i", "ins", "mark", "small", "span", "strong", "sub", "sup", "u", "wbr")
_MOST_CONTROLS = 0.05


def read_text(data: bytes) -> Reading:
    text = decode(data)
    # Text that another tool pulled out of a binary file has prose amid the noise.
    if len(_CONTROL.findall(text)) > _MOST_CONTROLS * len(text) and not _SOME_PROSE.search(text):
        raise Unreadable("binary")
    return Reading(Document(text=repair(tidy(text))))


def read_html(data: bytes) -> Reading:
    return Reading(Document(text=html_to_text(decode(data, EncodingDetector.find_declared_encoding(data, True)))))


def html_to_text(html: str) -> str:
    import html_text
    from lxml.etree import strip_tags
    from lxml.html import HTMLParser, document_fromstring

    # Parsed from bytes, since lxml refuses a string that declares an encoding.
    markup = f"{tidy(html)}<p>".encode()
    tree = html_text.cleaner.clean_html(document_fromstring(markup, HTMLParser(encoding="utf-8")))
    # Otherwise the library puts a space at every tag, also inside a word.
    strip_tags(tree, *_INLINE_TAGS)
    blocks = html_text.DOUBLE_NEWLINE_TAGS | {"li", "tr", "blockquote"}
    return tidy(html_text.etree_to_text(tree, double_newline_tags=blocks))
