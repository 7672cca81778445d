"""Bytes into text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes, declared: str | None = None) -> str:
    """By the byte-order mark, else as declared, else as UTF-8, else as Windows-1252."""
    encodings = [encoding for encoding in (declared, "utf-8", "windows-1252", "latin-1") if encoding]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
