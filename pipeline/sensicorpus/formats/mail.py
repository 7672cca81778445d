"""Internet mail."""

import codecs
import email
import email.policy
import re
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime

from sensicorpus.formats.documents import HIDDEN_TEXT, Drop, ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.html import html_text
from sensicorpus.formats.rtf import rtf_text
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.formats.shared.mail_damage import repair
from sensicorpus.formats.shared.mapi import NOT_READ
from sensicorpus.formats.shared.sight import Sight
from sensicorpus.support.decoding import decode

_SHOWN_FIELDS = ("From", "Date", "To", "Cc", "Subject")
_FIELD_NAME = re.compile(rb"^([a-z][\w-]{0,60}):", re.MULTILINE)
_COMMON_FIELDS = {b"from", b"to", b"date", b"subject", b"message-id", b"received", b"mime-version", b"content-type"}
_MACHINE_FIELD = re.compile(rb"^(?:x-[\w-]{1,40}:|message-id:|received:|mime-version:|content-type:|from:.*@)", re.M)
_WORD = re.compile(r"[^\W_]+")
# What a plain version has in place of links and pictures.
_STAND_IN = re.compile(r"<(?:https?|mailto|tel):[^>\s]{1,2000}>|\[(?:cid|image):[^\]]{0,200}\]")
_MOST_STRAY_WORDS = 3
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def has_mail_header(head: bytes, ending: str) -> bool:
    """A typed memo also begins with From and To, so something in the header must show a mail program's hand."""
    header = head.partition(b"\n\n")[0]
    if not _FIELD_NAME.match(header) or _COMMON_FIELDS.isdisjoint(_FIELD_NAME.findall(header)):
        return False
    return ending == ".eml" or (b"\nsent:" not in header and bool(_MACHINE_FIELD.search(header)))


def _recognises(sample: Sample) -> bool:
    return has_mail_header(sample.head, sample.ending)


def read_mail(data: bytes, options: ExtractOptions) -> Reading:
    message, sight = email.message_from_bytes(as_sent(data)), Sight()
    raw = {name.title(): value for name, value in reversed(list(message.raw_items()))}
    fields = {name: _field_text(raw[name]) for name in _SHOWN_FIELDS if name in raw}
    # As a mail program shows it: a few fields, each on one line, above the body.
    header = "".join(f"{name}: {' '.join(tidy(value).split())}\n" for name, value in fields.items() if value)
    members: list[Member] = []
    body = repair(tidy(_body(message, members, sight)))
    reading = sight.reading(f"{header}\n\n{body}", title=fields.get("Subject", ""), members=members)
    with suppress(ValueError, OverflowError):
        reading.document.date = parsedate_to_datetime(fields.get("Date", "")).date().isoformat()
    return reading


def as_sent(data: bytes) -> bytes:
    """An editor may have saved the message with a byte-order mark or in UTF-16."""
    return (decode(data).encode() if data.startswith(_BYTE_ORDER_MARKS) else data).lstrip()


def _field_text(value: str) -> str:
    text = " ".join((value if value.isascii() else decode(value.encode(errors="surrogateescape"))).split())
    return str(email.policy.default.header_factory("Subject", text)) if "=?" in text else text


def _body(part: Message, members: list[Member], sight: Sight) -> str:
    """The text of a part and of all within it. Its attachments are added to `members`."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        if part.get_content_subtype() == "alternative":
            return _shown_version(part, members, sight)
        return "\n\n".join(filter(None, (_body(child, members, sight) for child in _children(part))))
    # The boundary may be missing, as when a tool has stripped the attachments.
    kind = "text/plain" if part.get_content_maintype() == "multipart" else part.get_content_type()
    name = _field_text(part.get_filename() or "")
    if part.is_multipart():
        members.append(Member(name, _attached_message(part), ".eml"))
    elif kind == NOT_READ:
        members.append(Member(name, b"", drops=(Drop(None, "unsupported_format", "an Outlook item or an object"),)))
    elif name or part.get_content_disposition() == "attachment" or kind not in ("text/plain", "text/html"):
        members.append(Member(name, _attached_file(part), "" if name else f".{_ending(kind)}"))
    else:
        text = decode(_payload(part), part.get_content_charset())
        return html_text(text, sight) if kind == "text/html" else _unflowed(text, part)
    return ""


def _shown_version(message: Message, members: list[Member], sight: Sight) -> str:
    """Mail programs show the last version. The first, plain one marks quotations better, and serves if whole."""
    versions = []
    for part in _children(message):
        own = Sight()
        if part.get_content_type() == "text/rtf" and not part.get_filename():
            text = rtf_text(_payload(part), own)
        elif (
            part.get_content_maintype() == "text"
            and part.get_content_subtype() not in ("plain", "html")
            and not part.get_filename()
        ):
            continue  # An invitation's calendar entry, say, which repeats the body.
        else:
            text = _body(part, members, own)
        if text.strip() or own.drops():
            versions.append(own.reading(text).document)
    if not versions:
        return ""
    plain, shown = versions[0], versions[-1]
    plain_words, shown_words = _words(plain.text), _words(shown.text)
    sight.take(shown)
    if any(drop.reason in HIDDEN_TEXT for drop in shown.drops):
        return shown.text  # The plain version would give away what this one hides.
    if shown_words <= plain_words:
        return sight.take(plain)
    if len(others := plain_words - shown_words) > _MOST_STRAY_WORDS:
        sight.note("other_version", f"{len(others):,} words")
    return shown.text


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_STAND_IN.sub(" ", text).lower()))


def _unflowed(text: str, part: Message) -> str:
    """In RFC 3676, a space at the end of a line joins the next one to it, if both are quoted as deeply."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    pieces, open_at = [], None
    for line in tidy(text).split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        pieces.append(joint if depth == open_at else f"\n{'>' * depth}{' ' if depth else ''}")
        open_at = depth if content.endswith(" ") and content != "-- " else None
        pieces.append(content if open_at is None else content[:-1])
    return "".join(pieces)[1:]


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


FORMAT = Format("mail", read_mail, _recognises)
