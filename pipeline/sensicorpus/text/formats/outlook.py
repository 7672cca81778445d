"""Outlook's .msg files."""

from email.utils import format_datetime

from oxmsg import Message

from sensicorpus.text.documents import Reading
from sensicorpus.text.formats.mail import message_document
from sensicorpus.text.formats.plain import html_to_text


def read_msg(data: bytes) -> Reading:
    message = Message.load(data)
    fields = {
        "From": message.sender or "",
        "Date": format_datetime(message.sent_date) if message.sent_date else "",
        "To": ", ".join(recipient.email_address or recipient.name for recipient in message.recipients),
        "Subject": message.subject or "",
    }
    body = (message.body or "").strip("\0") or html_to_text(message.html_body or "")
    members = [(attachment.file_name or "", attachment.file_bytes or b"") for attachment in message.attachments]
    return Reading(message_document(fields, body), members)
