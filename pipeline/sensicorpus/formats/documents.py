"""What extraction takes and gives."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple
from zipfile import ZipFile

from olefile import OleFileIO

# The drop reasons that mean there was nothing. Any other means there was something that is not in the text.
NOTHING_TO_READ = frozenset({"empty", "no_text"})
# Those that mean text which the file holds and a reader does not see, as after a failed redaction.
HIDDEN_TEXT = frozenset({"hidden_text", "struck_text", "other_version"})
# Those that the same file may not give again.
MAY_PASS = frozenset({"timeout", "out_of_memory", "crash", "ocr_failed"})


@dataclass(frozen=True)
class ExtractOptions:
    pdf_engine: Literal["pdfium", "pdfminer"] = "pdfium"
    ocr: bool = True
    # Whether what OCR reads goes into the cache on disk.
    keep_ocr: bool = True
    # For each document, and again for each page that needs OCR.
    timeout_seconds: float = 120
    memory_mb: int = 2048
    max_file_mb: float = 200
    max_pages: int = 2000

    @property
    def most_bytes(self) -> int:
        return int(self.max_file_mb * 2**20)

    @property
    def most_expanded_bytes(self) -> int:
        return 2 * self.most_bytes


class Drop(NamedTuple):
    """Something in a file that is not in its text."""

    # Counted from 1, or None for the whole document.
    page: int | None
    reason: str
    detail: str = ""


@dataclass
class Document:
    suffix: str = ""
    family_suffix: str = ""
    format: str = "unknown"
    # The file name of an attachment or an archive's member, and the hash of this document's own bytes.
    name: str = ""
    sha256: str = ""
    text: str = ""
    title: str = ""
    date: str = ""
    ocr_pages: list[int] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)


class Member(NamedTuple):
    """A file inside another."""

    name: str
    data: bytes
    # For one that has no name: the ending that it would have.
    ending: str = ""
    # The format, if it is known and need not be detected.
    format: str = ""
    # Why it could not be taken out.
    drops: tuple[Drop, ...] = ()


# For each message of a mailbox, what takes it out.
Messages = list[Callable[[], Member]]


@dataclass
class Reading:
    """One file's own document, and the files inside it."""

    document: Document
    members: list[Member] = field(default_factory=list)
    # Attachments belong to the document. A mailbox's messages and an archive's files stand alone.
    holds: Literal["attachments", "messages", "files"] = "attachments"


class Unreadable(Exception):
    """A document gives no text."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


@dataclass(frozen=True)
class Sample:
    """A file whose format is to be told."""

    name: str
    data: bytes

    @cached_property
    def ending(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def head(self) -> bytes:
        """The start in lower case, without byte-order marks and the NULs of UTF-16: signs of a format are ASCII."""
        start = self.data[:32768].lstrip(b"\xef\xbb\xbf\xff\xfe")
        return start.replace(b"\0", b"").replace(b"\r\n", b"\n").lower().lstrip()

    @cached_property
    def entries(self) -> frozenset[str]:
        """The paths in a zip file, or the names at the top of an OLE file, as older Office programs write."""
        with suppress(Exception):  # A damaged file raises almost any class. Its reader will tell.
            if self.is_zip:
                return frozenset(ZipFile(BytesIO(self.data)).namelist())
            if self.is_ole:
                return frozenset(entry.name for entry in OleFileIO(BytesIO(self.data)).root.kids)
        return frozenset()

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @property
    def is_ole(self) -> bool:
        return self.data.startswith(b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[bytes, ExtractOptions], Reading]
    # Whether a file's content shows it to be of this format.
    recognises: Callable[[Sample], bool] = lambda sample: False
    # A file whose content no format recognises goes by its ending.
    endings: tuple[str, ...] = ()
    # Other formats build on a general one, as HTML does on text, so it is tried last.
    is_general: bool = False
    # For a mailbox, which may be too large to be read at once.
    open_mailbox: Callable[[Path], Messages] | None = None
