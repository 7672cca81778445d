"""Checks on one sentence: is it prose, and is it free of boilerplate?"""

import re
from collections.abc import Sequence

from sensicorpus.text.lexicon import FUNCTION_WORDS

_RESIDUE = re.compile(
    r"""(?<![\w-])(?:From|FROM|Sent|SENT|Sent\ by|To|TO|[Cc]c|CC|[Bb]cc|Subject|SUBJECT|Attachments?|Importance
            |Message-I[Dd]|Reply-To|Content-Type|X-[A-Z][\w-]{1,20})\ ?:
    | -\ ?Original\ Message | Original\ Message\ ?- | Forwarded\ by\ [A-Z] | \bwrote\ ?:\ ?$ | \[\ ?mailto\ ?:
    | /[A-Z]{2,20}\ ?@\ ?[A-Z]{2} | =20\b | \(\ ?cid\ ?:\ ?\d
    | \b[A-Z]{4,20}[ _-]?0\d{5,9}\b | \bPage\ \d{1,4}\ of\ \d | \(\ ?b\ ?\)\ ?\(\ ?[1-9]\ ?\)\ ?$
    | UNCLASSIFIED | RELEASE\ IN\ (?:PART|FULL)
    | (?:CONFIDENTIAL|Confidential)\W{1,5}(?i:(?:produced\ )?subject\ to\ protective\ order)
    | EDRM\ Enron | ZL\ Technologies | (?i:\bnot\ the\ intended\ recipient)""",
    re.VERBOSE,
)
_MAY_HOLD_RESIDUE = re.compile(r"[:@=(]|0\d{5}|Original M|Forwarded b|Page \d|[A-Z]{4}|ZL |rotective|ecipient")
_CODE = re.compile(r"</?[a-zA-Z]{1,10}(?: \w{1,20}=|/?>)|[{}] ?$|\w=[\"'#]|&nbsp|\); ?$|==|\|\|")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_PLACEHOLDER_OR_LINK = ("[EMAIL]", "[PHONE]", "http:", "https:", "www.")


def word_count(tokens: Sequence[str]) -> int:
    """How many tokens hold a letter or a digit."""
    return sum(1 for token in tokens if token.isalnum() or any(map(str.isalnum, token)))


def has_residue(text: str) -> bool:
    """Whether a sentence holds a header field, a stamp or a notice. Its tokens may be parted by spaces."""
    return bool(_MAY_HOLD_RESIDUE.search(text) and _RESIDUE.search(text))


def junk_reason(text: str, tokens: Sequence[str]) -> str:
    """Why a sentence is not prose, or "" if it is."""
    if has_residue(text):
        return "residue"
    if text.count("\ufffd") > 2:
        return "garbled"
    if _CODE.search(text):
        return "markup"
    words = [token for token in tokens if _LETTERS.search(token) and not token.startswith(_PLACEHOLDER_OR_LINK)]
    if len(words) < 0.5 * word_count(tokens):
        return "not_prose"
    if FUNCTION_WORDS.isdisjoint(map(str.lower, words)) and ("[PHONE]" in text or "[EMAIL]" in text):
        return "contact_details"
    return ""
