"""What printing and production put on a page: numbers, stamps, legends, running heads and redaction marks."""

import re
from functools import lru_cache

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boilerplate.running_heads import longest_cell, page_edges
from sensicorpus.text.lexicon import word_set

_CODE = (
    r"(?:\( ?[bB] ?\) ?\( ?[1-9] ?\)(?: ?\( ?[A-Fa-f] ?\))?|B[1-7](?:\([A-F]\)|[A-F])?|1\.4 ?\([a-hA-H]\)"
    r"|\([bB]\) ?[1-9](?:\([A-F]\)|[A-F])?|b[1-7][A-F]?)"
)
_CODES = rf"{_CODE}(?:[,;/ ]{{0,2}}{_CODE}){{0,5}}"
# OCR reads O for 0 in the number, takes letters for digits in the prefix, and puts in spaces.
_BATES = (
    r"[A-Z]{2}(?:[A-Z_.-]|\d(?=[A-Z])){0,18}(?: [A-Z]{1,4})?[ _-]?"
    r"(?=[\dO]{0,3}\d{3})(?:[\dO]{6,10}|0[\dO]{3,4}|0\d{2,4} \d{2,6}|0\d \d{4,6}|0\d{5,6} \d{1,3})"
)
_STAMPS = {
    "exemption_code": rf"(?:[A-Z/]{{2,10}},)?{_CODES}(?: [A-Z/]{{2,10}}){{0,2}}",
    "bates_stamp": rf"{_BATES}(?: ?- ?{_BATES})?",
    "page_number": r"(?i:page) (?:\d{1,4}|[Il](?= of))(?: ?of ?[\dIl]{1,4})?|- ?\d{1,3} ?-",
    "release_stamp": rf"RELEASED? IN(?: (?:PART|FULL))?[ ,]{{0,2}}(?:{_CODES}(?: [A-Z/]{{2,10}}){{0,2}}|[A-Z]{{2,4}})?"
    rf"|(?:PART|FULL)[ ,]{{0,2}}{_CODES}|(?:Approved for Release|Declassified)\b.{{0,60}}\d"
    r"|(?:Case|Doc(?:ument)?\.?) No\.? ?[A-Z][\w-]{0,3}\d[\w-]{4,20}\W{0,2}",
    "legend": r"(?:Appellate |USCA\d{0,2} )?(?:Case|Appeal):? ?[\d:]{1,6}-[\w-]{3,30}\s.{0,60}(?:Filed|Page|Pg).{0,80}"
    r"|Source: https?://\S{1,150}|Document ID: [\d.-]{8,40}"
    r"|\W?(?i:(?:this |remainder of (?:this )?)?page (?:is )?(?:intentionally left|left intentionally) blank)\W{0,2}",
}
_STAMP = re.compile("|".join(f"(?P<{reason}>{pattern})" for reason, pattern in _STAMPS.items()))
_STAMP_AT_END = re.compile(rf"(?<=\s){_BATES}$")
# A code, or a line that begins with a capital and has none of the words that hold prose together.
_MAY_BE_STAMP = re.compile(
    r"[^a-z]{1,12}$|\(?b[\d)]|Privileged|Confidential"
    r"|\W{0,5}[A-Z](?!.*? (?:is|was|we|you|that|it|will|with|have|has|are|said|this|at|as)\b)"
)
_CELL_GAP = re.compile(r"\t\s*+|   \s*+")

_MARKINGS = (
    r"confidential|privileged|unclassified|classified|secret|proprietary|protective order|eyes only|official use"
    r"|deliberative|pre-?decisional|settlement purposes|foia|work product|internal use"
    r"|do not (?:copy|distribute|forward|cite)|redactions?|produced (?:to|by|in|pursuant)"
)
_MARKING = re.compile(rf"\b(?:{_MARKINGS})\b")
_LEGEND_WORDS = word_set("""
    confidential privileged unclassified classified secret top proprietary protective order eyes only official use
    foia work product internal do not copy distribute forward produced subject to pursuant under highly strictly and
    attorney attorneys client communication information treatment requested for draft sensitive but business contains
    material the a in by of s outside counsel litigation distribution disclosure release exempt from
    deliberative pre decisional predecisional cite or quote settlement purposes fre prepared at obtained via
""")
_WORD = re.compile(r"(?<![^\W\d_])(?<!\d-)[^\W\d_]+")
_NAMING = re.compile(r"(?i:(?:requested|foia|produced) by|order in) [A-Z]")
_BARE_NUMBER = re.compile(r"\d{1,3}|[ivx]{1,5}|\d{1,3} ?(?:of|/) ?\d{1,3}")
_PART_OF_STAMP = re.compile(r"(?:Date:? ?)?\d\d?/\d\d?/\d{2,4}|FULL|PART")
_LINE_NUMBER = re.compile(r"\d\d?(?!\S)")
_FEWEST_NUMBERED_LINES = 8

