"""Clean-up of single characters: in a document once it is read, and in a sentence."""

import re
import unicodedata

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Text that was declared Latin-1 but written on Windows has its quotes and dashes among the control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "replace") for code in range(0x80, 0xA0)}
_REPAIRS = _LIGATURES | _WINDOWS | dict.fromkeys(map(ord, "\r\v\u2028\u2029"), "\n") | {0xC: "\n\n", 0xFEFF: ""}
_REPAIRABLE = re.compile(f"[{''.join(map(chr, _REPAIRS))}\0\ud800-\udfff]")
# Padding after a word, and a terminal's colour codes.
_PADDING = re.compile(r"[\0\x1b](?:(?<=[^\0]\0)\0*+(?!\S)|(?<=\x1b)\[[\d;]{0,20}m)")
_INVISIBLE = re.compile("\xad\\s*|[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_WRAPPED_COMPOUND = re.compile(r"-(?<=\w-)[ \t]*\n\s*(?!(?:and|or|to)\b)(?=\w)")


def tidy(text: str) -> str:
    """A document's text with plain newlines, no ligatures, and no form feeds, NULs or lone surrogates."""
    text = _PADDING.sub("", text.replace("\r\n", "\n"))
    return _REPAIRABLE.sub(lambda match: _REPAIRS.get(ord(match[0]), "\ufffd"), text)


def normalise(text: str) -> str:
    """A sentence on one line, with single spaces and composed accents, and without invisible characters."""
    if "-" in text and "\n" in text:
        text = _WRAPPED_COMPOUND.sub("-", text)
    line = text.replace(" \n", " ").replace("\n", " ").strip()
    if "  " in line or not line.isprintable():
        line = " ".join(line.split())
    if line.isascii() and line.isprintable():
        return line
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", line).translate(_LIGATURES).split()))
