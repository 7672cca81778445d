"""Lines that come back at the top or the bottom of other pages."""

from collections import Counter
from itertools import pairwise

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.lexicon import FUNCTION_WORDS, has_clause

# In lines.
_EDGE_LINES = 8
_LONGEST_FOOTER = 4
_SHORTEST_PAGE = 3
# In characters.
_LONGEST_HEAD = 200
_LONGEST_STRANGER = 40
_CUT_LINE = 50
_FULL_LINE = 60
# In words.
_SHORTEST_CLAUSE = 4
# A line is a head once it stands on this many pages, or on half of them.
_ENOUGH_PAGES = 3


def page_edges(lines: Lines) -> list[list[int]]:
    """The lines at the top and at the bottom of each page in turn, from the edge inwards."""
    edges = []
    for page in lines.pages():
        # Line numbers are a block of their own, which is at no edge.
        filled = [index for index in page if lines.free[index] or len(lines.contents[index]) > 2]
        edges += [filled[:_EDGE_LINES], filled[: -_EDGE_LINES - 1 : -1]]
    return edges


def longest_cell(line: str) -> str:
    """Stamps side by side share a line on one page and not on the next."""
    return max(line.split("\t"), key=len)


def claim_running_heads(lines: Lines) -> None:
    if len(lines.page_starts) < 2:
        return
    edges = page_edges(lines)
    keys = {index: _key(lines.free[index]) for edge in edges for index in edge}
    for side in (edges[::2], edges[1::2]):
        pages_with = Counter(key for edge in side for key in {keys[index] for index in edge})
        for edge in side:
            strangers = 0
            for index in [index for index in edge if lines.free[index]]:
                line = lines.free[index]
                # A thread repeats its sentences too, but not on most pages.
                fewest = (
                    max(2, len(side) // 2 + 1) if _is_sentence(line) else min(_ENOUGH_PAGES, max(2, len(side) // 2))
                )
                is_all_there_is = _is_sentence(line) and len(edge) < _SHORTEST_PAGE
                is_content = (
                    is_all_there_is
                    or index in lines.subjects
                    or lines.is_numbered(index)
                    or _is_in_paragraph(lines, index)
                )
                if pages_with[keys[index]] >= fewest and not is_content:
                    lines.claim(index, "running_head")
                elif (strangers := strangers + 1) > 1 or len(line) >= _LONGEST_STRANGER:
                    break


def claim_interruptions(lines: Lines) -> None:
    """A letterhead's footer is on one page only, but gives itself away by standing in the middle of a sentence."""
    for page, following in pairwise(lines.pages()):
        above = [index for index in page if lines.free[index]][-_LONGEST_FOOTER - 1 :]
        resumed = next((lines.free[index] for index in following if lines.free[index]), "")
        if not (resumed[:1].islower() and len(resumed.split()) >= _SHORTEST_CLAUSE):
            continue
        for position, (last, index) in reversed(list(enumerate(pairwise(above), 1))):
            line, footer = lines.free[last], lines.free[index]
            if lines.is_numbered(index) or has_clause(footer.split()) or footer[0].islower():
                break
            if index - last > 1 and len(line) > _CUT_LINE and (line[-1].isalpha() or line[-1] == ","):
                is_cut = sum(map(str.islower, line.split())) > _SHORTEST_CLAUSE
                if is_cut and not any(lines.free[each].split()[-1] in FUNCTION_WORDS for each in above[position:]):
                    lines.claim_all(above[position:], "running_head")
                break


def _is_sentence(line: str) -> bool:
    return line.endswith((".", "?", "!")) and not FUNCTION_WORDS.isdisjoint(line.split())


def _key(line: str) -> str:
    """The same for a head on every page, whatever its numbers and however OCR spaced it."""
    return line if _is_sentence(line) else "".join(filter(str.isalpha, longest_cell(line))).lower()


def _is_in_paragraph(lines: Lines, index: int) -> bool:
    line, following = lines.free[index], lines.free[index + 1] if index + 1 < len(lines) else ""
    continues = line[0].islower() and " " in line and "/" not in line
    return continues or len(line) > _LONGEST_HEAD or (len(line) > _FULL_LINE and following[:1].islower())