_NOT_A_NAME = "".join(
    f"(?<!{word} )" for word in (r"\d", "itamin", "ection", "aragraph", "lause", "oom", "ell", "age", "ate")
)
_REDACTION = re.compile(
    r"(?P<redaction>█[█ ]*(?<! )|[\[<(](?i:redacted|redaction|withheld)[^\])>]{0,40}[\])>]|\bREDACTED\b|\bX{6,}\b)"
    # Only codes that stand free: "552(b)(5)" is a citation, and B6 may be a vitamin or a room.
    rf"|(?P<exemption_code>(?=\([bB]|B[5-7])(?<![\w)=:/-]){_NOT_A_NAME}{_CODES}(?![\w(]))"
)
_SIGNS_OF_REDACTION = ("█", "edact", "REDACT", "ithheld", "XXXXXX", "B5", "B6", "B7", "(b", "(B", "( b")


def claim_line_numbers(lines: Lines) -> None:
    """The numbers down the margin of a pleading or a transcript."""
    runs: list[list[tuple[int, int]]] = []
    for index in lines.matching(_LINE_NUMBER):
        number = int(lines.free[index][:2].strip())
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
        is_set_off = "\t" in line or "   " in line
        if line and len(line) < 300 and (is_set_off or line[-1].isdigit() or _MAY_BE_STAMP.match(line)):
            _claim_stamps_of_line(lines, index)
    for edge in page_edges(lines):
        _claim_edge(lines, edge)


def _claim_stamps_of_line(lines: Lines, index: int) -> None:
    while line := lines.free[index]:
        if reason := _stamp_reason(line):
            if reason == "legend" and _ends_sentence(lines, index):
                return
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


def _ends_sentence(lines: Lines, index: int) -> bool:
    """As in "the report is still / UNCLASSIFIED."."""
    above = lines.free[index - 1].split() if index else []
    return lines.free[index][-1] in ".?!" and len(above) > 4 and above[-1].isalpha() and above[-1].islower()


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
    is_sentence = sum(word.islower() and word not in _LEGEND_WORDS for word in words) > 0
    others = sum(word.lower() not in _LEGEND_WORDS for word in words)
    # Its end may name the party, the case or the rule.
    opens_so = len(words) > 4 and all(word.lower() in _LEGEND_WORDS for word in words[:3]) and _NAMING.search(cell)
    return not is_sentence and (others == 0 or bool(opens_so) or ":" not in cell and others <= len(words) // 4)


def _claim_edge(lines: Lines, edge: list[int]) -> None:
    """A page number, and the unknown lines of a stamp that has known lines in it."""
    is_stamped = [not lines.free[index] or lines.free[index] != lines.contents[index] for index in edge]
    for position, index in enumerate(edge):
        line = lines.free[index]
        if not line:
            continue
        is_boxed_in = any(is_stamped[:position]) and any(is_stamped[position + 1 : position + 4])
        cell = longest_cell(line)
        is_shouted = cell.isupper() and _has_marking(cell) and any(is_stamped)
        is_label = len(line) < 50 and ":" not in line and line[-1] not in ".,?!" and line.replace(" of ", " ").istitle()
        if _BARE_NUMBER.fullmatch(line) and (len(lines.page_starts) > 1 or any(is_stamped)):
            lines.claim(index, "page_number")
        elif len(line) < 200 and (is_shouted or is_boxed_in and is_label) and not _ends_sentence(lines, index):
            lines.claim(index, "legend")
        elif any(is_stamped[max(0, position - 2) : position + 2]) and _PART_OF_STAMP.fullmatch(line):
            lines.claim(index, "release_stamp")
        elif not any(is_stamped[position:]):
            return


def claim_redactions(lines: Lines) -> None:
    for index in lines.holding(*_SIGNS_OF_REDACTION):
        lines.claim_within(_REDACTION, index, "redaction")
