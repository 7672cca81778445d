"""Phone, social-security and payment-card numbers, as against prices, dates and references."""

import re

from sensicorpus.text.personal.cues import LIST, NAMES, Cue
from sensicorpus.text.personal.spellings import GAP, Check, Spelling

_DASH = r"[-~\u2010-\u2015\u2212]"
_MARK = rf"{GAP}(?:{_DASH}{{1,2}}|[./·]){GAP}"
_BREAK = rf"(?:{_MARK}|\s{{1,3}})"
# A number may touch a word, as in "SSN123456789", only where its form or that word leaves no doubt.
_LOOSE_START = r"(?=[\d(\[+])(?<![\d$€£])(?<![$€£] )(?<!\d[.,])"
_START = rf"(?=[\d(+＋xXeE])(?<![\w$€£=])(?<![$€£] )(?<!\d[.,/])(?<!\d{_DASH})"
_END = rf"(?![\d%])(?![.,]\d)(?!{_DASH}\d)"
_COUNTRY = rf"(?:(?:\+ ?|00)?1(?:{_BREAK}|\+)?)?"
_EXT = r"(?i:ext(?:\.|n\.?|ension)?):? ?#? ?"
_EXTENSION = rf"(?:,? ?(?:[xX]\.? ?|{_EXT})\d{{1,5}}\b)?"

_SIGN = re.compile(
    r"[0-9](?:(?:[\s()\]._·/~\u2010-\u2015\u2212-]{0,7}[\dlIO]){6}|-\d{4}|00-[A-Z]|[678]{2}-[A-Z]"
    r"|(?:(?<=[xXtT#]\d)|(?<=[xXtTn][.:-]\d)|(?<=[xXtTn][.:] \d)|(?<=\b[xX] \d)|(?<=(?:[eE]xt|EXT|ion) \d))[\d-])"
)
_MISREAD_DIGIT = re.compile(r"[lIO](?:(?<=\d.)(?=[\d-]-?\d)|(?<=\d\d\d.)\b|(?<=\d[-. ].)(?=\d\d))")

_PHONE_CUE = Cue(
    r"(?:tele|cell)?phone|tel|ph|fax|facsimile|cell|mobile|mob|pager|call|dial|reached|reach|ext|extension|voice"
    r"|text (?:me|us)|whatsapp|(?:my|his|her|home|work|office|direct) number",
    NAMES,
)
_SSN_CUE = Cue(
    r"ssn?|ssns|s\.s\.n?|social[ -]security|soc\.? sec|(?:my|his|her|your) social|taxpayer id", f"{NAMES}|{LIST}"
)
_CARD_CUE = Cue(r"card|visa|mastercard|amex|american express|discover|cc", NAMES)
_REFERENCE_CUE = Cue(
    r"deals?|contracts?|invoices?|orders?|tickets?|trades?|meters?|docket|case|ref|reference|po|is[bs]n|tracking"
    r"|sections?|pages?|pp|patent|part|serial|id|confirmation|account|acct|code|check|policy|claim|transaction",
    LIST,
)
_RANGE_CUE = Cue("from|between")
_UNIT = re.compile(r"\s?(?:mwh?|kwh?|mmbtu|dth|mcf|barrels|shares|units|dollars|tons|feet|ppm|mg|range)\b", re.I)
_DATE_OR_PRICE = re.compile(
    r"\d{1,4}([-./])\d\d?\1\d{1,4}(?![-./]?\d)|(?:19|20)\d\d(?:[01]\d[0-3]\d|\W{1,3}(?:19|20)\d\d)$"
    r"|\d+\.\d\d\b(?!\.)|\d{3,4} ?- ?\d{3}$"
)


def _digits(count: int) -> str:
    return r"\d" + r"\s?\d" * (count - 1)


