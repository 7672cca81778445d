"""Internet mail."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime

from sensicorpus.formats.characters import tidy
from sensicorpus.formats.documents import Document, ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.encoding import decode
from sensicorpus.formats.html import html_to_text
from sensicorpus.formats.mail_damage import repair

_SHOWN_FIELDS = ("From", "Date", "To", "Cc", "Subject")
_FIELD_NAME = re.compile(rb"^([a-z][\w-]{0,60}):", re.MULTILINE)
_COMMON_FIELDS = {b"from", b"to", b"date", b"subject", b"message-id", b"received", b"mime-version", b"content-type"}
_MACHINE_FIELD = re.compile(rb"^(?:x-[\w-]{1,40}:|message-id:|received:|mime-version:|content-type:|from:.*@)", re.M)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def has_mail_header(head: bytes, ending: str) -> bool:
    """A typed memo also begins with From and To, so something in the header must show a mail program's hand."""
    header = head.partition(b"\n\n")[0]
    if not _FIELD_NAME.match(header) or _COMMON_FIELDS.isdisjoint(_FIELD_NAME.findall(header)):
        return False
    return ending == ".eml" or (b"\nsent:" not in header and bool(_MACHINE_FIELD.search(header)))


def _recognises(sample: Sample) -> bool:
    return has_mail_header(sample.head, sample.ending)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    message = email.message_from_bytes(as_sent(data))
    raw = {name.title(): value for name, value in reversed(list(message.raw_items()))}
    fields = {name: _field_text(raw[name]) for name in _SHOWN_FIELDS if name in raw}
    bodies, members = [], []
    for part in _parts(message):
        name = _field_text(part.get_filename() or "")
        kind = part.get_content_type()
        if part.is_multipart():
            members.append(Member(name, _attached_message(part), ".eml"))
        elif name or part.get_content_disposition() == "attachment" or kind not in ("text/plain", "text/html"):
            members.append(Member(name, _attached_file(part), "" if name else f".{_ending(kind)}"))
        else:
            text = decode(_payload(part), part.get_content_charset())
            bodies.append(html_to_text(text) if kind == "text/html" else text)
    return Reading(message_document(fields, "\n\n".join(bodies)), members)


def message_document(fields: Mapping[str, str], body: str) -> Document:
    """A message as a mail program shows it: a few fields, each on one line, above the body."""
    header = "".join(f"{name}: {' '.join(tidy(value).split())}\n" for name, value in fields.items() if value)
    document = Document(text=f"{header}\n\n{repair(tidy(body))}", title=fields.get("Subject", ""))
    with suppress(ValueError, OverflowError):
        document.date = parsedate_to_datetime(fields.get("Date", "")).date().isoformat()
    return document


def as_sent(data: bytes) -> bytes:
    """An editor may have saved the message with a byte-order mark or in UTF-16."""
    return (decode(data).encode() if data.startswith(_BYTE_ORDER_MARKS) else data).lstrip()


def _field_text(value: str) -> str:
    text = " ".join((value if value.isascii() else decode(value.encode(errors="surrogateescape"))).split())
    return str(email.policy.default.header_factory("Subject", text)) if "=?" in text else text


def _parts(message: Message) -> Iterator[Message]:
    """The bodies and the attachments. Of bodies that say the same, the plain one if it has any text."""
    if message.get_content_maintype() != "multipart":
        yield message
    elif not message.is_multipart():
        # The boundary is missing, as when a tool has stripped the attachments.
        message.set_type("text/plain")
        yield message
    else:
        parts = [part for child in _children(message) for part in _parts(child)]
        if message.get_content_subtype() == "alternative":
            bodies = [part for part in parts if part.get_content_maintype() == "text" and not part.get_filename()]
            best = min(bodies, key=_body_rank, default=None)
            parts = [part for part in parts if part is best or part not in bodies]
        yield from parts


def _body_rank(part: Message) -> tuple[bool, bool, bool]:
    kind = part.get_content_subtype()
    return not _payload(part).strip(), kind != "plain", kind != "html"


def _children(message: Message) -> list[Message]:
    return [child for child in message.get_payload() if isinstance(child, Message)]


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attached_message(part: Message) -> bytes:
    return b"\n".join(child.as_bytes() for child in _children(part))


def _attached_file(part: Message) -> bytes:
    charset = part.get_content_charset()
    if charset and part.get_content_maintype() == "text":
        # The file's own bytes don't say what the mail said about their encoding.
        return decode(_payload(part), charset).encode("utf-8-sig")
    return _payload(part)


def _ending(content_type: str) -> str:
    return {"text/calendar": "ics", "text/x-vcard": "vcf"}.get(content_type, content_type.partition("/")[2])


FORMAT = Format("mail", _read, _recognises)
