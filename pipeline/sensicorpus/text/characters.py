"""Clean-up of single characters in a sentence."""

import re
import unicodedata

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = re.compile("\xad\\s*|[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_WRAPPED_COMPOUND = re.compile(r"-(?<=\w-)[ \t]*\n\s*(?!(?:and|or|to)\b)(?=\w)")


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
