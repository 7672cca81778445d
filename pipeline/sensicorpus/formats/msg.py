"""Outlook's .msg files."""

import re
import struct
from io import BytesIO
from typing import Any

from compressed_rtf import decompress
from olefile import OleFileIO

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample
from sensicorpus.formats.mail import read_mail
from sensicorpus.formats.shared.mapi import ATTACHED_DATA, RICH_TEXT, Message, Properties

_STREAM = re.compile("__substg1.0_([0-9A-F]{4})([0-9A-F]{4})")
_TABLE = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
# The bytes before the table of properties, in the file's own message and in one that is attached.
_HEADER, _INNER_HEADER = 32, 24
_NUMBER_TYPES = (0x3, 0x40)


def _recognises(sample: Sample) -> bool:
    return sample.is_ole and any(entry.startswith("__substg1.0_") for entry in sample.entries)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with OleFileIO(BytesIO(data)) as file:
        message = _message(file, file.root, [], _HEADER)
    return read_mail(message.as_mail(), options)


def _message(file: OleFileIO, storage: Any, path: list[str], header: int) -> Message:
    message = Message(_properties(file, storage, path))
    table = file.openstream([*path, _TABLE]).read()[header:]
    for kind, number, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
        if kind in _NUMBER_TYPES:
            message.properties[number] = kind, value
    damaged = False
    if compressed := message.properties.get(RICH_TEXT, (0, b""))[1]:
        try:
            message.rich_text = decompress(compressed)
        except Exception:  # The library raises no narrower class. The other bodies and the attachments may be whole.
            damaged = True
    for child in storage.kids:
        place = [*path, child.name]
        if child.name.startswith("__recip_"):
            message.recipients.append(_properties(file, child, place))
        elif child.name.startswith("__attach_"):
            properties = _properties(file, child, place)
            content: bytes | Message | None = properties[ATTACHED_DATA][1] if ATTACHED_DATA in properties else None
            if file.exists([*place, _EMBEDDED_MESSAGE, _TABLE]):
                inner = child.kids_dict[_EMBEDDED_MESSAGE.lower()]
                content = _message(file, inner, [*place, _EMBEDDED_MESSAGE], _INNER_HEADER)
            message.attachments.append((properties, content))
    if damaged:
        message.attachments.append(({}, None))
    return message


def _properties(file: OleFileIO, storage: Any, path: list[str]) -> Properties:
    streams = [match for child in storage.kids if not child.kids and (match := _STREAM.fullmatch(child.name))]
    return {int(each[1], 16): (int(each[2], 16), file.openstream([*path, each[0]]).read()) for each in streams}


FORMAT = Format("msg", _read, _recognises)