def _is_reference(match: re.Match[str]) -> bool:
    """In "ask about the order at ...", the number is not the order's."""
    cue = _REFERENCE_CUE.before(match)
    return bool(cue) and " at" not in cue and not match[0].startswith("+")


def _is_amount(match: re.Match[str]) -> bool:
    return bool(_UNIT.match(match.string, match.end()))


def _is_card(match: re.Match[str]) -> bool:
    digits = [int(character) for character in match[0] if character.isdecimal()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return bool(_CARD_CUE.before(match)) or (luhn % 10 == 0 and not _is_reference(match))


def _is_spaced_card(match: re.Match[str]) -> bool:
    """OCR leaves a group of four whole, or parts every digit. Pairs and threes are a row of figures."""
    return _is_card(match) and bool(re.search(r"\d{4}", match[0]) or not re.search(r"\d\d", match[0]))


def _stands_alone(match: re.Match[str]) -> bool:
    """Groups parted by spaces alone are also how a row of figures looks."""
    before, after = match.string[max(0, match.start() - 2) : match.start()], match.string[match.end() : match.end() + 2]
    in_row = before[:1].isdigit() or after[1:].isdigit() or match[0].endswith("000")
    is_other = in_row or _is_reference(match) or _is_amount(match)
    return match[0].startswith("+") or bool(_PHONE_CUE.before(match)) or not is_other


def _is_international(match: re.Match[str]) -> bool:
    """A plus also marks a gain."""
    is_gain = re.fullmatch(r"\+ ?(?:\d+\.\d+|\d{1,3}(?: \d{3})? 000)", match[0])
    return not is_gain and sum(map(str.isdigit, match[0])) >= 8 and not _is_reference(match)


def _is_national(match: re.Match[str]) -> bool:
    """Pairs that only rise are months, weeks or lottery numbers."""
    groups = re.findall(r"\d+", match[0])
    is_series = len(groups) == 5 and groups == sorted(set(groups)) and not _PHONE_CUE.before(match)
    return sum(map(len, groups)) >= 10 and not is_series and _stands_alone(match)


def _is_local_phone(match: re.Match[str]) -> bool:
    """Seven digits are also a range or a deal's number."""
    is_range = (match[0].endswith("00") and match[0][2] in "05") or _is_amount(match) or _RANGE_CUE.before(match)
    return bool(_PHONE_CUE.before(match)) or not (is_range or _REFERENCE_CUE.before(match))


def _is_announced_phone(match: re.Match[str]) -> bool:
    is_other = _DATE_OR_PRICE.match(match[0]) or _is_amount(match) or match[0].endswith("00000")
    return not is_other and bool(_PHONE_CUE.before(match))


def _spelling(kind: str, pattern: str, holds: Check = bool, start: str = _START) -> Spelling:
    return Spelling(kind, f"{start}(?:{pattern}){_END}", holds)


# Where two spellings overlap, the earlier one here wins.
_SPELLINGS = [
    _spelling("card", rf"[2-6]\d{{3}}(?:{_BREAK}?\d{{4}}){{3}}|3\d{{3}}{_BREAK}?\d{{6}}{_BREAK}?\d{{4,5}}", _is_card),
    _spelling("card", rf"[2-6](?:{_BREAK}?\d){{12,18}}", _CARD_CUE.before, _LOOSE_START),
    _spelling("card", r"[3-6](?:[ -]{0,3}\d){14,15}|4\d{12}", _is_spaced_card),
    _spelling(
        "ssn",
        rf"{_digits(3)}{GAP}{_DASH}{GAP}{_digits(2)}{GAP}{_DASH}{GAP}{_digits(4)}",
        lambda match: not _is_reference(match) or _SSN_CUE.before(match),
    ),
    _spelling("ssn", rf"\d(?:{_BREAK}?\d){{8}}", _SSN_CUE.before, _LOOSE_START),
    _spelling(
        "ssn", rf"\d{{3}}{_BREAK}\d\d{_BREAK}\d{{4}}", lambda match: "/" not in match[0] and _stands_alone(match)
    ),
    # +44 (0)20 7946 0958, 011 44 20 7946 0958
    _spelling(
        "phone",
        rf"(?:\(?[+＋] ?|011{_BREAK}?\(?|00(?=[1-9]\d?[ -]))[2-9]\d{{0,2}}\)?"
        rf"(?:{_BREAK}?(?:\(\d{{1,4}}\){_BREAK}?)?\d){{6,12}}{_EXTENSION}",
        _is_international,
        rf"(?:(?<!\b1)(?=\+)|{_START})",
    ),
    # 020 7946 0958, 44-171-496-0958, (02) 5550 1234, 01.99.00.12.34
    _spelling(
        "phone",
        r"(?:(?:(?:44|\(44\))[ -](?:\(?0\)?)? ?|\(?0)[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]?\d{3,4}"
        rf"|0[1-9](?:[ .-]\d\d){{4}}|0[1-9]\d{{9}}){_EXTENSION}",
        _is_national,
    ),
    # (212) 555-0142, 212.555.0142
    _spelling(
        "phone",
        rf"{_COUNTRY}(?:[(\[] ?{_digits(3)} ?[)\]]{_BREAK}?{_digits(3)}{_BREAK}?|\d{{3}}\){_BREAK}?\d{{3}}{_BREAK}"
        rf"|\d{{3}}{_MARK}\d{{3}}{_BREAK}|\d{{3}}{_BREAK}\d{{3}}{_MARK}){_digits(4)}{_EXTENSION}",
        lambda match: ")" in match[0] or not _is_reference(match),
        _LOOSE_START,
    ),
    _spelling("phone", rf"{_COUNTRY}{_digits(3)}{_MARK}{_digits(3)}{_MARK}{_digits(4)}", _stands_alone),
    # 212 555 0142, 212_555_0142, 2125550142
    _spelling(
        "phone",
        rf"{_COUNTRY}[2-9]\d\d(?:\s{{1,3}}\d{{3}}\s{{1,3}}\d{{4}}|_\d{{3}}_\d{{4}}"
        rf"|[- ]\d{{7}}|[2-9]\d\d ?\d{{4}}){_EXTENSION}",
        _stands_alone,
    ),
    _spelling("phone", r"\(\d{1,4}(?: \d{1,3})?\) ?\d{3,4}-\d{4}|(?:\d\d-)?\d{1,3}-\d{4}-\d{4}", _stands_alone),
    _spelling("phone", r"(?:1-)?8(?:00|88|77|66)-(?=[\d-]{0,5}[A-Z])[A-Z\d](?:-?[A-Z\d]){6,9}\b"),
    _spelling("phone", rf"\(?\d(?:\)?{_BREAK}?\(?\d){{6,14}}{_EXTENSION}", _is_announced_phone),
    _spelling("phone", rf"[2-9]\d\d{_DASH}\s?\d{{4}}{_EXTENSION}", _is_local_phone),
    # An extension alone, but not "a lease extension 2003" or "10 x 25000".
    _spelling(
        "phone",
        rf"(?:{_EXT}|(?<!\d )[xX][.-]? ?)(?:\d-\d{{4}}|\d{{5}})|x\d{{4}}"
        rf"|(?!(?i:extension) (?:\d\d|19\d\d|20\d\d)\b){_EXT}\d{{2,4}}",
    ),
    _spelling("phone", r"\d-\d{4}", _PHONE_CUE.before),
]


def number_spellings(text: str) -> list[Spelling]:
    """Those worth looking for in the text, which for most texts is none."""
    return _SPELLINGS if _SIGN.search(text) else []


def with_digits_restored(text: str) -> str:
    """The text with a digit for each l, I and O that OCR read within a number."""
    return _MISREAD_DIGIT.sub(lambda match: "0" if match[0] == "O" else "1", text)
