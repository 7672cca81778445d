"""E-mail addresses, as they are typed, wrapped, misread and disguised."""

import re

from sensicorpus.text.lexicon import FUNCTION_WORDS
from sensicorpus.text.masking.cues import NAMES, Cue
from sensicorpus.text.masking.spellings import GAP, Spelling


def _disguised(word: str) -> str:
    return rf"(?:\s?[\[({{<]\s?(?i:{word})\s?[\])}}>]\s?|[_-](?i:{word})[_-])"


_SPELLED_DOT = rf"(?:{_disguised('dot')}|\s(?i:dot)\s)"
_DOT = rf"(?:\.|{_SPELLED_DOT})"
_AT = rf"(?:{GAP}[@＠]{GAP}|%40|{_disguised('at')})"
_MAILBOX = (
    # In brackets, a name before a space is still part of the address.
    rf"(?<![\w.+%-])(?:(?<=[<\[])\w{{1,30}}\.\s|(?:\w{{1,30}}+(?:{_SPELLED_DOT}|\s\.\s)){{1,3}})?"
    r"(?P<mailbox>\w[\w.+%'&=-]{0,63})"
)
_LABEL = r"[^\W_][\w-]{0,62}"
_COMMON_ENDING = r"(?:c\s?o\s?m|org|net|gov|edu|mil|COM|ORG|GOV|EDU)\b"
# Only countries whose codes are not English words.
_ENDING = rf"(?:{_COMMON_ENDING}|(?:uk|de|fr|nl|dk|se|ch|ca|au|nz|jp|cn|br|mx|ru|eu)\b)"
_ADDRESS = rf"""(?x:{_MAILBOX}(?:
      {_AT}(?:{_LABEL}{_DOT}){{1,6}}(?:{_COMMON_ENDING}|[^\W\d_]{{2,24}}\b)
           (?:\s?\.\s?(?:[a-z]{{2,20}}\.\s?){{0,2}}{_ENDING})?
    | (?:{_AT}|©)(?:{_LABEL}{GAP}[.,]{GAP}){{1,3}}{_ENDING}              # spaces around a dot
    | @{_LABEL}\s(?:{_LABEL}\.|(?={_COMMON_ENDING})){_COMMON_ENDING}    # a wrap in the domain, or a lost dot
    | (?:/[\w&]{{1,30}}){{1,5}}@\w{{2,30}}(?:[@.]\w{{1,30}}){{0,4}}     # Lotus Notes
    | (?<=[^\W\d]{{2}})@[A-Za-z]\w{{2,40}}\b                            # within one organisation
))"""
_LETTER_SPACED = r"(?<!\S)(?:[\w.] ){1,64}@(?: [\w-](?: \.)?){1,64} (?:c o m|o r g|n e t|g o v|e d u)\b"
_IN_WORDS = rf"{_MAILBOX}\s(?i:at)\s(?P<host>{_LABEL})(?:{_DOT}{_LABEL}){{0,3}}{_DOT}(?i:{_ENDING}|[a-z]{{2}}\b)"

_SPELLED_AT = re.compile(r"at(?:(?<=\sat)\s[\w-]{1,63}+(?:\.[a-z]|\W{1,3}dot\b)|(?<![a-z]at)\s?[\])}>_-])")
_CUE = Cue(r"e-?mail(?:ed)?|mail|address|write|contact|reach(?:ed)?|cc", NAMES)
_MAIL_HOSTS = ("gmail", "hotmail")


def _is_meant(match: re.Match[str]) -> bool:
    """People also "look at example.com" and "work at a dot com"."""
    mailbox, host = match["mailbox"].lower(), match["host"].lower()
    if mailbox in FUNCTION_WORDS or host in FUNCTION_WORDS:
        return False
    is_disguised = bool(re.search(_SPELLED_DOT, match[0]))
    return is_disguised or bool(re.search(r"[a-z][._\d]\w", mailbox) or _CUE.before(match)) or host in _MAIL_HOSTS


_SPELLINGS = [
    Spelling("email", re.compile(_LETTER_SPACED)),
    Spelling("email", re.compile(_ADDRESS)),
    Spelling("email", re.compile(_IN_WORDS), _is_meant),
]


def address_spellings(text: str) -> list[Spelling]:
    """Those worth looking for in the text, which for most texts is none."""
    has_sign = "@" in text or "＠" in text or "©" in text or "%40" in text or _SPELLED_AT.search(text.lower())
    return _SPELLINGS if has_sign else []
