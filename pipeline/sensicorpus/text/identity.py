"""Sentence ids. Stored votes are keyed by them, so their definition must never change."""

import hashlib
import re
import unicodedata

from sensicorpus.text.characters import normalise
from sensicorpus.text.masking import mask_private

_BETWEEN_DIGITS = re.compile(r"(?<=\d)([\W_]++)(?=\d)")
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_ASCII_OTHERS = bytes(code for code in range(128) if not chr(code).isalnum())


def sentence_id(text: str) -> str:
    """Sixteen hex digits, the same for a sentence whether or not it has been masked."""
    return id_of_masked(mask_private(normalise(text))[0])


def id_of_masked(text: str) -> str:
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
