"""The lines that announce a forwarded or quoted message."""

import re

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boilerplate.words import BANNER_TITLES, ON, WROTE
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause

_BANNER = re.compile(
    rf"""[-—–_=*~ .•]{{0,80}}+(?:(?-x:{BANNER_TITLES})(?:\ follows)?(?:\W|_|=20){{0,80}}$
        |(?P<open>(?<=[-—–_=* ])(?:forwarded\ by|(?:forwarded\ )?message\ from)[ ]
                |forwarded\ by\ .{{3,80}}\ on\ \d\d?/))""",
    re.IGNORECASE | re.VERBOSE,
)
_BANNER_TAIL = re.compile(r".{0,70}--(?:=20|=)?$|(?:[\d/:. ]|[AP]?M|=20|on){1,40}=?$")
_DATE_OR_TIME = re.compile(r"\d[:/]\d|\d[.-]\d\d?[.-]\d|\d, ?\d{4}|\d\.? \w{3,9}\.? \d{4}")
_DASHES = "---"
# In lines.
_LONGEST_BANNER = 4
_MOST_WRAPS = 2
# In characters.
_LONGEST_ATTRIBUTION = 220
_LONGEST_LEFTOVER = 25
# Besides "wrote", as in "Op ma 3 mrt 2025 om 16:12 schreef".
_MOST_PLAIN_WORDS = 6


def claim_banners(lines: Lines) -> None:
    """A banner may also follow the last words of a message on their line."""
    for index in {*lines.matching(_BANNER, in_lower_case=True), *lines.holding(_DASHES)}:
        line = lines.free[index]
        if banner := _BANNER.match(line) or (_DASHES in line and _BANNER.match(line, line.index(_DASHES))):
            lines.claim(index, "header_banner", banner.start())
            if banner["open"]:
                _claim_tail(lines, index, line)


def _claim_tail(lines: Lines, first: int, line: str) -> None:
    """Lotus Notes banners wrap, and end in a row of dashes."""
    for index in range(first + 1, min(first + _LONGEST_BANNER, len(lines))):
        is_over = line.endswith("--") and set(lines.free[index]) != {"-"}
        if is_over or not _BANNER_TAIL.match(line := lines.free[index]):
            return
        lines.claim(index, "header_banner")


def claim_attributions(lines: Lines) -> None:
    """The "On ... wrote:" line in any language, over up to three lines, and GroupWise's ">>> Name date >>>"."""
    for last, line in enumerate(lines.free):
        if line.endswith(">>>") and (len(line) < _LONGEST_LEFTOVER or _DATE_OR_TIME.search(line)):
            wrapped = len(line) < _LONGEST_LEFTOVER and last > 0 and "@" in lines.free[last - 1]
            lines.claim_all(range(last - wrapped, last + 1), "header_attribution")
        elif line.endswith((":", "：", "wrote", ":=20", ": =20", "--", ">")) and last not in lines.subjects:
            lines.claim_all(_attribution(lines, last), "header_attribution")


def _attribution(lines: Lines, last: int) -> range:
    """The lines of the attribution that ends at `last`, if one does. A wrapped one is known by how it opens."""
    below = [index for index in (last + 1, last + 2) if index < len(lines) and lines.contents[index]]
    is_above_quotation = bool(below) and lines.depths[below[0]] > lines.depths[last]
    for first in range(last, -1, -1)[: _MOST_WRAPS + 1]:
        whole = " ".join(lines.free[first : last + 1])
        if not lines.free[first] or len(whole) > _LONGEST_ATTRIBUTION:
            break
        opens = whole.startswith("--") or whole.split()[0] in ON
        if opens and _is_attribution(whole, is_above_quotation):
            return range(first, last + 1)
    line = lines.free[last]
    return range(last, last + (len(line) <= _LONGEST_ATTRIBUTION and _is_attribution(line, is_above_quotation)))


def _is_attribution(text: str, is_above_quotation: bool) -> bool:
    """It takes two signs, or "wrote" after nothing but a name."""
    words = text.removesuffix("=20").rstrip(":：- ").split()
    others = [word for word in words if word.lower().strip(",") not in WROTE]
    plain = [word for word in others if word.isalpha() and word.islower()]
    has_verb, is_dated, has_address = len(others) < len(words), bool(_DATE_OR_TIME.search(text)), "@" in text
    if len(plain) > _MOST_PLAIN_WORDS or has_clause(word for word in plain if word != "you"):
        return False
    if not has_verb:
        has_colon = text.endswith(":") and FUNCTION_WORDS.isdisjoint(set(plain) - {"at", "on", "from"})
        return has_address and is_dated + is_above_quotation + (has_colon and "<" in text) > 1
    is_name = not plain and any(word.lower() not in FUNCTION_WORDS for word in others)
    return is_dated or has_address or is_above_quotation or (is_name and text.endswith(":"))
