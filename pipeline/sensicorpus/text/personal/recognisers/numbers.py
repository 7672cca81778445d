"""Phone, social-security and payment-card numbers, as against prices, dates and references."""

import re

from stdnum import luhn

from sensicorpus.text.personal.patterns import DASH, DATE, GAP, LIST, NAMES, Check, Cue, Recogniser, Spelling

_MARK = rf"{GAP}(?:{DASH}{{1,2}}|[./·]){GAP}"
_BREAK = rf"(?:{_MARK}|\s{{1,3}})"
# A number may touch a word, as in "SSN123456789", only where its form or that word leaves no doubt.
_LOOSE_START = r"(?=[\d(\[+])(?<![\d$€£])(?<![$€£] )(?<!\d[.,])"
_START = rf"(?=[\d(+＋xXeE])(?<![\w$€£=])(?<![$€£] )(?<!\d[.,/])(?<!\d{DASH})"
_END = rf"(?![\d%])(?![.,]\d)(?!{DASH}\d)"
_COUNTRY = rf"(?:(?:\+ ?|00)?1(?:{_BREAK}|\+)?)?"
_EXT = r"(?i:ext(?:\.|n\.?|ension)?):? ?#? ?"
_EXTENSION = rf"(?:,? ?(?:[xX]\.? ?|{_EXT})\d{{1,5}}\b)?"

_SEVEN_DIGITS = r"\d(?:\D{0,9}\d){6}"

