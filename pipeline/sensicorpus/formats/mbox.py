"""A mailbox of Internet mail."""

import mailbox
import re
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from sensicorpus.formats.documents import Document, ExtractOptions, Format, Member, Messages, Reading, Sample
from sensicorpus.formats.mail import as_sent, has_mail_header

_LEADING_BYTES = 4096


def _recognises(sample: Sample) -> bool:
    return sample.head.startswith(b"from ") and has_mail_header(sample.head.partition(b"\n")[2], ".eml")


def _read(data: bytes, options: ExtractOptions) -> Reading:
    # The library wants a path. A file with no name is gone even if this process is killed.
    with tempfile.TemporaryFile() as file:
        file.write(as_sent(data))
        file.flush()
        with closing(mailbox.mbox(f"/dev/fd/{file.fileno()}")) as box:
            return Reading(Document(), [_message(box, key) for key in box.iterkeys()], holds="messages")


def _open(path: Path) -> Messages:
    with path.open("rb") as file:
        if not file.read(_LEADING_BYTES).lstrip().startswith(b"From "):  # after a byte-order mark, one would be lost
            return []
    box = mailbox.mbox(path, create=False)
    return [partial(_message, box, key) for key in box.iterkeys()]


def _message(box: mailbox.mbox, key: str) -> Member:
    return Member("", re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key)), ".eml")


FORMAT = Format("mbox", _read, _recognises, open_mailbox=_open)
