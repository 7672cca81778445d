"""What printing and production put on a page: numbers, stamps, legends, running heads and redaction marks."""

import re
from collections import Counter
from collections.abc import Iterator

from sensicorpus.text.boilerplate.lines import Lines

_CODE = (
    r"(?:\( ?[bB] ?\) ?\( ?[1-9] ?\)(?: ?\( ?[A-Fa-f] ?\))?|B[1-7](?:\([A-F]\)|[A-F])?|1\.4 ?\([a-hA-H]\)"
    r"|\([bB]\) ?[1-9](?:\([A-F]\)|[A-F])?|b[1-7][A-F]?)"
)
_CODES = rf"{_CODE}(?:[,;/ ]{{0,2}}{_CODE}){{0,5}}"
_BATES = r"[A-Z][A-Z_.-]{1,19}(?: [A-Z]{1,4})?[ _-]?(?=[\dO]{0,3}\d{3})(?:[\dO]{6,10}|0[\dO]{3,4}|0\d{1,4} \d{3,6})"
_STAMPS = {
    "exemption_code": _CODES,
    "bates_stamp": rf"{_BATES}(?: ?- ?{_BATES})?",
    "page_number": r"(?i:page) \d{1,4}(?: of \d{1,4})?|- ?\d{1,3} ?-",
    "release_stamp": rf"RELEASED? IN(?: (?:PART|FULL))?[ ,]{{0,2}}(?:{_CODES})?|(?:PART|FULL)[ ,]{{0,2}}{_CODES}"
    r"|(?:Case|Doc(?:ument)?\.?) No\. ?[A-Z][\w-]{0,3}\d[\w-]{4,20}|(?:Approved for Release|Declassified)\b.{0,60}\d",
    "legend": r"(?:Appellate |USCA\d{0,2} )?(?:Case|Appeal):? ?[\d:]{1,6}-[\w-]{3,30}\s.{0,60}(?:Filed|Page|Pg).{0,80}"
    r"|Source: https?://\S{1,150}",
}
_STAMP = re.compile("|".join(f"(?P<{reason}>{pattern})" for reason, pattern in _STAMPS.items()))
_STAMP_AT_END = re.compile(rf"(?<=\s){_BATES}$")
_CELL_GAP = re.compile(r"\t\s*+|   \s*+")