_PHONE_CUE = Cue(
    r"(?:tele|cell)?phone|tel|ph|fax|facsimile|cell|mobile|mob|pager|call|dial|reached|reach|ext|extension|voice"
    r"|text (?:me|us)|whatsapp|sms|ring|(?:my|his|her|home|work|office|direct|contact) number",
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
_PRICE_OR_RANGE = re.compile(r"\d+\.\d\d\b(?!\.)|\d{3,4} ?- ?\d{3}$")
# What leads up to a number that is there to be dialled.
_LEAD_IN = re.compile(r"(?i)(?:\b(?:at|on|to|or|is|use|try|registered|desk|office|home|work)\b:?|\b[tmfp]:)\s{1,2}$")


def _digits(count: int) -> str:
    return r"\d" + r"\s?\d" * (count - 1)


def _is_reference(match: re.Match[str]) -> bool:
    """In "ask about the order at ...", the number is not the order's."""
    cue = _REFERENCE_CUE.before(match)
    return bool(cue) and " at" not in cue and not match[0].startswith("+")


def _is_amount(match: re.Match[str]) -> bool:
    return bool(_UNIT.match(match.string, match.end()))


def _is_card(match: re.Match[str]) -> bool:
    is_valid = luhn.is_valid("".join(filter(str.isdecimal, match[0])))
    return bool(_CARD_CUE.before(match)) or (is_valid and not _is_reference(match))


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
    is_other = (
        DATE.match(match[0]) or _PRICE_OR_RANGE.match(match[0]) or _is_amount(match) or match[0].endswith("00000")
    )
    return not is_other and bool(_PHONE_CUE.before(match))


def _is_led_in_phone(match: re.Match[str]) -> bool:
    """Other countries group the digits in many ways. Thousands are grouped in threes, and figures are often round."""
    groups = re.findall(r"\d+", match[0])
    is_range = len(groups) == 2 and "-" in match[0] and len(groups[0]) == len(groups[1])
    is_years = all(re.fullmatch(r"(?:19|20)\d\d", group) for group in groups)
    is_other = is_range or is_years or DATE.match(match[0]) or match[0].endswith("00") or not _stands_alone(match)
    is_led_in = _LEAD_IN.search(match.string, max(0, match.start() - 15), match.start())
    return bool(is_led_in) and 7 <= sum(map(len, groups)) <= 13 and not is_other


def _spelling(pattern: str, holds: Check = bool, start: str = _START, needs: str = _SEVEN_DIGITS) -> Spelling:
    return Spelling(f"{start}(?:{pattern}){_END}", holds, needs)


_CARDS = [
    _spelling(rf"[2-6]\d{{3}}(?:{_BREAK}?\d{{4}}){{3}}|3\d{{3}}{_BREAK}?\d{{6}}{_BREAK}?\d{{4,5}}", _is_card),
    _spelling(rf"[1-6](?:{_BREAK}?\d){{11,18}}|0\d{{11}}", _CARD_CUE.before, _LOOSE_START),
    _spelling(r"[3-6](?:[ -]{0,3}\d){14,15}|[2-6]\d{12,18}", _is_spaced_card),
]
_SSNS = [
    _spelling(r"(?:\d{3}-\d\d-\d{4}){2,4}"),  # pasted one after another
    _spelling(
        rf"{_digits(3)}{GAP}{DASH}{GAP}{_digits(2)}{GAP}{DASH}{GAP}{_digits(4)}",
        lambda match: not _is_reference(match) or _SSN_CUE.before(match),
    ),
    _spelling(rf"\d(?:{_BREAK}?\d){{8}}", _SSN_CUE.before, _LOOSE_START),
    _spelling(rf"\d{{3}}{_BREAK}\d\d{_BREAK}\d{{4}}", lambda match: "/" not in match[0] and _stands_alone(match)),
]
_PHONES = [
    # +44 (0)20 7946 0958, 011 44 20 7946 0958
    _spelling(
        rf"(?:\(?[+＋] ?|011{_BREAK}?\(?|00(?=[1-9]\d?[ -]))[2-9]\d{{0,2}}\)?"
        rf"(?:{_BREAK}?(?:\(\d{{1,4}}\){_BREAK}?)?\d){{6,12}}{_EXTENSION}",
        _is_international,
        rf"(?:(?<!\b1)(?=\+)|{_START})",
    ),
    # 020 7946 0958, 44-171-496-0958, (02) 5550 1234, 01.99.00.12.34
    _spelling(
        r"(?:(?:(?:44|\(44\))[ -](?:\(?0\)?)? ?|\(?0)[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]?\d{3,4}"
        rf"|0[1-9](?:[ .-]\d\d){{4}}|0[1-9]\d{{9}}){_EXTENSION}",
        _is_national,
    ),
    # (212) 555-0142, 212.555.0142
    _spelling(
        rf"{_COUNTRY}(?:[(\[] ?{_digits(3)} ?[)\]]{_BREAK}?{_digits(3)}{_BREAK}?|\d{{3}}\){_BREAK}?\d{{3}}{_BREAK}"
        rf"|\d{{3}}{_MARK}\d{{3}}{_BREAK}|\d{{3}}{_BREAK}\d{{3}}{_MARK}){_digits(4)}{_EXTENSION}",
        lambda match: ")" in match[0] or not _is_reference(match),
        _LOOSE_START,
    ),
    _spelling(rf"{_COUNTRY}{_digits(3)}{_MARK}{_digits(3)}{_MARK}{_digits(4)}", _stands_alone),
    # 212 555 0142, 212_555_0142, 2125550142
    _spelling(
        rf"{_COUNTRY}[2-9]\d\d(?:\s{{1,3}}\d{{3}}\s{{1,3}}\d{{4}}|_\d{{3}}_\d{{4}}"
        rf"|[- ]\d{{7}}|[2-9]\d\d ?\d{{4}}){_EXTENSION}",
        _stands_alone,
    ),
    _spelling(r"\(\d{1,4}(?: \d{1,3})?\) ?\d{3,4}-\d{4}|(?:\d\d-)?\d{1,3}-\d{4}-\d{4}", _stands_alone),
    _spelling(r"(?:1-)?8(?:00|88|77|66)-(?=[\d-]{0,5}[A-Z])[A-Z\d](?:-?[A-Z\d]){6,9}\b", needs=r"\d-"),
    _spelling(rf"\(?\d(?:\)?{_BREAK}?\(?\d){{6,14}}{_EXTENSION}", _is_announced_phone),
    _spelling(rf"[2-9]\d\d{DASH}\s?\d{{4}}{_EXTENSION}", _is_local_phone),
    # An extension alone, but not "a lease extension 2003" or "10 x 25000".
    _spelling(
        rf"(?:{_EXT}|(?<!\d )[xX][.-]? ?)(?:\d-\d{{4}}|\d{{5}})|x\d{{4}}"
        rf"|(?!(?i:extension) (?:\d\d|19\d\d|20\d\d)\b){_EXT}\d{{2,4}}",
        needs=r"x.{0,12}\d",
    ),
    _spelling(r"\d-\d{4}", _PHONE_CUE.before, needs=r"\d-"),
    # 98765 43210, 030/23125 456, (08) 123-456
    _spelling(r"(?:\(\d{1,5}\) ?|\d{1,5}[ /-])\d{2,8}(?:[ -]\d{2,5}){0,3}", _is_led_in_phone),
]

RECOGNISERS = [
    Recogniser(
        "card",
        _CARDS,
        masks=["She paid with «4111 1111 1111 1111».", "My card number is «501800000009»."],
        leaves=["Deal 4111111111111111 was booked."],
        rank=20,
    ),
    Recogniser(
        "ssn",
        _SSNS,
        masks=["His SSN is «123456789», not «123-45-6789».", "It read «123-45-6789987-65-4321» in the end."],
        leaves=["Order 123456789 has come."],
        rank=21,
    ),
    Recogniser(
        "phone",
        _PHONES,
        masks=["Try «(212) 555-0142» or «+44 20 7946 0958».", "Get her on «91234 56789», or on «089/99998 123»."],
        leaves=["Output rose to 500-1000 MW in 1999-2000, and to 1 250 000 later."],
        rank=22,
    ),
]
