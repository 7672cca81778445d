"""Find e-mail addresses and phone, social-security and payment-card numbers, and put placeholders there.

Every repeat in these patterns is bounded, so that the time is linear in the length of the text.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sensicorpus.text.spans import Span

PLACEHOLDERS = {"email": "[EMAIL]", "phone": "[PHONE]", "ssn": "[SSN]", "card": "[CARD]"}

_GAP = r"\s{0,3}"  # A line wrap, or a space that OCR put in.
_DASH = r"[-\u2010-\u2015\u2212]"
_MARK = rf"{_GAP}(?:{_DASH}{{1,2}}|[./·]){_GAP}"
_BREAK = rf"(?:{_MARK}|\s{{1,3}})"
_START = rf"(?<![\w$€£])(?<!\d[.,/])(?<!\d{_DASH})"
_END = rf"(?![\d%])(?![.,]\d)(?!{_DASH}\d)"
_COUNTRY = rf"(?:(?:\+ ?|00)?1{_BREAK}?)?"
_EXTENSION = r"(?:,? ?(?i:x|ext\.?|extension) ?\d{1,5}\b)?"

# In brackets, a name before a space is still part of the address.
_MAILBOX = r"(?<![\w.+%-])(?:(?<=[<\[])\w{1,30}\.\s)?\w[\w.+%'&=-]{0,63}+"
_LABEL = r"[^\W_][\w-]{0,62}+"
_COMMON_ENDING = r"(?:com|org|net|gov|edu|mil|COM|ORG|GOV|EDU)\b"
_AT = rf"{_GAP}(?:@|[\[({{](?i:at)[\])}}]){_GAP}"
_DOT = r"(?:\.|\s?[\[({](?i:dot)[\])}]\s?)"
_EMAIL = re.compile(
    rf"""{_MAILBOX}(?:
        {_AT}(?:{_LABEL}{_DOT}){{1,6}}[^\W\d_]{{2,24}}\b (?:\s?\.\s?{_COMMON_ENDING})?
      | {_AT}(?:{_LABEL}{_GAP}[.,]{_GAP}){{1,3}}{_COMMON_ENDING}     # spaces around a dot
      | @{_LABEL}\s(?:{_LABEL}\.|(?={_COMMON_ENDING})){_COMMON_ENDING}  # a wrap in the domain, or a lost dot
      | \ (?:at|AT)\ (?:{_LABEL}\ (?:dot|DOT)\ ){{1,3}}[a-zA-Z]{{2,3}}\b
      | (?:/[\w&]{{1,30}}){{1,5}}@\w{{1,30}}(?:[@.]\w{{1,30}}){{0,4}}   # Lotus Notes
      | @[A-Za-z]{{2,30}}\.?(?:com|org|gov|edu)\b
    )""",
    re.VERBOSE,
)
_SIGNS_OF_EMAIL = ("@", "at]", "at)", "at}", "AT]", "AT)", " dot ", " DOT ")
_MAY_HOLD_NUMBER = re.compile(
    r"[0-9](?:(?:[\s().·/\u2010-\u2015\u2212-]{0,7}\d){6}|-\d{4}|00-[A-Z]|[678]{2}-[A-Z]"
    r"|(?:(?<=[xXtT]\d)|(?<=[xXtT]\.\d)|(?<=[xXtT]\. \d)|(?<=(?:[eE]xt|EXT|ion) \d))[\d-]\d)"
)


def _cue(words: str) -> re.Pattern[str]:
    """Matches a stretch of text that ends in one of the words and a little filler."""
    filler = r"(?:\W{1,4}(?:numbers?|nos?|is|was|me|us|him|her|them|at|on|to|my|the|of)\b){0,4}"
    return re.compile(rf"\b(?:{words})\b{filler}\W{{0,5}}$", re.IGNORECASE)


_PHONE_CUE = _cue(
    r"(?:tele|cell)?phone|tel|ph|fax|facsimile|cell|mobile|mob|pager|call|dial|reached|reach|ext|extension|text|voice"
)
_SSN_CUE = _cue(r"ssn?|s\.s\.n?|social[ -]security|soc\.? sec|social|taxpayer id")
_CARD_CUE = _cue(r"card|visa|mastercard|amex|american express|discover|cc")
_REFERENCE_CUE = _cue(
    r"deals?|contracts?|invoices?|orders?|tickets?|trades?|meters?|docket|case|ref|reference|po|isbn|tracking"
    r"|sections?|pages?|pp|patent|part|serial|id|from|between|confirmation"
)
_UNIT = re.compile(r"\s?(?:mwh?|kwh?|mmbtu|dth|mcf|barrels|shares|units|dollars|tons|feet|ppm|mg|range)\b", re.I)


def _digits(count: int) -> str:
    return r"\d" + r"\s?\d" * (count - 1)


def _follows(cue: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(cue.search(match.string, max(0, match.start() - 45), match.start()))


def _is_card(match: re.Match[str]) -> bool:
    digits = [int(character) for character in match[0] if character.isdecimal()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return _follows(_CARD_CUE, match) or (luhn % 10 == 0 and not _is_reference(match))


def _is_reference(match: re.Match[str]) -> bool:
    cue = _REFERENCE_CUE.search(match.string, max(0, match.start() - 45), match.start())
    return cue is not None and not cue[0].lower().startswith(("from", "between")) and " at" not in cue[0]


def _stands_alone(match: re.Match[str]) -> bool:
    """Groups parted by spaces alone are also how a row of figures looks."""
    before, after = match.string[max(0, match.start() - 2) : match.start()], match.string[match.end() : match.end() + 2]
    in_row = before[:1].isdigit() or after[1:].isdigit() or match[0].endswith("000")
    return _follows(_PHONE_CUE, match) or not (in_row or _is_reference(match))


def _is_local_phone(match: re.Match[str]) -> bool:
    """Seven digits are also a range or a deal's number."""
    is_range = match[0].endswith("00") and match[0][2] in "05" or _UNIT.match(match.string, match.end())
    return _follows(_PHONE_CUE, match) or not (is_range or _follows(_REFERENCE_CUE, match))


