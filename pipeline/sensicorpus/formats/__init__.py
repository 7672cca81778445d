"""Tell a file's format from its content, and hand it to the reader for that format."""

import re
from pathlib import PurePosixPath

from sensicorpus.formats.documents import ExtractOptions, Reading, Unreadable
from sensicorpus.text.characters import tidy
from sensicorpus.text.lexicon import word_set

# Made of characters, but not of prose.
_DATA_ENDINGS = word_set(".csv .tsv .json .jsonl .xml .svg .rtf .ics .vcf .js .css .ps .eps .url .yaml .yml")
_OTHER_SIGNATURES = (b"{\\rtf", b"%!PS", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"\x1f\x8b")
_OLE = b"\xd0\xcf\x11\xe0"
_FIELD_NAME = re.compile(rb"^([a-z][\w-]{0,60}):", re.MULTILINE)
_COMMON_FIELDS = {b"from", b"to", b"date", b"subject", b"message-id", b"received", b"mime-version", b"content-type"}
_MACHINE_FIELD = re.compile(rb"^(?:x-[\w-]{1,40}:|message-id:|received:|mime-version:|content-type:|from:.*@)", re.M)
_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b")


def detect_format(name: str, data: bytes) -> str:
    ending = PurePosixPath(name).suffix.lower()
    if data.startswith(_OLE):
        return "msg" if "__substg1.0_".encode("utf-16-le") in data else "docx" if ending == ".docx" else "unknown"
    if data.startswith(b"PK\x03\x04"):
        return "docx" if b"word/document" in data else "unknown"
    # Without byte-order marks and the NULs of UTF-16, the signs of a format are plain ASCII.
    head = data[:32768].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"").replace(b"\r\n", b"\n").lower().lstrip()
    if head.startswith(b"%pdf-") or (ending == ".pdf" and b"%pdf-" in head[:1024]):
        return "pdf"
    if head.startswith(b"from ") and _is_mail(head.partition(b"\n")[2], ".eml"):
        return "mbox"
    if _is_mail(head, ending):
        return "mail"
    if ending in (".pdf", ".docx") and head:
        return ending[1:]
    if ending in (".html", ".htm", ".xhtml") or _HTML.match(head):
        return "html"
    return "unknown" if ending in _DATA_ENDINGS or data.startswith(_OTHER_SIGNATURES) else "text"


def _is_mail(head: bytes, ending: str) -> bool:
    """A typed memo also begins with From and To, so something in the header must show a mail program's hand."""
    header = head.partition(b"\n\n")[0]
    common = _COMMON_FIELDS.intersection(_FIELD_NAME.findall(header))
    if not _FIELD_NAME.match(header) or not common:
        return False
    is_internet_mail = b"\nsent:" not in header and bool(_MACHINE_FIELD.search(header))
    return ending == ".eml" or is_internet_mail


def read(kind: str, data: bytes, options: ExtractOptions) -> Reading:
    if not data:
        raise Unreadable("empty")
    reading = _read_as(kind, data, options)
    document = reading.document
    document.format = kind
    document.title = " ".join(tidy(document.title).split())
    if not document.text.strip() and not document.drops:
        document.drops.append((None, "empty"))
    return reading


def _read_as(kind: str, data: bytes, options: ExtractOptions) -> Reading:
    """Each reader is imported when a file needs it."""
    if kind == "pdf":
        from sensicorpus.formats.pdf.reader import read_pdf

        return read_pdf(data, options)
    if kind in ("mail", "mbox"):
        from sensicorpus.formats.mail import read_mail, read_mbox

        return read_mail(data) if kind == "mail" else read_mbox(data)
    if kind in ("text", "html"):
        from sensicorpus.formats.plain import read_html, read_text

        return read_text(data) if kind == "text" else read_html(data)
    if kind == "msg":
        from sensicorpus.formats.outlook import read_msg

        return read_msg(data)
    if kind == "docx":
        from sensicorpus.formats.word import read_docx

        return read_docx(data)
    raise Unreadable("unsupported_format")
