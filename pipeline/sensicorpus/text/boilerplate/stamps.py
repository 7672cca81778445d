"""What printing and production put on a page: numbers, stamps, legends and redaction marks."""

import re
from functools import lru_cache

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boilerplate.running_heads import longest_cell, page_edges
from sensicorpus.text.boilerplate.words import BATES, BEFORE_NO_CODE, CODES, LEGEND_WORDS, MARKINGS, STAMPS

_STAMP = re.compile("|".join(f"(?P<{reason}>{pattern})" for reason, pattern in STAMPS.items()))
_STAMP_AT_END = re.compile(rf"(?<=\s){BATES}$")
# A code, or a line that begins with a capital and has none of the words that hold prose together.
_MAY_BE_STAMP = re.compile(
    r"[^a-z]{1,12}$|\(?b[\d)]|Privileged|Confidential"
    r"|\W{0,5}[A-Z](?!.*? (?:is|was|we|you|that|it|will|with|have|has|are|said|this|at|as)\b)"
)
CELL_GAP = re.compile(r"\t\s*+|   \s*+")

_MARKING = re.compile(rf"\b(?:{MARKINGS})\b")
_WORD = re.compile(r"(?<![^\W\d_])(?<!\d-)[^\W\d_]+")
_NAMING = re.compile(r"(?i:(?:requested|foia|produced) by|order in) [A-Z]")
_BARE_NUMBER = re.compile(r"\d{1,3}|[ivx]{1,5}|\d{1,3} ?(?:of|/) ?\d{1,3}")
_PART_OF_STAMP = re.compile(r"(?:Date:? ?)?\d\d?/\d\d?/\d{2,4}|FULL|PART")
# In characters.
_LONGEST_LINE = 300
_LONGEST_LEGEND = 200
_LONGEST_LABEL = 50
# In words.
_SHORTEST_SENTENCE = 5
_OPENING_OF_LEGEND = 3
_MOST_OTHER_WORDS = 0.25  # as a share
# In lines.
_HEIGHT_OF_STAMP = 3

_NOT_A_NAME = "".join(f"(?<!{word} )" for word in (r"\d", *BEFORE_NO_CODE))
_REDACTION = re.compile(
    r"(?P<redaction>█[█ ]*(?<! )|[\[<(](?i:redacted|redaction|withheld)[^\])>]{0,40}[\])>]|\bREDACTED\b|\bX{6,}\b)"
    # Only codes that stand free: "552(b)(5)" is a citation, and B6 may be a vitamin or a room.
    rf"|(?P<exemption_code>(?=\([bB]|B[5-7])(?<![\w)=:/-]){_NOT_A_NAME}{CODES}(?![\w(]))"
)
_SIGNS_OF_REDACTION = ("█", "edact", "REDACT", "ithheld", "XXXXXX", "B5", "B6", "B7", "(b", "(B", "( b")


def claim_stamps(lines: Lines) -> None:
    """Stamps known by their form, on a line of their own or set off at either end of one."""
    for index, line in enumerate(lines.free):
        is_set_off = "\t" in line or "   " in line
        if line and len(line) < _LONGEST_LINE and (is_set_off or line[-1].isdigit() or _MAY_BE_STAMP.match(line)):
            _claim_stamps_of_line(lines, index)
    for edge in page_edges(lines):
        _claim_edge(lines, edge)


def _claim_stamps_of_line(lines: Lines, index: int) -> None:
    while line := lines.free[index]:
        if reason := _stamp_reason(line):
            if reason == "legend" and _ends_sentence(lines, index):
                return
            lines.claim(index, reason)
        elif (bates := line[-1].isdigit() and _STAMP_AT_END.search(line)) and _is_legend(line[: bates.start()]):
            lines.claim(index, "bates_stamp", bates.start())
        elif not (gaps := ("\t" in line or "   " in line) and list(CELL_GAP.finditer(line))):
            return
        elif reason := _stamp_reason(line[gaps[-1].end() :]):
            lines.claim(index, reason, gaps[-1].end())
        elif reason := _stamp_reason(line[: gaps[0].start()]):
            lines.claim(index, reason, 0, gaps[0].start())
        else:
            return


def _ends_sentence(lines: Lines, index: int) -> bool:
    """As in "the report is still / UNCLASSIFIED."."""
    above = lines.free[index - 1].split() if index else []
    return (
        lines.free[index][-1] in ".?!"
        and len(above) >= _SHORTEST_SENTENCE
        and above[-1].isalpha()
        and above[-1].islower()
    )


@lru_cache(maxsize=1024)
def _stamp_reason(cell: str) -> str | None:
    """Remembered, because every page bears the same stamps."""
    if match := _STAMP.fullmatch(cell):
        return match.lastgroup
    return "legend" if _is_legend(cell) else None


def _has_marking(cell: str) -> bool:
    return bool(_MARKING.search(cell.lower()))


def _is_legend(cell: str) -> bool:
    """A marking and little else, as in "Confidential - Produced Subject to Protective Order"."""
    if not cell[:1].isupper() and cell[:1] not in "*[(" or cell.startswith("Subject:") or not _has_marking(cell):
        return False
    words = _WORD.findall(cell)
    is_sentence = sum(word.islower() and word not in LEGEND_WORDS for word in words) > 0
    others = sum(word.lower() not in LEGEND_WORDS for word in words)
    # Its end may name the party, the case or the rule.
    opens_so = all(word.lower() in LEGEND_WORDS for word in words[:_OPENING_OF_LEGEND]) and _NAMING.search(cell)
    return not is_sentence and (
        others == 0 or bool(opens_so) or ":" not in cell and others <= _MOST_OTHER_WORDS * len(words)
    )


def _claim_edge(lines: Lines, edge: list[int]) -> None:
    """A page number, and the unknown lines of a stamp that has known lines in it."""
    is_stamped = [index in lines.reasons and not lines.is_numbered(index) for index in edge]
    for position, index in enumerate(edge):
        line = lines.free[index]
        if not line or lines.is_numbered(index):
            continue
        is_boxed_in = any(is_stamped[:position]) and any(is_stamped[position + 1 :][:_HEIGHT_OF_STAMP])
        cell = longest_cell(line)
        is_shouted = cell.isupper() and _has_marking(cell) and any(is_stamped)
        is_title = ":" not in line and line[-1] not in ".,?!" and line.replace(" of ", " ").istitle()
        is_legend = is_shouted or (is_boxed_in and is_title and len(line) < _LONGEST_LABEL)
        if _BARE_NUMBER.fullmatch(line) and (len(lines.page_starts) > 1 or any(is_stamped)):
            lines.claim(index, "page_number")
        elif len(line) < _LONGEST_LEGEND and is_legend and not _ends_sentence(lines, index):
            lines.claim(index, "legend")
        elif any(is_stamped[max(0, position + 1 - _HEIGHT_OF_STAMP) : position + 2]) and _PART_OF_STAMP.fullmatch(line):
            lines.claim(index, "release_stamp")
        elif not any(is_stamped[position:]):
            return


def claim_redactions(lines: Lines) -> None:
    for index in lines.holding(*_SIGNS_OF_REDACTION):
        lines.claim_within(_REDACTION, index, "redaction")
