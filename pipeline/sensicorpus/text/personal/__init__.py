"""Find e-mail addresses, passcodes and phone, social-security and payment-card numbers, and put placeholders there.

Every repeat in the patterns is bounded, so that the time is linear in the length of the text.
"""

import re

from sensicorpus.text.personal.addresses import address_spellings
from sensicorpus.text.personal.numbers import number_spellings, with_digits_restored
from sensicorpus.text.personal.passcodes import passcode_spellings, password_spellings
from sensicorpus.text.spans import Span, blanked, replaced

PLACEHOLDERS = {"email": "[EMAIL]", "phone": "[PHONE]", "ssn": "[SSN]", "card": "[CARD]", "passcode": "[PASSCODE]"}

_DIGIT = re.compile(r"[0-9]")
_CONTEXT = 40


def find_private(text: str) -> list[Span]:
    """Where the text holds something to mask, in order. Each span's reason is its kind."""
    spellings = address_spellings(text)
    if _DIGIT.search(text):
        spellings = spellings + passcode_spellings(text) + number_spellings(text)
    spellings = spellings + password_spellings(text)
    if not spellings:
        return []
    found: list[Span] = []
    text = with_digits_restored(text)
    for spelling in spellings:
        if spans := list(spelling.find(text)):
            found += spans
            text = blanked(text, spans, "|")
    return sorted(found)


def mask_private(text: str) -> tuple[str, list[str]]:
    """The text with placeholders, and the kind of each thing masked. Masking the result changes nothing."""
    kinds: list[str] = []
    # A placeholder can free its neighbour, which until then looked like part of a longer number.
    for _ in range(8):
        if not (spans := find_private(text)):
            break
        kinds += [span.reason for span in spans]
        text = replaced(text, spans, lambda span: PLACEHOLDERS[span.reason])
    return text, kinds


def cuts_private(text: str, end: int, next_start: int) -> bool:
    """Whether a break between the offsets would cut an address or a number in two, so that it escapes masking."""
    start = max(0, end - _CONTEXT)
    nearby = text[start : next_start + _CONTEXT]
    if "@" not in nearby and not text[next_start].isdigit():
        return False
    return any(span.start < end - start and next_start - start < span.end for span in find_private(nearby))
