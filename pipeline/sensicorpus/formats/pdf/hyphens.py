"""Mend words that a typesetter broke at the end of a line, and leave compounds their hyphen."""

import re

# Parts of compounds, whose hyphen stays when a line ends at it.
_COMPOUND_HEADS = {
    "self", "well", "ill", "non", "half", "cross", "long", "short", "high", "low", "full", "third", "first", "second",
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "twenty", "thirty", "forty", "fifty", "sixty",
    "seventy", "eighty", "ninety", "year", "month", "day", "peer", "attorney", "cost", "anti", "quasi", "vice", "so",
    "follow",
}  # fmt: skip
_COMPOUND_TAILS = {
    "based", "term", "known", "related", "party", "year", "month", "day", "time", "up", "off", "out", "making",
    "owned", "wide", "free", "specific", "level", "scale", "risk", "reviewed", "client", "effective", "old", "range",
    "face", "made", "driven", "led", "like", "class", "looking", "standing", "called",
}  # fmt: skip

_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40}+)([-\xad\u2010])\n([^\W\d_]{1,40})(\S{0,40}) ?")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")


def mend_hyphens(text: str) -> str:
    """The document's own words are the dictionary. Lists of common parts decide where it is silent."""
    if not re.search("[-\xad\u2010]\n", text):
        return text
    vocabulary = set(_WORD.findall(_BROKEN.sub(" ", text).lower()))

    def mend(match: re.Match[str]) -> str:
        head, hyphen, tail, rest = match.groups()
        is_in_compound = text[match.start() - 1 : match.start()] == "-" or rest.startswith("-")
        if hyphen != "\xad" and (is_in_compound or _is_compound(head, tail, vocabulary)):
            return match[0]
        return head + tail + rest + ("\n" if match[0].endswith(" ") else "")

    return _BROKEN.sub(mend, text)


def _is_compound(head: str, tail: str, vocabulary: set[str]) -> bool:
    changes_case = tail[0].isupper() != head[-1].isupper()
    head, tail = head.lower(), tail.lower()
    if f"{head}-{tail}" in vocabulary or changes_case or len(head) == 1 or tail in ("and", "or"):
        return True
    if head + tail in vocabulary:
        return False
    are_words = {head, tail} <= vocabulary and min(len(head), len(tail)) > 3
    return are_words or tail in _COMPOUND_TAILS or (head in _COMPOUND_HEADS and len(tail) > 3)
