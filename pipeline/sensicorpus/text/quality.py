"""Checks on one sentence: is it prose, and is it free of boilerplate?"""

import re
from collections.abc import Sequence
from itertools import filterfalse

from sensicorpus.text.lexicon import CLAUSE_WORDS, FUNCTION_WORDS, word_set

_RESIDUE = re.compile(
    r"""(?<![\w-])(?<!\ba\ )(?:From|FROM|Sent|SENT|Sent\ by|To|TO|[Cc]c|CC|[Bb]cc|Subject|SUBJECT|Attachments?
        |Importance|Message-I[Dd]|Reply-To|Content-Type|X-[A-Z][\w-]{1,20})\ ?:(?!\ ?Mail\b)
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
    r"\d\d?/\d\d?/\d\d|(?:, |DATED?: )[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d, \d{4},|\d words\b|/s/|\bB[Yy] [A-Z]{3}| v\. "
    r"|, (?:\w{1,20} ){0,2}(?:Director|President|Manager|Chief|Counsel|Writer|Editor|Bureau|Suite|ESQ)|, [A-Z]{2}\b"
    r"|\b(?:Inc|[Ll]td|LL[CP]|Corp|Corporation|Limited)\.?$|^The Hon\.|^\d\d?[:.-]\d\d ?(?:[ap]\.?(?:m|in)|[AP]M)\b"
)
_LABEL_SIGNS = re.compile(r",[^,]*,|[()|/#%\[\]]|\d{3}|\dx\d")
# A stop that ends a sentence, not one that ends an abbreviation.
_CLOSED = re.compile(r"""(?:[?!:]|(?<!\.\w)(?<!Inc|Ltd|ltd)(?<!Corp)\.)["'”’)]{0,2}$|["”]$""")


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
    return "" if lower > 0.6 * len(tokens) and lower > 7 else _fragment_reason(text, tokens)


def _fragment_reason(text: str, tokens: Sequence[str]) -> str:
    """Why a run of capitals and figures is no statement. Headings and subjects in plain words pass."""
    count = word_count(tokens)
    words = [token for token in tokens if _LETTERS.search(token) and not token.startswith(_LINKS + _CONTACTS)]
    if len(words) < 0.5 * count or (len(words) < 4 and any(link in text for link in _LINKS)):
        return "not_prose"
    linking = sum(word.lower() in FUNCTION_WORDS for word in words)
    if sum(len(token) < 3 and token.isascii() and token.isalpha() for token in tokens) - linking > 0.45 * count:
        return "garbled"
    has_contact = any(contact in text for contact in _CONTACTS)
    if has_contact and not linking:
        return "contact_details"
    if any(word.lower() in CLAUSE_WORDS and word not in ("IT", "US", "May") for word in words) or "I" in tokens:
        return ""
    figures = sum(token[-1].isdigit() or token[0].isdigit() for token in tokens)
    plain = sum(not word[0].isupper() and len(word) > 2 and word not in FUNCTION_WORDS for word in words)
    if _CLOSED.search(text[-10:]):
        is_citation = plain < 2 and (" v. " in text or "et al" in text or "ESQ" in text) and linking < 4
        return "citation" if is_citation else "not_prose" if figures > 2 and not plain else ""
    if figures > max(1, min(plain, 4)) and figures > 0.2 * count:
        return "not_prose"
    # A byline, a citation, a caption, an address or a list of names.
    is_list = len(words) > 15 or text.count(",") > 2 or text.count(")") > text.count("(") + 1 or has_contact
    is_label = text.isupper() or _CREDITS.search(text) or (linking < 2 and _LABEL_SIGNS.search(text))
    return "caption" if (is_list or is_label) and plain <= 0.2 * len(words) else ""
