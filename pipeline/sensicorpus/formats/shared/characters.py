"""Clean-up of single characters in a document that has just been read."""

import re
import unicodedata

# What stands where text was redacted.
HOLE = "█"

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = _LIGATURES | dict.fromkeys(map(ord, "\r\v\u2028\u2029"), "\n") | {0xC: "\n\n", 0xFEFF: ""}
_UNUSUAL = re.compile(f"[{''.join(map(chr, _PLAIN))}\0\ud800-\udfff]")
# Padding after a word, and a terminal's colour codes.
_PADDING = re.compile(r"[\0\x1b](?:(?<=[^\0]\0)\0*+(?!\S)|(?<=\x1b)\[[\d;]{0,20}m)")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTER_MARK = re.compile("[a-z]|[ivx]{2,5}")


def tidy(text: str) -> str:
    """A document's text with plain newlines, no ligatures, and no form feeds, NULs or lone surrogates."""
    text = _PADDING.sub("", text.replace("\r\n", "\n"))
    return _UNUSUAL.sub(lambda match: _PLAIN.get(ord(match[0]), "\ufffd"), text)


def raised(text: str) -> str:
    """Raised text, written so that a footnote's mark does not join a figure or a word. The "th" of "4th" does."""
    if _LETTER_MARK.fullmatch(text):
        return f" {text}"
    return text if any(map(str.isalpha, text)) else text.translate(_SUPERSCRIPTS)
