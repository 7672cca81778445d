"""Outlook's .msg files."""

from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from email.utils import format_datetime
from io import BytesIO

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage
from striprtf.striprtf import rtf_to_text

from sensicorpus.formats.documents import ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.encoding import decode
from sensicorpus.formats.html import html_to_text
from sensicorpus.formats.mail import message_document

_RICH_TEXT = 0x1009
_PROPERTIES = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"


def _recognises(sample: Sample) -> bool:
    return sample.is_ole and "__substg1.0_".encode("utf-16-le") in sample.data


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with OleFileIO(BytesIO(data)) as file:
        storage = Storage.from_ole(file)
    message = Message(storage)
    return Reading(message_document(_fields(message), _body(message)), list(_attachments(storage)))


def _fields(message: Message) -> dict[str, str]:
    fields = {
        "From": message.sender or "",
        "Date": format_datetime(message.sent_date) if message.sent_date else "",
        "To": ", ".join(recipient.email_address or recipient.name for recipient in message.recipients),
        "Subject": message.subject,
    }
    return {name: " ".join(value.strip("\0").split()) for name, value in fields.items() if value}


def _body(message: Message) -> str:
    plain = (message.body or "").strip("\0")
    return plain if plain.strip() else html_to_text((message.html_body or "").strip("\0")) or _rich_text(message)


def _rich_text(message: Message) -> str:
    compressed = message.properties.binary_prop_value(_RICH_TEXT)
    return rtf_to_text(decode(decompress(compressed)), errors="replace") if compressed else ""


def _attachments(storage: Storage) -> Iterator[Member]:
    for child in storage.iter_attachment_storages():
        inner = next((inner for inner in child.storages if inner.name == _EMBEDDED_MESSAGE), None)
        if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
            yield Member("", _as_internet_mail(inner), ".eml")
        else:
            attachment = Attachment(child)
            yield Member((attachment.file_name or "").strip("\0"), attachment.file_bytes or b"")


def _as_internet_mail(storage: Storage) -> bytes:
    """A message inside another has no bytes of its own, so it is written out to be read like any attachment."""
    # Its table of properties lacks eight bytes of the header that the library expects.
    streams = tuple(
        replace(stream, bytes_=bytes(8) + stream.bytes_) if stream.name == _PROPERTIES else stream
        for stream in storage.streams
    )
    message = Message(replace(storage, streams=streams))
    mail = EmailMessage()
    for name, value in _fields(message).items():
        mail[name] = value
    mail.set_content(_body(message))
    for name, data, ending in _attachments(storage):
        mail.add_attachment(data, "application", "octet-stream", filename=name or f"attached{ending}")
    return mail.as_bytes()


FORMAT = Format("msg", _read, _recognises)
