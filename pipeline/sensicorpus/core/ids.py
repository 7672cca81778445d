"""The ids of sentences, and the names of types."""

import hashlib
import re
import unicodedata
from functools import cache

from sensicorpus.support.errors import SensicorpusError

_BETWEEN_DIGITS = re.compile(r"(?<=\d)([\W_]++)(?=\d)")
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_ASCII_OTHERS = bytes(code for code in range(128) if not chr(code).isalnum())


def text_id(text: str) -> str:
    """Sixteen hex digits. People's work is keyed by them, so their definition must never change."""
    return hashlib.sha256(fold(text).encode(errors="replace")).hexdigest()[:16]


def fold(text: str) -> str:
    """The text without case, spacing and punctuation. What parts two digits stays: 1.5 is not 15."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if (letters := _letters_and_digits(text)).isalpha():
        return letters
    parts = _BETWEEN_DIGITS.split(text)
    parts[::2] = map(_letters_and_digits, parts[::2])
    parts[1::2] = ["".join(separator.translate(_DASHES).split()) or " " for separator in parts[1::2]]
    return "".join(parts)


def _letters_and_digits(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_OTHERS).decode()
    # Marks count as letters: they are the vowels of Indic scripts.
    return "".join(character for character in text if unicodedata.category(character)[0] in "LMN")


def type_name(written: str) -> str:
    """A type's name, fit to name a folder."""
    if not (name := re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", written)).strip("_-")):
        raise SensicorpusError(f"'{written}' cannot name a type: it has no letter or digit.")
    return name


@cache
def type_key(written: str) -> str:
    """A type's name, whatever its letter case and spacing."""
    return "_".join(re.findall(r"[^_-]+", type_name(written).casefold()))
