"""What extraction takes and gives."""

from dataclasses import dataclass, field
from typing import Literal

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


@dataclass
class Document:
    suffix: str = ""
    family_suffix: str = ""
    format: str = "unknown"
    text: str = ""
    title: str = ""
    date: str = ""
    ocr_pages: list[int] = field(default_factory=list)
    # The page, counted from 1, or None for the whole document, and the reason.
    drops: list[tuple[int | None, str]] = field(default_factory=list)


@dataclass
class Reading:
    """One file's own document, and the files inside it as (name, bytes)."""

    document: Document
    members: list[tuple[str, bytes]] = field(default_factory=list)


class Unreadable(Exception):
    """A document gives no text. The message is the drop's reason."""
