"""Tables, forms and what is left of a chart."""

import re
from itertools import pairwise

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause

_CELL_GAP = re.compile(r"(?<=\S)(?:\t|(?<![.?!:])   | ?\|)[\s|]*+|(?<!\.)\.{5,}+")
_FIGURE = re.compile(r"[-+($]{0,3}\d[\d,./:-]*+[%)]{0,2}$")
_TICK = re.compile(r"[-($]{0,2}\d[\d,.]{0,12}+[%)]?$")
_FORM_ROW = re.compile(r"[A-Z][\w /.#&-]{1,30}+:\s?\t")
# A timetable's line, or a ledger's, which begins with its time, date or number.
_KEYED_ROW = re.compile(r"\d\d?[:.-]?\d\d ?[ap]\.?m\.?\s+[A-Z]|\W?\d[\d/]{2,9}+\t")
_FEWEST_TICKS = 4


def claim_tables(lines: Lines) -> None:
    """Two or more rows close together. One row alone may be a sentence with odd spacing."""
    rows = [index for index, line in enumerate(lines.free) if line and _is_row(line)]
    known = set(rows)
    table = [row for row in rows if not known.isdisjoint((row - 2, row - 1, row + 1, row + 2))]
    # A cell that wraps leaves a line with no other cell beside it.
    wrapped = [
        index
        for above, below in pairwise(table)
        if below - above < 5
        for index in range(above + 1, below)
        if not _is_sentence(lines.free[index])
    ]
    # A row with long cells looks like prose, but its place and the gaps between its cells give it away.
    near = {row + step for row in table for step in (-2, -1, 1, 2) if 0 <= row + step < len(lines)}
    wordy = [index for index in near if "\t" in lines.free[index] and lines.free[index][-1] not in ".?!"]
    lines.claim_all(table + wrapped + wordy, "table")


def _is_sentence(line: str) -> bool:
    words = line.split()
    return has_clause(words) or sum(word.isalpha() and word.islower() for word in words) > 3


def claim_charts(lines: Lines) -> None:
    """The figures along an axis, each on its own line, and the titles and keys around them."""
    if len(ticks := lines.matching(_TICK)) < _FEWEST_TICKS:
        return
    for first, last in zip(ticks, ticks[_FEWEST_TICKS - 1 :], strict=False):
        if last - first == _FEWEST_TICKS - 1 and lines.free[first]:
            lines.claim_all([*_chart_lines(lines, first - 1, -1), *_chart_lines(lines, first, 1)], "table")


def _chart_lines(lines: Lines, index: int, step: int) -> list[int]:
    found = []
    while 0 <= index < len(lines) and (line := lines.free[index]) and index not in lines.subjects:
        words = line.split()
        if len(words) > 2 and (has_clause(words) or sum(map(str.islower, words)) > 2 or line[-1] in ".?!"):
            break
        found.append(index)
        index += step
    return found


def _is_row(line: str) -> bool:
    if (line[0].isdigit() or line[0] in "[|") and _KEYED_ROW.match(line) and not _is_sentence(line):
        return True
    if not ("\t" in line or "   " in line or "|" in line or "....." in line or line[-1:].isdigit()):
        return False
    if line.startswith("|") and line.count("|") > 1:
        return True
    words = line.split()
    figures = sum(1 for word in words if _FIGURE.match(word))
    function_words = sum(word in FUNCTION_WORDS for word in words)
    if figures >= 3 and figures >= len(words) / 2 and not function_words:
        return True
    if _FORM_ROW.match(line) and function_words < 2 and line[-1] not in ".?!" and not _is_sentence(line[-25:]):
        return True
    cells = _CELL_GAP.split(line)
    if len(cells) > 4 and figures >= 3:
        return True
    if len(cells) < 2 or function_words > 1 + len(words) // 12 or max(len(cell.split()) for cell in cells) > 7:
        return False
    return len(cells) > 2 + (len(cells[0]) < 4) or bool(_FIGURE.match(words[-1]))
