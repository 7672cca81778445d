"""Outlook's mailboxes, .pst and .ost. Messages are numbered folder by folder."""

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import pypff

from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Format, Member, Messages, Reading, Sample
from sensicorpus.formats.shared.mapi import Message, Properties
from sensicorpus.support.isolation import describe, restart_clock

_METHOD = 0x3705
_BY_VALUE = b"\1\0\0\0"


def _recognises(sample: Sample) -> bool:
    return sample.data.startswith(b"!BDN")


def _read(data: bytes, options: ExtractOptions) -> Reading:
    file = pypff.file()
    file.open_file_object(BytesIO(data))
    return Reading(Document(), [take_out() for take_out in _messages(file.root_folder)], holds="messages")


def _open(path: Path) -> Messages:
    file = pypff.file()
    file.open_file_object(path.open("rb"))
    return _messages(file.root_folder)


def _messages(folder: Any) -> Messages:
    own: Messages = [partial(_take_out, folder, index) for index in range(folder.number_of_sub_messages)]
    return own + [message for inner in folder.sub_folders for message in _messages(inner)]


def _take_out(folder: Any, index: int) -> Member:
    restart_clock()
    try:
        return Member("", _message(folder.get_sub_message(index)).as_mail(), ".eml")
    except OSError as error:
        return Member("", b"", drops=(Drop(None, "unreadable", describe(error)),))


def _message(item: Any) -> Message:
    message = Message(_properties(item.record_sets[0]))
    if not isinstance(item, pypff.message):  # Such as a record of free and busy times.
        return message
    message.rich_text = item.rtf_body or b""
    message.recipients = [_properties(each) for each in item.recipients.record_sets] if item.recipients else []
    for attachment in item.attachments:
        properties = _properties(attachment.record_sets[0])
        is_file = properties.get(_METHOD, (0, _BY_VALUE))[1] == _BY_VALUE
        # libpff's binding cannot open a message that is attached to another.
        message.attachments.append((properties, attachment.read_buffer(attachment.size) if is_file else None))
    return message


def _properties(record: Any) -> Properties:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in record.entries}


FORMAT = Format("pst", _read, _recognises, open_mailbox=_open)
