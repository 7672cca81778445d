"""Checks on one sentence: is it prose, and is it free of boilerplate?"""

import re
from collections.abc import Sequence
from itertools import filterfalse

from sensicorpus.text.lexicon import FUNCTION_WORDS, word_set

_RESIDUE = re.compile(
    r"""(?<![\w-])(?<!\ba\ )(?:From|FROM|Sent|SENT|Sent\ by|To|TO|[Cc]c|CC|[Bb]cc|Subject|SUBJECT|Attachments?|Importance
            |Message-I[Dd]|Reply-To|Content-Type|X-[A-Z][\w-]{1,20})\ ?:(?!\ ?Mail\b)
    | -\ ?Original\ Message | Original\ Message\ ?- | Forwarded\ by\ [A-Z] | \bwrote\ ?:\ ?$ | \[\ ?mailto\ ?:
    | ^On\ .{5,40}\d:\d\d\ [AP]M\ ?,\ ["`] | \ on\ \d\d/\d\d/\d{2,4}\ \d\d:\d\d:\d\d\ [AP]M$ | See\ attached\ file\ ?:
    | /[A-Z]{2,20}\ ?@\ ?[A-Z]{2} | =20\b | \(\ ?cid\ ?:\ ?\d
    | \b[A-Z]{4,20}[ _-]?0\d{5,9}\b | \bPage\ \d{1,4}\ of\ \d | \(\ ?b\ ?\)\ ?\(\ ?[1-9]\ ?\)\ ?$
    | UNCLASSIFIED | RELEASE\ IN\ (?:PART|FULL)
    | (?:CONFIDENTIAL|Confidential)\W{1,5}(?i:(?:produced\ )?subject\ to\ protective\ order)
    | EDRM\ Enron | ZL\ Technologies | (?i:\bnot\ the\ intended\ recipient)""",
    re.VERBOSE,
)
# A sentence with none of these is not searched, which saves most of the time.
_SIGNS_OF_RESIDUE = word_set(": @ = ( 0 Original Forwarded Page UNCL RELEASE EDRM ZL rotective ROTECTIVE ecipient")
_CODE = re.compile(
    r"[<=&{}|](?:(?<=<)/?[a-zA-Z]{1,10}(?: \w{1,20}=|/?>)|(?<=[{}])$|(?<=\w=)[\"'#]|nbsp|(?<==)=|(?<=\|)\|)"
)
# What random bytes turn into in Windows-1252, and what text rarely has between its letters.
_STRAY_SIGN = re.compile(
    "[\ufffd¡¢¤¥¦¨ª¬¯±²³´µ¶¸¹º¼½¾×÷ƒ†‡ˆ‰Š‹ŒŽ˜›žŸÐÞðþ‚„]|(?<=[a-zà-ÿ\\d])[À-Þ]|[À-ÿ](?=[$%&*+<=>@^`{|}~\\\\])"
)
_WORD = re.compile(r"(?<!\S)[(\"'“‘„]?[^\W\d_][^\W\dA-ZÀ-Þ_]{2,}[,.;:)\"'”’]?(?!\S)")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_LINKS = ("http:", "https:", "ftp:", "www.")
_CONTACTS = ("[EMAIL]", "[PHONE]")
_CREDITS = re.compile(
    r"(?:, |-- |DATED?: )\d\d?/\d\d?/\d\d|(?:, |DATED?: )[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d, \d{4},|\d words\b|/s/"
    r"|\bB[Yy] [A-Z]{3}|, (?:\w{1,20} )?(?:Director|President|Manager|Chief|Counsel|Writer|Editor|Suite|Inc|[A-Z]{2}\b)"
)
_LABEL_SIGNS = re.compile(r"[,()|/#\[\]]|\d{3}")
_TIMETABLE = re.compile(r"\d\d?[:.-]\d\d ?(?:[ap]\.?(?:m|in)|[AP]M)\b")
_ENDINGS = (".", "?", "!", ":", '"', "”")


def word_count(tokens: Sequence[str]) -> int:
    """How many tokens hold a letter or a digit."""
    return len(tokens) - sum(1 for token in filterfalse(str.isalnum, tokens) if not any(map(str.isalnum, token)))


def is_garbled(text: str) -> bool:
    """Whether the text is bytes that were never characters. Real words in any script speak against that."""
    strays = 0 if text.isascii() else len(_STRAY_SIGN.findall(text))
    return strays > 1 and strays > 0.03 * len(text) and sum(map(len, _WORD.findall(text))) < 0.3 * len(text)


def has_residue(text: str) -> bool:
    """Whether a sentence holds a header field, a stamp or a notice. Its tokens may be parted by spaces."""
    return any(map(text.__contains__, _SIGNS_OF_RESIDUE)) and bool(_RESIDUE.search(text))


def junk_reason(text: str, tokens: Sequence[str]) -> str:
    """Why a sentence is not prose, or "" if it is."""
    if has_residue(text):
        return "residue"
    if is_garbled(text):
        return "garbled"
    if _CODE.search(text):
        return "markup"
    lower = sum(map(str.islower, tokens))
    if lower > 0.6 * len(tokens) and lower > 7:
        return ""
    words = [token for token in tokens if _LETTERS.search(token) and not token.startswith(_LINKS + _CONTACTS)]
    if len(words) < 0.5 * word_count(tokens) or (len(words) < 4 and any(link in text for link in _LINKS)):
        return "not_prose"
    linking = sum(word.lower() in FUNCTION_WORDS for word in words)
    scraps = sum(len(token) < 3 and token.isascii() and token.isalpha() for token in tokens)
    if scraps - linking > 0.45 * word_count(tokens):
        return "garbled"
    has_contact = any(contact in text for contact in _CONTACTS)
    if has_contact and not linking:
        return "contact_details"
    if text.endswith(_ENDINGS):
        return ""
    if _TIMETABLE.match(text) and lower < 0.5 * len(tokens):
        return "not_prose"
    if linking > 0.2 * len(words):
        return ""
    figures = sum(token[-1].isdigit() for token in tokens)
    if figures > 2 and figures > 0.3 * len(words):
        return "not_prose"
    # Capitalised words with little to link them: a byline, a citation, a caption, an address or a list of names.
    is_list = len(words) > 15 or text.count(",") > 2 or has_contact or _CREDITS.search(text)
    is_list = is_list or (not linking and (text.isupper() or _LABEL_SIGNS.search(text)))
    return "name_list" if is_list and sum(word[0].isupper() for word in words) >= 0.7 * len(words) else ""
