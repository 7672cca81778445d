"""The numbers down the margin of a pleading or a transcript, a court reporter's padding, and who speaks."""

import re
from itertools import pairwise

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import has_clause
from sensicorpus.text.reasons import SPEAKER
from sensicorpus.text.spans import Span

_DOT = "·"
_PADDING = re.compile(r"·(?:[ ·]*·)?")
_LINE_NUMBER = re.compile(r"\d\d?(?!\S)")
_SPEAKER = re.compile(
    r"(?P<question>Q)(?:[.:](?!\S)|\s)|(?P<answer>A)(?:[.:](?!\S)|\t|  |\ (?=[A-Z]))"
    r"|(?:BY )?(?:(?:MRS?|MS|DR)\.|THE|(?:CHIEF )?JUSTICE|JUDGE)(?: [A-Z][\w'.-]{1,25}){1,3}:"
)
# In lines.
_FEWEST_NUMBERED = 8
_FEWEST_PADDED = 3
_WIDEST_SPACING = 3
_MOST_BETWEEN_PAGES = 10
_LONGEST_QUESTION = 60
_FEWEST_TURNS = 2


def padding(text: str) -> list[Span]:
    """The middle dots that reporters' software puts for spaces, in a text whose line numbers have them."""
    if _DOT not in text:
        return []
    numbered = sum(line.lstrip(f" {_DOT}").partition(_DOT)[0].isdigit() for line in text.split("\n") if _DOT in line)
    return [Span(*dots.span(), "padding") for dots in _PADDING.finditer(text)] if numbered >= _FEWEST_PADDED else []


def claim_line_numbers(lines: Lines) -> None:
    runs = _counting_runs(lines)
    is_transcript = _has_speakers(lines, [index for run in runs if len(run) > 1 for index in run])
    pages: list[list[int]] = []
    for run in runs:
        # An excerpt of a transcript, or its last page, may have only a few lines.
        if len(run) >= (2 if is_transcript else _FEWEST_NUMBERED) and not (pages and run[0] < pages[-1][-1]):
            pages.append(run)
            for index in run:
                lines.claim(index, "line_number", 0, len(lines.free[index].split()[0]))
    for page, following in pairwise([*pages, [len(lines)]] if is_transcript else ()):
        _claim_foot_and_head(lines, range(page[-1] + 1, following[0]))


def _claim_foot_and_head(lines: Lines, between: range) -> None:
    """What stands between the last numbered line of a transcript's page and the first of the next."""
    filled = [index for index in between if lines.free[index]]
    if len(filled) <= _MOST_BETWEEN_PAGES:
        for index in filled:
            line = lines.free[index]
            if not (has_clause(line.split()) or line[0].islower() or _SPEAKER.match(line)):
                lines.claim(index, "page_number" if line.lower().removeprefix("page ").isdigit() else "running_head")


def _counting_runs(lines: Lines) -> list[list[int]]:
    """Lines close together whose first numbers count upwards."""
    runs: list[list[int]] = []
    open_runs: dict[int, list[int]] = {}
    for index in lines.matching(_LINE_NUMBER):
        number = int(lines.free[index].split()[0])
        run = open_runs.pop(number, [])
        if not run or index - run[-1] > _WIDEST_SPACING:
            runs.append(run := [])
        run.append(index)
        open_runs[number + 1] = run
    return runs


def _has_speakers(lines: Lines, indices: list[int]) -> bool:
    marks = (_SPEAKER.match(lines.free[index].lstrip("0123456789").lstrip()) for index in indices)
    return any(mark and not mark["answer"] for mark in marks)


def claim_speakers(lines: Lines) -> None:
    """The marks "Q.", "A." and "THE COURT:" in a text with numbered lines. A brief's headings also begin with "A."."""
    if "line_number" not in lines.reasons.values():
        return
    turns, asked = [], -_LONGEST_QUESTION - 1
    for index in lines.matching(_SPEAKER):
        if mark := _SPEAKER.match(lines.free[index]):
            if not mark["answer"] or index - asked <= _LONGEST_QUESTION:
                turns.append((index, mark.end()))
            asked = asked if mark["answer"] else index
    if len(turns) >= _FEWEST_TURNS:
        for index, end in turns:
            lines.claim(index, SPEAKER, 0, end)
        for (index, _), (following, _) in pairwise([*turns, (turns[-1][0] + 1, 0)]):
            lines.spoken.update(range(index, following if following - index <= _LONGEST_QUESTION else index + 1))