def _is_announced_phone(match: re.Match[str]) -> bool:
    is_date = re.match(r"\d{1,4}([-./])\d\d?\1\d{1,4}(?![-./]?\d)|\d+\.\d\d\b(?!\.)|\d{3,4} ?- ?\d{3}\b$", match[0])
    return not is_date and _follows(_PHONE_CUE, match)


class _Spelling(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    holds: Callable[[re.Match[str]], bool]


def _spelling(kind: str, pattern: str, holds: Callable[[re.Match[str]], bool] = bool, start: str = _START) -> _Spelling:
    return _Spelling(kind, re.compile(f"{start}(?:{pattern}){_END}"), holds)


# Where two spellings overlap, the earlier one here wins.
_NUMBERS = [
    _spelling("card", rf"[2-6]\d{{3}}(?:{_BREAK}?\d{{4}}){{3}}|3\d{{3}}{_BREAK}?\d{{6}}{_BREAK}?\d{{4,5}}", _is_card),
    _spelling("card", rf"[2-6](?:{_BREAK}?\d){{12,18}}", lambda match: _follows(_CARD_CUE, match)),
    _spelling(
        "card", r"[3-6](?:[ -]{0,3}\d){14,15}", lambda match: _is_card(match) and bool(re.search(r"\d{4}", match[0]))
    ),
    _spelling(
        "ssn",
        rf"{_digits(3)}{_GAP}{_DASH}{_GAP}{_digits(2)}{_GAP}{_DASH}{_GAP}{_digits(4)}",
        lambda match: not _is_reference(match) or _follows(_SSN_CUE, match),
    ),
    _spelling("ssn", rf"\d(?:{_BREAK}?\d){{8}}", lambda match: _follows(_SSN_CUE, match)),
    _spelling(
        "ssn", rf"\d{{3}}{_BREAK}\d\d{_BREAK}\d{{4}}", lambda match: "/" not in match[0] and _stands_alone(match)
    ),
    _spelling(
        "phone",
        rf"{_COUNTRY}(?:\( ?{_digits(3)} ?\){_BREAK}?{_digits(3)}{_BREAK}?|\d{{3}}\){_BREAK}?\d{{3}}{_BREAK}"
        rf"|\d{{3}}{_MARK}\d{{3}}{_BREAK}|\d{{3}}{_BREAK}\d{{3}}{_MARK}){_digits(4)}{_EXTENSION}",
        lambda match: ")" in match[0] or not _is_reference(match),
        start=r"(?<![\d$€£])(?<!\d[.,])",
    ),
    _spelling(
        "phone",
        rf"(?:\(?\+ ?|011{_BREAK}\(?|00(?=[1-9]\d?[ -]))[1-9]\d{{0,2}}\)?"
        rf"(?:{_BREAK}?(?:\(\d{{1,4}}\){_BREAK}?)?\d){{6,12}}",
        lambda match: not re.fullmatch(r"\+ ?\d+\.\d+", match[0]) and sum(map(str.isdigit, match[0])) >= 8,
        start=rf"(?:(?=\+)|{_START})",
    ),
    _spelling("phone", rf"{_COUNTRY}{_digits(3)}{_MARK}{_digits(3)}{_MARK}{_digits(4)}", _stands_alone),
    _spelling(
        "phone", rf"{_COUNTRY}[2-9]\d\d(?:\s{{1,3}}\d{{3}}\s{{1,3}}\d{{4}}|[- ]\d{{7}}){_EXTENSION}", _stands_alone
    ),
    _spelling("phone", r"(?:44[ -](?:\(?0\)?)? ?|\(?0)[1-9]\d{1,3}\)?[ -]\d{3,4}[ -]?\d{3,4}", _stands_alone),
    _spelling("phone", r"\(\d{1,4}(?: \d{1,3})?\) ?\d{3,4}-\d{4}|(?:\d\d-)?\d{1,3}-\d{4}-\d{4}", _stands_alone),
    _spelling("phone", r"(?:1-)?8(?:00|88|77|66)-(?=[\d-]{0,5}[A-Z])[A-Z\d](?:-?[A-Z\d]){6,9}\b"),
    _spelling("phone", rf"\(?\d(?:\)?{_BREAK}?\(?\d){{6,14}}{_EXTENSION}", _is_announced_phone),
    _spelling("phone", rf"[2-9]\d\d{_DASH}\s?\d{{4}}{_EXTENSION}", _is_local_phone),
    _spelling(
        "phone", r"(?i:x|ext\.? ?|extension )(?:\d-\d{4}|\d{5})|x\d{4}|x\.? \d-\d{4}|(?i:ext\.? ?|extension )\d{3,4}"
    ),
    _spelling("phone", r"\d-\d{4}", lambda match: _follows(_PHONE_CUE, match)),
]


def find_private(text: str) -> list[Span]:
    """Where the text holds something to mask, in order. Each span's reason is its kind."""
    found: list[Span] = []
    if any(map(text.__contains__, _SIGNS_OF_EMAIL)):
        found += [Span(*match.span(), "email") for match in _EMAIL.finditer(text)]
        text = _blanked(text, found)
    if _MAY_HOLD_NUMBER.search(text):
        for spelling in _NUMBERS:
            if spans := list(_find(spelling, text)):
                found += spans
                text = _blanked(text, spans)
    return sorted(found)


def mask_private(text: str) -> tuple[str, list[str]]:
    """The text with placeholders, and the kind of each thing masked. Masking the result changes nothing."""
    kinds: list[str] = []
    # A placeholder can free its neighbour, which until then looked like part of a longer number.
    for _ in range(8):
        if not (spans := find_private(text)):
            break
        kinds += [span.reason for span in spans]
        text = _replaced(text, spans, lambda span: PLACEHOLDERS[span.reason])
    return text, kinds


def _find(spelling: _Spelling, text: str) -> Iterator[Span]:
    position = 0
    while match := spelling.pattern.search(text, position):
        position = match.start() + 1
        if spelling.holds(match):
            position = match.end()
            yield Span(*match.span(), spelling.kind)


def _blanked(text: str, spans: list[Span]) -> str:
    return _replaced(text, spans, lambda span: "|" * (span.end - span.start))


def _replaced(text: str, spans: list[Span], replacement: Callable[[Span], str]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], replacement(span)]
        position = span.end
    return "".join(pieces) + text[position:]
