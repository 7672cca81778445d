"""Header fields, stamps and notices that have got into a sentence."""

import re
from itertools import takewhile

from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause, word_set

_FIELD = re.compile(
    r"(?<![\w(-])(?<!\( )(?:From|FROM|Sent|SENT|Sent by|To|TO|[Cc]c|CC|[Bb]cc|Subject|SUBJECT|Attachments?"
    r"|Importance|Message-I[Dd]|Reply-To|Content-Type|X-[A-Z][\w-]{1,20}) ?:(?! ?Mail\b)"
)
_RESIDUE = re.compile(
    r"""-\ ?Original\ Message | Original\ Message\ ?- | Forwarded\ by\ [A-Z] | \bwrote\ ?:\ ?$ | \[\ ?mailto\ ?:
    | ^On\ .{5,40}\d:\d\d\ [AP]M\ ?,\ ["`] | \ on\ \d\d/\d\d/\d{2,4}\ \d\d:\d\d:\d\d\ [AP]M$ | See\ attached\ file\ ?:
    | /[A-Z]{2,20}\ ?@\ ?[A-Z]{2} | =20\b | \(\ ?cid\ ?:\ ?\d
    | \b[A-Z]{4,20}[ _-]?0\d{5,9}\b | \(\ ?b\ ?\)\ ?\(\ ?[1-9]\ ?\)\ ?$
    | (?<![Ss]ee\ )(?<!\bon\ )\bPage\ \d{1,4}\ of\ \d
    | RELEASE\ IN\ (?:PART|FULL)
    | (?:CONFIDENTIAL|Confidential)\W{1,5}(?i:(?:produced\ )?subject\ to\ protective\ order)
    | EDRM\ Enron | ZL\ Technologies | (?i:(?<!was\ )\bnot\ the\ intended\ recipient)""",
    re.VERBOSE,
)
# A sentence with none of these is not searched, which saves most of the time.
_SIGNS = word_set(": @ = ( 0 Original Forwarded Page RELEASE EDRM ZL rotective ROTECTIVE ecipient")
_DETERMINERS = word_set("a an the his her my your our their its this that no any fake forged")
_PARTS_OF_A_FORM = word_set("line lines field fields header headers box address list")
_MARKING = re.compile(r"UNCLASSIFIED(?P<stamp>/| U\.S\.| Case No| ?\W{1,3}(?:FOUO|FOR OFF))?")
_BEFORE_ADJECTIVES = word_set("IS ARE WAS WERE BE AS NOT STILL MARKED")


def has_residue(text: str) -> bool:
    """Whether a sentence holds a header field, a stamp or a notice. Its tokens may be parted by spaces."""
    if ":" in text and not all(map(_is_talk, _FIELD.finditer(text))):
        return True
    if "UNCLASSIFIED" in text and any(map(_is_stamp, _MARKING.finditer(text))):
        return True
    return any(map(text.__contains__, _SIGNS)) and bool(_RESIDUE.search(text))


def _around(match: re.Match[str]) -> tuple[str, list[str]]:
    """The word before a match, and some after it."""
    before = match.string[max(0, match.start() - 30) : match.start()].split()
    return "".join(before[-1:]), match.string[match.end() : match.end() + 200].split()


def _is_talk(field: re.Match[str]) -> bool:
    """As in "check the From: line", or "From: what I hear, it is off"."""
    before, after = _around(field)
    following = "".join(after[:1])
    if before in _DETERMINERS or before in ('"', "“", "'") or following.strip('.,"”') in _PARTS_OF_A_FORM:
        return True
    if field[0].lower().startswith("subject") or not after:
        return False
    if before:
        return before.islower() and (following in FUNCTION_WORDS or following == "I") and following.isalpha()
    opening = [
        word
        for word in takewhile(lambda word: word[0] != "(", after[:4])
        if word.rstrip(",").isalpha() and (word.islower() or word == "I")
    ]
    is_named = "[EMAIL]" in after[:4] or all(word.istitle() and word != "I" for word in after[:2])
    return len(opening) > 2 or (bool(opening) and not is_named and has_clause(after))


def _is_stamp(marking: re.Match[str]) -> bool:
    """People also write that "the memo is UNCLASSIFIED"."""
    before, after = _around(marking)
    is_in_clause = before.strip('"“(').islower() or before in (*_BEFORE_ADJECTIVES, '"', "“", "The", "An")
    return bool(marking["stamp"]) or not (is_in_clause or "".join(after[:1]).islower())
