"""What extraction takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

# The drop reasons that mean there was nothing. Any other means there was something that could not be read.
NOTHING_TO_READ = frozenset({"empty", "no_text"})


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


@dataclass
class Reading:
    """One file's own document, and the files inside it."""

    document: Document
    members: list[Member] = field(default_factory=list)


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
    # Its members are messages that stand alone, and it is no document itself.
    is_mailbox: bool = False
