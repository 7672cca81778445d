"""HTML."""

import re

import html_text
from bs4.dammit import EncodingDetector
from lxml.etree import strip_tags
from lxml.html import HTMLParser, document_fromstring

from sensicorpus.formats.characters import tidy
from sensicorpus.formats.documents import Document, ExtractOptions, Format, Reading, Sample
from sensicorpus.formats.encoding import decode

_INLINE_TAGS = ("a", "b", "big", "em", "font", "i", "ins", "mark", "small", "span", "strong", "sub", "sup", "u", "wbr")
_START = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b")


def _recognises(sample: Sample) -> bool:
    # Under these names, a web page is a server's refusal that was saved in place of the download.
    return sample.ending not in (".pdf", ".docx") and bool(_START.match(sample.head))


def _read(data: bytes, options: ExtractOptions) -> Reading:
    return Reading(Document(text=html_to_text(decode(data, EncodingDetector.find_declared_encoding(data, True)))))


def html_to_text(html: str) -> str:
    # Parsed from bytes, since lxml refuses a string that declares an encoding.
    markup = f"{tidy(html)}<p>".encode()
    tree = html_text.cleaner.clean_html(document_fromstring(markup, HTMLParser(encoding="utf-8")))
    # Otherwise the library puts a space at every tag, also inside a word.
    strip_tags(tree, *_INLINE_TAGS)
    blocks = html_text.DOUBLE_NEWLINE_TAGS | {"li", "tr", "blockquote"}
    return tidy(html_text.etree_to_text(tree, double_newline_tags=blocks))


FORMAT = Format("html", _read, _recognises, (".html", ".htm", ".xhtml"))
