"""IBANs, and the numbers of bank and other accounts."""

import re

from stdnum import iban

from sensicorpus.text.personal.patterns import CODE, DATE, LIST, Label, Recogniser, Spelling, has_digits

_IBAN = (
    r"(?i)\b[a-z]{2}\d\d(?:[a-z\d]{11,30}"
    r"|(?:[\s-]{1,2}[a-z\d]{4}){2}(?:[\s-]{1,2}(?=[a-z]{0,3}\d)[a-z\d]{1,4}){1,6})\b"
)
_IBAN_CUE = Label("iban")
_CUE = Label(r"accounts?|accts?|a/c|routing|aba|sort code|bsb|transit|checking|savings", f"{LIST}|transit|routing|code")


def _is_iban(match: re.Match[str]) -> bool:
    return iban.is_valid("".join(match[0].split()), check_country=False) or bool(_IBAN_CUE.before(match))


def _is_account(match: re.Match[str]) -> bool:
    cue = _CUE.before(match).lower()
    return bool(cue) and has_digits(match, 4 if "ending" in cue else 5) and ("sort" in cue or not DATE.match(match[0]))


RECOGNISERS = [
    Recogniser(
        "iban",
        [Spelling(_IBAN, _is_iban, needs=r"\d")],
        masks=[
            "Pay it into «DE89 3704 0044 0532 0130 00» from May.",
            "mine is «nl91abna0417164300», thanks",
            "The IBAN is «GB00 TEST 1111 2222 3333 44».",
        ],
        leaves=["Part AB12CDEF3456GHIJ7890 is late."],
        rank=5,
    ),
    Recogniser(
        "account",
        [Spelling(CODE, _is_account, needs="acc|a/c|routing|aba|sort|bsb|transit|checking|savings")],
        masks=[
            "Use account no. «00441122» and sort code «20-11-07» for it.",
            "The routing number is «021000999», acct #«5550-1422-17».",
            "It left the account ending in «4471» on Monday.",
        ],
        leaves=["The account was $12,500 short in 2001.", "These accounts 2000-2001 are late."],
        rank=15,
    ),
]
