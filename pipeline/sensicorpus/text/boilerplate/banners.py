"""The lines that announce a forwarded or quoted message."""

import re

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS

_RULE = r"[-—–_=*~]"
_TITLE = (
    r"(?:[o0]rigina[l1I] ?(?:message|appointment|text)|(?:begin |end(?: of)? |start of )?forwarded ?(?:message|mail)"
    r"|reply separator|forward header|inline attachment follows|mensaje original|mensagem original"
    r"|message d'origine|urspr\w{1,2}ngliche nachricht)"
)
_BANNER = re.compile(
    rf"""(?:{_RULE}|[ .•]){{0,80}}+(?:(?-x:{_TITLE})(?:\ follows)?(?:\W|_|=20){{0,80}}$
        |(?<=[-—–_=* ])(?P<open>forwarded\ by\ |(?:forwarded\ )?message\ from\ ))""",
    re.IGNORECASE | re.VERBOSE,
)
_BANNER_AFTER_TEXT = re.compile(r"(?<!-)-{3,40}+ ?(?:Original Message ?-{2,40}$|(?P<open>Forwarded by ))")
_BARE_FORWARD = re.compile(r"Forwarded by .{3,80} on \d\d?/\d")
_BANNER_TAIL = re.compile(r".{0,70}--(?:=20|=)?$|(?:[\d/:. ]|[AP]?M|=20|on){1,40}=?$")

_WROTE = re.compile(
    r"(?:wrote|writes|a écrit|schrieb|escribió|escreveu|ha scritto|geschreven|skrev) ?:(?: ?=20)?$|wrote(?: ?-{2,5})?$"
)
_OPENING = re.compile(r"(?:-{2,5} ?|(?:On|At|Le|Am|El|Em|Op|Den|Il giorno|In a message dated|In article) )")
# The forms that end in the sender or the time: Thunderbird, Lotus Notes, Gmail, Horde and Mutt.
_SENDER_LAST = re.compile(
    r"""(?:(?:[A-Z"<]\S{0,60}+\ ){1,5}wrote\ on\ \d[\d/.:,\ -]{6,25}+(?:[AP]M)?
      | (?:Am|Op|Den)\ \d.{5,40}\ (?:schrieb|schreef|skrev)\ .{1,100}
      | (?:\d{4}-\d\d-\d\d\ \d\d?:\d\d|Quoting|\*)\ .{1,80}<\S{1,80}@\S{1,80}>(?:\ \[\d.{5,25}\])?
    ):$""",
    re.VERBOSE,
)
_DATE_OR_ADDRESS = re.compile(r"\d[:/.-]\d|@|\d, ?\d{4}|\d \w{3,9} \d{4}")
_GROUPWISE = re.compile(r".{1,120} \d\d?/\d\d?/\d{2,4} \d\d?:\d\d(?::\d\d)? ?(?i:[AP]M)? ?>>>$")


def claim_banners(lines: Lines) -> None:
    for index in lines.matching(_BANNER, in_lower_case=True) + lines.matching(_BARE_FORWARD):
        _claim_banner(lines, index, 0)
    for index in lines.holding("---"):
        if match := _BANNER_AFTER_TEXT.search(lines.free[index]):
            _claim_banner(lines, index, match.start())


def _claim_banner(lines: Lines, index: int, start: int) -> None:
    """Lotus Notes banners wrap, and end in a row of dashes."""
    line = lines.free[index]
    lines.claim(index, "header_banner", start)
    if not re.search("(?i)forwarded by|message from", line):
        return
    for following in range(index + 1, min(index + 4, len(lines))):
        if line.endswith("--") and set(lines.free[following]) != {"-"}:
            break
        line = lines.free[following]
        if not _BANNER_TAIL.match(line):
            break
        lines.claim(following, "header_banner")


def claim_attributions(lines: Lines) -> None:
    """The "On ... wrote:" line, over up to three lines, and GroupWise's ">>> Name date >>>"."""
    for index, line in enumerate(lines.free):
        if line.endswith(">>>") and (_GROUPWISE.match(line) or len(line) < 25):
            wrapped = len(line) < 25 and index > 0 and "@" in lines.free[index - 1]
            lines.claim_all(range(index - wrapped, index + 1), "header_attribution")
        elif line.endswith((":", "wrote", "=20", "--")):
            if _WROTE.search(line[-20:]):
                _claim_attribution(lines, index)
            elif _SENDER_LAST.match(line):
                lines.claim(index, "header_attribution")


def _claim_attribution(lines: Lines, last: int) -> None:
    for first in range(last, max(last - 3, -1), -1):
        whole = " ".join(lines.free[first : last + 1])
        if not lines.free[first] or len(whole) > 220:
            break
        if _OPENING.match(whole) and (whole[0] == "-" or _DATE_OR_ADDRESS.search(whole)):
            lines.claim_all(range(first, last + 1), "header_attribution")
            return
    line = lines.free[last]
    names = [name for name in line.split()[:-1] if name.lower() not in FUNCTION_WORDS or name.islower()]
    if len(line) < 120 and line.endswith(":") and names and all("@" in name or not name[0].islower() for name in names):
        lines.claim(last, "header_attribution")
