"""Passwords, PINs, and the numbers that open a conference call."""

import re

from sensicorpus.text.personal.patterns import NAMES, Cue, Recogniser, Spelling

_CALL = r"access|conference|participant|attendee|guest|host|leader|moderator|chair(?:person)?|entry|bridge|security"
_SENT = r"verification|confirmation|authentication|authori[sz]ation|one-time|login|reset|2fa|door|alarm|gate"
_CUE = Cue(
    rf"pass[ -]?(?:code|word)s?|pins?(?: code)?|(?:{_CALL}|{_SENT})(?:'?s)? (?:code|pin)|(?:conference|meeting) id"
    r"|cv[vc]2?|otp",
    f"{NAMES}|only|will|be|same|call|today|now|everyone|else|all|others?",
)
# Not the start of a price, a date, a time or a phone number.
_DIGITS = r"(?<![\w$€£.,/-])(?:\d{3,4}(?:[ -]\d{3,4}){1,3}|\d{3,12})(?![\w%]|[.,/:-]\d)"


def _is_announced(match: re.Match[str]) -> bool:
    """One also pins things on a year, and calls a number for the passcode."""
    cue = _CUE.before(match)
    return bool(cue) and not re.search(r"\b(?:at|on)\b|^pins? (?:the|for|to|of)\W*$|\w{3}[.?!] ", cue)


_PASSWORD_CUE = re.compile(
    r"(?i:\b(?:pass(?:word|phrase|code|wd)|pwd?)\b)(?: (?:for|on|of)(?: \S{1,20}){1,3}?)?"
    r"(?:(?P<verb> (?:is|was|will be)(?: now| still)?):?| ?(?P<sign>[:=])"
    r"|(?: (?:is|was|has been|had been))?(?: changed| reset| set)? to|,?(?= )) ?(?P<quote>[\"'“‘])?$"
)
# A figure, a sign or a capital within it tells a password from a word.
_NO_WORD = re.compile(r"[^A-Za-z'’-]|[a-z][A-Z]")
_LETTERS_AND_DIGITS = re.compile(r"[A-Za-z][\W_]?\d|\d[\W_]?[A-Za-z]{3}")
_PASSWORD = r"""(?<=[ :="'“‘])(?!https?:)[^\s|\[("'“‘][^\s|]{2,38}[^\s|.,;:)?"'”’](?=[.,;:)?"'”’]{0,3}(?:\s|$))"""


def _is_password(match: re.Match[str]) -> bool:
    """A plain word is one only in quotes, or as all that follows "password:"."""
    cue = _PASSWORD_CUE.search(match.string, max(0, match.start() - 80), match.start())
    if not cue:
        return False
    if not (cue["verb"] or cue["sign"]):  # any word may follow "password", so this one must be plainly none
        return bool(cue["quote"] or _LETTERS_AND_DIGITS.search(match[0]))
    is_last = len(match.string) - match.end() < 2
    return bool(_NO_WORD.search(match[0]) or cue["quote"] or (cue["sign"] and is_last))


RECOGNISERS = [
    Recogniser(
        "passcode",
        [
            Spelling(_DIGITS, _is_announced, needs="pass|pin|code| id|cv[vc]|otp"),
            # Right after the number to dial.
            Spelling(r"(?:(?<=\d{4}, code )|(?<=\d{4} code ))\d{4,12}\b", needs="code"),
            Spelling(r"(?:(?<=,,)|(?<=,,\*))\d{4,12}(?=#)", needs=",,"),
            Spelling(_PASSWORD, _is_password, needs="pass[wpc]|pw"),
        ],
        masks=[
            "The PIN is «4471», and the password is «greenTree».",
            "I reset the password to «Bl4ckb1rd» today.",
            "Sign in as ada with password «Fern99!», or pw: «Moss-77».",
            "Your login code is «204171», and the CVV «412».",
        ],
        leaves=["Give the password to Ada before 2001.", "The password policy is case-sensitive."],
        rank=8,
    )
]
