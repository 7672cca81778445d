"""Find a term in every form in which a reader would know it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from anyascii import anyascii

from sensicorpus.text.spans import Span

# A term this long is known even inside another word. A shorter one would hide "Annual" for "Ann".
KNOWN_ANYWHERE = 7
LONGEST_GAP = 5  # characters between two of a term's letters
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_LOOK_ALIKES = {"o": "[o0]", "l": "[l1]", "i": "[i1]"}  # as OCR reads them
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


class Terms:
    def __init__(self, terms: Iterable[str]) -> None:
        self._patterns = {term: _pattern(term) for term in terms}
        self._any = re.compile("|".join(pattern.pattern for pattern in self._patterns.values()) or "(?!)")

    def find(self, text: str) -> Iterator[Span]:
        """Each span's reason is its term. Spans may overlap."""
        for spelt_out in (False,) if text.isascii() else (False, True):
            if not self._any.search(letters := skeleton(text, spelt_out)):
                continue
            offsets = [at for at, character in enumerate(text) for _ in _letters(character, spelt_out)]
            for term, pattern in self._patterns.items():
                for match in pattern.finditer(letters):
                    if span := _as_read(text, offsets[match.start(1) : match.end(1)], term):
                        yield span


def skeleton(text: str, spelt_out: bool = False) -> str:
    """A text's letters and digits in lower-case ASCII. With `spelt_out`, Müller is mueller and not muller."""
    if text.isascii():
        return text.lower().encode().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join([_letters(character, spelt_out) for character in text])


@cache
def _letters(character: str, spelt_out: bool) -> str:
    if not character.isalnum():
        return "e" if spelt_out and character == "\u0308" else ""
    plain = anyascii(character.lower().translate(_SPELT_OUT) if spelt_out else character)
    return "".join(filter(str.isalnum, plain.lower())) or character


def _pattern(term: str) -> re.Pattern[str]:
    forms = sorted({skeleton(term), skeleton(term, True)}, reverse=True)
    either = "|".join("".join(_LOOK_ALIKES.get(letter, re.escape(letter)) for letter in form) for form in forms)
    return re.compile(f"(?=({either}))")  # a false start must not use up the letters of a true one


def _as_read(text: str, offsets: list[int], term: str) -> Span | None:
    """The span of a term's letters, if they stand together and apart from other words."""
    start, end = offsets[0], offsets[-1] + 1
    if any(
        after - before > LONGEST_GAP + 1 and not text[before + 1 : after].isspace()
        for before, after in zip(offsets, offsets[1:], strict=False)
    ):
        return None
    if text[start:end].isdigit() and not skeleton(term).isdigit():
        return None
    while text[end : end + 1] and unicodedata.combining(text[end]):
        end += 1
    plurals = (end + len(ending) for ending in ("", "s", "es") if text[end : end + len(ending)].lower() == ending)
    whole_end = next((at for at in plurals if _is_edge(text, at)), None)
    if whole_end and _is_edge(text, start):
        return Span(start, whole_end, term)
    is_unbroken = len(text[start:end].split()) <= len(term.split())
    return Span(start, end, term) if len(offsets) >= KNOWN_ANYWHERE and is_unbroken else None


def _is_edge(text: str, at: int) -> bool:
    """Whether a word begins or ends here, as in `Larkspur2019` and `ProjectLarkspur` too."""
    if at in (0, len(text)):
        return True
    before, after = text[at - 1], text[at]
    if before.isdecimal() and after.isdecimal():
        return False
    if not all(character.isupper() or character.islower() for character in (before, after)):
        return True  # also between the signs of scripts that have no spaces
    return after.isupper() and (before.islower() or text[at + 1 : at + 2].islower())
