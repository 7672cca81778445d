"""Clean-up of single characters in a document that has just been read."""

import re
import unicodedata

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Text that was declared Latin-1 but written on Windows has its quotes and dashes among the control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "replace") for code in range(0x80, 0xA0)}
_REPAIRS = _LIGATURES | _WINDOWS | dict.fromkeys(map(ord, "\r\v\u2028\u2029"), "\n") | {0xC: "\n\n", 0xFEFF: ""}
_REPAIRABLE = re.compile(f"[{''.join(map(chr, _REPAIRS))}\0\ud800-\udfff]")
# Padding after a word, and a terminal's colour codes.
_PADDING = re.compile(r"[\0\x1b](?:(?<=[^\0]\0)\0*+(?!\S)|(?<=\x1b)\[[\d;]{0,20}m)")


def tidy(text: str) -> str:
    """A document's text with plain newlines, no ligatures, and no form feeds, NULs or lone surrogates."""
    text = _PADDING.sub("", text.replace("\r\n", "\n"))
    return _REPAIRABLE.sub(lambda match: _REPAIRS.get(ord(match[0]), "\ufffd"), text)
