"""Outlook's messages, which are tables of numbered properties, written out as Internet mail."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.parser import HeaderParser
from email.utils import format_datetime

from sensicorpus.formats.shared.code_pages import label_of
from sensicorpus.support.decoding import decode

# Each property's type and bytes, by its number.
Properties = dict[int, tuple[int, bytes]]

# The type of an attachment that keeps its number, although its content could not be had.
NOT_READ = "application/x-not-read"
RICH_TEXT, ATTACHED_DATA = 0x1009, 0x3701
_SUBJECT, _SENT, _HEADERS, _BODY, _HTML = 0x37, 0x39, 0x7D, 0x1000, 0x1013
_SENDER_NAME, _SENDER_ADDRESSES, _ON_BEHALF_OF = 0xC1A, (0xC1F, 0x5D01), 0x42
_RECIPIENT, _SHOWN_RECIPIENTS, _FILE_NAMES = (0x39FE, 0x3003, 0x3001), 0xE04, (0x3707, 0x3704)
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_UNICODE = 0x1F
# Japanese mail travels in these, and is stored in Shift JIS.
_STORED_AS = {50220: 932, 50221: 932, 51932: 932}


@dataclass
class Message:
    properties: Properties
    recipients: list[Properties] = field(default_factory=list)
    # Each with its file's bytes, or the message that it is, or None if it cannot be had.
    attachments: list[tuple[Properties, "bytes | Message | None"]] = field(default_factory=list)
    rich_text: bytes = b""

    def as_mail(self) -> bytes:
        """The boundaries are fixed, so that the same message gives the same bytes."""
        mail, bodies = MIMEMultipart("mixed", "=_parts"), MIMEMultipart("alternative", "=_bodies")
        for name, value in self._fields().items():
            if value := " ".join(value.split()):
                mail[name] = Header(value, "utf-8").encode()
        html = self._text(self.properties, _HTML, code_page=self._number(_INTERNET_CODE_PAGE))
        rich = ("html", html.encode("utf-8-sig")) if html else ("rtf", self.rich_text)
        for kind, body in [("plain", self._text(self.properties, _BODY).encode("utf-8-sig")), rich]:
            bodies.attach(part := MIMEApplication(body))
            part.set_type(f"text/{kind}")
        mail.attach(bodies)
        for properties, content in self.attachments:
            mail.attach(part := MIMEApplication(content.as_mail() if isinstance(content, Message) else content or b""))
            if content is None:
                part.set_type(NOT_READ)
            name = "" if isinstance(content, Message) else self._text(properties, *_FILE_NAMES)
            part.add_header("Content-Disposition", "attachment", filename=("utf-8", "", name))
        return mail.as_bytes()

    def _fields(self) -> dict[str, str]:
        own = self.properties
        name, address = self._text(own, _SENDER_NAME).strip(), self._text(own, *_SENDER_ADDRESSES)
        sender = (f'"{name}" ' if name else "") + f"<{address}>" if address else self._text(own, _ON_BEHALF_OF) or name
        recipients = ", ".join(self._text(each, *_RECIPIENT) for each in self.recipients)
        return {
            "From": str(HeaderParser().parsestr(self._text(own, _HEADERS))["from"] or sender),
            "Date": self._date(),
            "To": recipients or self._text(own, _SHOWN_RECIPIENTS),
            # A mailbox notes the length of the "Re:" in two characters before it.
            "Subject": subject[2:] if (subject := self._text(own, _SUBJECT)).startswith("\1") else subject,
        }

    def _date(self) -> str:
        """Counted in tenths of a microsecond from 1601. A message that was never sent has zero, or a far future."""
        with suppress(OverflowError):
            sent = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=self._number(_SENT) // 10**7)
            return format_datetime(sent) if 1601 < sent.year < 4500 else ""
        return ""

    def _number(self, number: int) -> int:
        kind, data = self.properties.get(number, (0, b""))
        return int.from_bytes(data if number == _SENT else data[:4], "little")

    def _text(self, properties: Properties, *numbers: int, code_page: int = 0) -> str:
        """The first of these properties that has any."""
        kind, data = next(
            (properties[each] for each in numbers if properties.get(each, (0, b""))[1].strip(b"\0")), (0, b"")
        )
        travels_in = self._number(_INTERNET_CODE_PAGE)
        code_page = code_page or self._number(_CODE_PAGE) or _STORED_AS.get(travels_in, travels_in)
        return decode(data, "utf-16le" if kind == _UNICODE else label_of(code_page)).strip("\0")