_MARKINGS = (
    r"confidential|privileged|unclassified|classified|secret|proprietary|protective order|eyes only|official use"
    r"|foia|work product|internal use|do not (?:copy|distribute|forward)|redactions?|produced (?:to|by|in|pursuant)"
)
_MARKING = re.compile(rf"\b(?:{_MARKINGS})\b", re.IGNORECASE)
_LEGEND_WORDS = frozenset(
    """confidential privileged unclassified classified secret top proprietary protective order eyes only official use
    foia work product internal do not copy distribute forward produced subject to pursuant under highly strictly and
    attorney attorneys client communication information treatment requested for draft sensitive but business contains
    material the a in by of s outside counsel litigation distribution disclosure release exempt from""".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_BARE_NUMBER = re.compile(r"\d{1,3}|[ivx]{1,5}|\d{1,3} ?(?:of|/) ?\d{1,3}")
_DATED = re.compile(r"(?:Date: ?)?\d\d?/\d\d?/\d{2,4}")
_LINE_NUMBER = re.compile(r"\d\d?(?!\S)")
_FEWEST_NUMBERED_LINES = 8
_EDGE_LINES = 8

_NOT_A_NAME = "".join(
    f"(?<!{word} )" for word in (r"\d", "itamin", "ection", "aragraph", "lause", "oom", "ell", "age", "ate")
)
_REDACTION = re.compile(
    r"(?P<redaction>█[█ ]*(?<! )|[\[<(](?i:redacted|redaction|withheld)[^\])>]{0,40}[\])>]|\bREDACTED\b|\bX{6,}\b)"
    # Only codes that stand free: "552(b)(5)" is a citation, and B6 may be a vitamin or a room.
    rf"|(?P<exemption_code>(?=\([bB]|B[5-7])(?<![\w)=:/-]){_NOT_A_NAME}{_CODES}(?![\w(]))"
)
_MAY_HOLD_REDACTION = re.compile(r"█|[Rr]edact|REDACT|ithheld|XXXXXX|B[5-7]|\( ?[bB] ?\)")


def claim_line_numbers(lines: Lines) -> None:
    """The numbers down the margin of a pleading or a transcript."""
    runs: list[list[tuple[int, int]]] = []
    for index in lines.matching(_LINE_NUMBER):
        number = int(lines.free[index][:2])
        if runs and number == runs[-1][-1][1] + 1 and index - runs[-1][-1][0] <= 3:
            runs[-1].append((index, number))
        else:
            runs.append([(index, number)])
    for run in runs:
        if len(run) >= _FEWEST_NUMBERED_LINES:
            for index, _ in run:
                lines.claim(index, "line_number", 0, 2)


def claim_stamps(lines: Lines) -> None:
    """Stamps known by their form, on a line of their own or set off at either end of one."""
    for index, line in enumerate(lines.free):
        if line and len(line) < 300 and (len(line) < 60 or "\t" in line or "   " in line or not line[-3:].islower()):
            _claim_stamps_of_line(lines, index)
    for edge in _edges(lines):
        _claim_edge(lines, edge)


def _claim_stamps_of_line(lines: Lines, index: int) -> None:
    while line := lines.free[index]:
        if reason := _stamp_reason(line):
            lines.claim(index, reason)
        elif (bates := line[-4:].isdigit() and _STAMP_AT_END.search(line)) and _is_legend(line[: bates.start()]):
            lines.claim(index, "bates_stamp", bates.start())
        elif not (gaps := ("\t" in line or "   " in line) and list(_CELL_GAP.finditer(line))):
            return
        elif reason := _stamp_reason(line[gaps[-1].end() :]):
            lines.claim(index, reason, gaps[-1].end())
        elif reason := _stamp_reason(line[: gaps[0].start()]):
            lines.claim(index, reason, 0, gaps[0].start())
        else:
            return


def _stamp_reason(cell: str) -> str | None:
    if match := _STAMP.fullmatch(cell):
        return match.lastgroup
    return "legend" if _is_legend(cell) else None


def _is_legend(cell: str) -> bool:
    """A marking and little else, as in "Confidential - Produced Subject to Protective Order"."""
    if not cell[:1].isupper() and cell[:1] not in "*[(" or not _MARKING.search(cell) or cell.startswith("Subject:"):
        return False
    words = _WORD.findall(cell)
    is_sentence = sum(word.islower() and word not in _LEGEND_WORDS for word in words) > 0
    others = sum(word.lower() not in _LEGEND_WORDS for word in words)
    return not is_sentence and (others == 0 or ":" not in cell and others <= len(words) // 4)


def _edges(lines: Lines) -> Iterator[list[int]]:
    """The lines at the top and at the bottom of each page, from the edge inwards."""
    for page in lines.pages():
        filled = [index for index in page if lines.contents[index] and not _is_line_number(lines, index)]
        yield filled[:_EDGE_LINES]
        yield filled[: -_EDGE_LINES - 1 : -1]


def _is_line_number(lines: Lines, index: int) -> bool:
    return not lines.free[index] and len(lines.contents[index]) < 3 and lines.contents[index].isdigit()


def _claim_edge(lines: Lines, edge: list[int]) -> None:
    """A page number, and the unknown lines of a stamp that has known lines in it."""
    is_stamped = [not lines.free[index] or lines.free[index] != lines.contents[index] for index in edge]
    for position, index in enumerate(edge):
        line = lines.free[index]
        if not line:
            continue
        is_boxed_in = any(is_stamped[:position]) and any(is_stamped[position + 1 : position + 4])
        is_shouted = line.isupper() and _MARKING.search(line) and (position < 2 or any(is_stamped))
        is_label = len(line) < 50 and ":" not in line and line[-1] not in ".,?!" and line[0].isupper()
        if _BARE_NUMBER.fullmatch(line) and (len(lines.page_starts) > 1 or any(is_stamped)):
            lines.claim(index, "page_number")
        elif len(line) < 200 and (is_shouted or is_boxed_in and is_label):
            lines.claim(index, "legend")
        elif any(is_stamped[max(0, position - 1) : position + 2]) and _DATED.fullmatch(line):
            lines.claim(index, "release_stamp")
        elif line in ("FULL", "PART") or not any(is_stamped[position:]):
            lines.claim(index, "release_stamp", 0, 4 * (line in ("FULL", "PART")))
            return


def claim_running_heads(lines: Lines) -> None:
    """Lines that come back at the edge of other pages, apart from their numbers."""
    if len(lines.page_starts) < 2:
        return
    edges = list(_edges(lines))
    keys = {index: _key(lines.free[index]) for edge in edges for index in edge}
    for side in (edges[::2], edges[1::2]):
        pages_with = Counter(key for edge in side for key in {keys[index] for index in edge})
        for edge in side:
            strangers = 0
            for index in edge:
                if not lines.free[index]:
                    continue
                repeats = pages_with[keys[index]]
                if (
                    repeats >= min(3, max(2, len(side) // 2))
                    and len(lines.free[index]) < 200
                    and not _runs_on(lines, index)
                ):
                    lines.claim(index, "running_head")
                elif (strangers := strangers + 1) > (len(lines.free[index]) < 40):
                    break


def _key(line: str) -> str:
    return "".join(_WORD.findall(line)).lower()


def _runs_on(lines: Lines, index: int) -> bool:
    """Whether the line is part of a paragraph: a thread repeats those too."""
    line, following = lines.free[index], lines.free[index + 1] if index + 1 < len(lines) else ""
    return (line[0].islower() and " " in line and "/" not in line) or (len(line) > 60 and following[:1].islower())


def claim_redactions(lines: Lines) -> None:
    if _MAY_HOLD_REDACTION.search(lines.text):
        for index in lines.holding(_MAY_HOLD_REDACTION):
            lines.claim_within(_REDACTION, index, "redaction")
