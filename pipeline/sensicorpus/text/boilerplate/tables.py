"""Rows of short cells that stand together. Tables that have lost their gaps are left to the model."""

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boilerplate.stamps import CELL_GAP
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause

_FEWEST_CELLS = 3  # or two, if the second is a figure
_LONGEST_CELL = 8  # words
_LONGEST_MARK = 4  # characters of a list's number, which is no cell
_MOST_FUNCTION_WORDS = 0.2  # as a share
_FARTHEST_ROW = 2  # lines, since a cell may wrap


def claim_tables(lines: Lines) -> None:
    """One row alone may be a sentence with odd spacing."""
    rows = {index for index in lines.holding("\t", "   ") if index not in lines.spoken and _is_row(lines.free[index])}
    for row in rows:
        if len(rows.intersection(range(row - _FARTHEST_ROW, row + _FARTHEST_ROW + 1))) > 1:
            lines.claim(row, "table")


def _is_row(line: str) -> bool:
    cells, words = CELL_GAP.split(line), line.split()
    has_figure = any(map(str.isdigit, cells[-1])) and not any(map(str.isalpha, cells[-1]))
    if len(cells) + has_figure - (len(cells[0]) <= _LONGEST_MARK and cells[0][-1] in ".)-•") < _FEWEST_CELLS:
        return False
    is_wordy = sum(word in FUNCTION_WORDS for word in words) > _MOST_FUNCTION_WORDS * len(words) or has_clause(words)
    return not is_wordy and max(len(cell.split()) for cell in cells) <= _LONGEST_CELL
