"""E-mail addresses, as they are typed, wrapped, misread and disguised."""

import re

from sensicorpus.text.lexicon import FUNCTION_WORDS, word_set
from sensicorpus.text.personal.patterns import GAP, NAMES, Cue, Recogniser, Spelling


def _disguised(word: str) -> str:
    return rf"(?:\s?[\[({{<]\s?(?i:{word})\s?[\])}}>]\s?|[_-](?i:{word})[_-])"


_SPELLED_DOT = rf"(?:{_disguised('dot')}|\s(?i:dot)\s)"
_DOT = rf"(?:\.|{_SPELLED_DOT})"
_AT = rf"(?:{GAP}[@＠]{GAP}|%40|{_disguised('at')})"
_MAILBOX = (
    # In brackets, a name before a space is still part of the address.
    rf"(?<![\w.+%-])(?:(?<=[<\[])\w{{1,30}}\.\s|(?:\w{{1,30}}+(?:{_SPELLED_DOT}|\s\.\s)){{1,3}})?"
    r"(?P<mailbox>\w[\w.+%'’&=-]{0,63})"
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
))"""
_INTERNAL = rf"{_MAILBOX}(?<=[^\W\d]{{2}})@(?P<host>[A-Za-z]\w{{2,40}})\b"
_SPLIT_MAILBOX = rf"(?<![\w.@-])(?P<first>[^\W\d]{{1,30}}+)\.\s{{1,2}}{_ADDRESS}"
_LETTER_SPACED = r"(?<!\S)(?:[\w.] ){1,64}@(?: [\w-](?: \.)?){1,64} (?:c o m|o r g|n e t|g o v|e d u)\b"
_IN_WORDS = rf"{_MAILBOX}\s(?i:at)\s(?P<host>{_LABEL})(?:{_DOT}{_LABEL}){{0,3}}{_DOT}(?i:{_ENDING}|[a-z]{{2}}\b)"

_SIGN = r"[@＠©]|%40|at(?:(?<=\sat)\s[\w-]{1,63}+(?:\.[a-z]|\W{1,3}dot\b)|(?<![a-z]at)\s?[\])}>_-])"
_CUE = Cue(r"e-?mail(?:ed)?|mail|address|write|contact|reach(?:ed)?|cc", NAMES)
_MAIL_HOSTS = ("gmail", "hotmail")
# What leads up to an address, as in "send it to", "mine is" and "reach her at".
_LEAD_IN = re.compile(
    r"(?:^|[:(<\[;]\s?|\b(?i:to|at|is|use|try|from|or|cc|copy|ask|wrote|e-?mail|mail|contact|address)\s)$"
)
# Words that take "at" and a web site, or that end a sentence after "to". Endings tell most others.
_NOT_NAMES = FUNCTION_WORDS | word_set("""
    look see go work shop register apply order buy sell bid pay book browse search read view watch listen vote sign
    trade start stay stop check log login enroll subscribe download post comment donate visit find learn get meet
    online live free now today more one back down over still only best first home found seen sold held kept known
    come know say call help reply follow discuss attend review confirm respond done fine good right wrong true ok
""")
_WORD_ENDING = re.compile(r"\w{3}(?:ed|ing|able|ible|ment|tion|ers|ies|ly)$")


def _could_be_name(word: str) -> bool:
    return word.lower() not in _NOT_NAMES and not _WORD_ENDING.search(word)


def _has_lead_in(match: re.Match[str]) -> bool:
    return bool(_LEAD_IN.search(match.string, max(0, match.start() - 10), match.start()))


def _is_one_address(match: re.Match[str]) -> bool:
    """In "Ask Bo. ada@example.com is wrong", the stop ends a sentence."""
    first = match["first"]
    is_like_the_rest = first.islower() == match["mailbox"][0].islower() and (first.islower() or match.start() > 0)
    return is_like_the_rest and "." not in match["mailbox"] and _could_be_name(first) and _has_lead_in(match)


def _is_internal(match: re.Match[str]) -> bool:
    """Signs and brands also write "at" so, between two words with capitals."""
    is_title = all(word.isalpha() and word.istitle() for word in match.group("mailbox", "host"))
    is_routed = match.string.startswith("@", match.end()) or match.string.endswith(("@", "/"), 0, match.start())
    return not is_title or is_routed or bool(_CUE.before(match))


def _is_meant(match: re.Match[str]) -> bool:
    """People also "look at example.com" and "work at a dot com"."""
    mailbox, host = match["mailbox"].lower(), match["host"].lower()
    if mailbox in FUNCTION_WORDS or host in FUNCTION_WORDS:
        return False
    is_disguised = re.search(_SPELLED_DOT, match[0])
    if is_disguised or re.search(r"[a-z][._\d]\w", mailbox) or _CUE.before(match) or host in _MAIL_HOSTS:
        return True
    is_site = host == "www" or match.string.startswith("/", match.end())
    return not is_site and match[0].islower() and _could_be_name(mailbox) and _has_lead_in(match)


RECOGNISERS = [
    Recogniser(
        "email",
        [
            Spelling(_LETTER_SPACED, needs=_SIGN),
            Spelling(_SPLIT_MAILBOX, _is_one_address, needs=_SIGN),
            Spelling(_ADDRESS, needs=_SIGN),
            Spelling(_INTERNAL, _is_internal, needs=_SIGN),
            Spelling(_IN_WORDS, _is_meant, needs=_SIGN),
        ],
        masks=["Write to «ada@example.com» or «bo at example dot org».", "It went to «una.o’dea@example.org» instead."],
        leaves=["Look at example.com, where we bought 50 @ 3.25."],
        rank=2,
    )
]
