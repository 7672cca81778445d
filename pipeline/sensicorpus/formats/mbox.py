"""A mailbox of Internet mail."""

import mailbox
import re
import tempfile
from contextlib import closing

from sensicorpus.formats.documents import Document, ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.mail import as_sent, has_mail_header


def _recognises(sample: Sample) -> bool:
    return sample.head.startswith(b"from ") and has_mail_header(sample.head.partition(b"\n")[2], ".eml")


def _read(data: bytes, options: ExtractOptions) -> Reading:
    # The library wants a path. A file with no name is gone even if this process is killed.
    with tempfile.TemporaryFile() as file:
        file.write(as_sent(data))
        file.flush()
        with closing(mailbox.mbox(f"/dev/fd/{file.fileno()}")) as box:
            messages = [re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key)) for key in box.iterkeys()]
    return Reading(Document(), [Member("", message, ".eml") for message in messages], holds="messages")


FORMAT = Format("mbox", _read, _recognises)
