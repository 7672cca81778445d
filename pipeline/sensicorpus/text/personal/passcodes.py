"""Passwords, PINs, and the numbers that open a conference call."""

import re

from sensicorpus.text.personal.cues import NAMES, Cue
from sensicorpus.text.personal.spellings import Spelling

_CALL = r"access|conference|participant|attendee|guest|host|leader|moderator|chair(?:person)?|entry|bridge|security"
_CUE = Cue(
    rf"pass[ -]?(?:code|word)s?|pins?(?: code)?|(?:{_CALL})(?:'?s)? (?:code|pin)|(?:conference|meeting) id",
    f"{NAMES}|only|will|be|same|call|today|now|everyone|else|all|others?",
)
# Not the start of a price, a date, a time or a phone number.
_DIGITS = r"(?<![\w$€£.,/-])(?:\d{3,4}(?:[ -]\d{3,4}){1,3}|\d{3,12})(?![\w%]|[.,/:-]\d)"
_SIGNS = ("pass", "pin", "code", " id", ",,")


def _is_announced(match: re.Match[str]) -> bool:
    """One also pins things on a year, and calls a number for the passcode."""
    cue = _CUE.before(match)
    return bool(cue) and not re.search(r"\b(?:at|on)\b|^pins? (?:the|for|to|of)\W*$|\w{3}[.?!] ", cue)


_SPELLINGS = [
    Spelling("passcode", _DIGITS, _is_announced),
    # Right after the number to dial.
    Spelling("passcode", r"(?:(?<=\d{4}, code )|(?<=\d{4} code ))\d{4,12}\b|(?:(?<=,,)|(?<=,,\*))\d{4,12}(?=#)"),
]


_PASSWORD_CUE = re.compile(
    r"(?i:\bpass(?:word|phrase|code))(?: for(?: \S{1,20}){1,3}?)?"
    r"(?: (?:is|was|will be)(?: now)?:?| ?(?P<sign>[:=])) ?(?P<quote>[\"'“‘])?$"
)
_PASSWORD_SIGN = re.compile("ass(?:word|phrase|code)|ASS(?:WORD|PHRASE|CODE)")
# A figure, a sign or a capital within it tells a password from a word.
_NO_WORD = re.compile(r"[^A-Za-z'’-]|[a-z][A-Z]")


def _is_password(match: re.Match[str]) -> bool:
    """A plain word is one only in quotes, or as all that follows "password:"."""
    cue = _PASSWORD_CUE.search(match.string, max(0, match.start() - 80), match.start())
    is_last = len(match.string) - match.end() < 2
    return bool(cue and (_NO_WORD.search(match[0]) or cue["quote"] or (cue["sign"] and is_last)))


_PASSWORD = Spelling(
    "passcode",
    r"""(?<=[ :="'“‘])(?!https?:)[^\s|\[("'“‘][^\s|]{2,38}[^\s|.,;:)?"'”’](?=[.,;:)?"'”’]{0,3}(?:\s|$))""",
    _is_password,
)


def password_spellings(text: str) -> list[Spelling]:
    """Unlike the others, this one needs no digit."""
    return [_PASSWORD] if ("ass" in text or "ASS" in text) and _PASSWORD_SIGN.search(text) else []


def passcode_spellings(text: str) -> list[Spelling]:
    """Those worth looking for in the text, which for most texts is none."""
    return _SPELLINGS if any(map(text.lower().__contains__, _SIGNS)) else []
