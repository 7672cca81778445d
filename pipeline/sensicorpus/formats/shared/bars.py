"""Bars that someone drew over a document's text, as in a failed redaction.

Only a layout would tell which words a bar hides. So all that it could reach is left out.
"""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from sensicorpus.formats.shared.sight import WHITE, Colour, Sight, is_dark, paragraphs

Box = tuple[float, float, float, float]  # left, top, right, bottom

# All lengths are in points. A thinner shape is a rule.
_THINNEST_BAR = 6
_TALLEST_COLOURED_BAR = 50
_TALLEST_PAGE = 850
# Text is hardly ever set closer than this, so it lies no nearer to a bar than these say.
LOWEST_LINE, _MOST_CHARACTERS_IN_A_LINE = 10, 130
_FEWEST_CHARACTERS_IN_A_COLUMN = 6
_ANCHOR = re.compile("\ufdd2(-?\\d{1,30}),(-?\\d{1,30})\ufdd3")


class Shape(NamedTuple):
    """A colour is None where there is none, where it lets things through, or where it is not known."""

    is_rectangle: bool
    fill: Colour | None
    outline: Colour | None
    outline_width: float  # 0 if it has none
    has_text: bool

    def is_bar(self, height: float = _THINNEST_BAR, may_be_an_ornament: bool = False) -> bool:
        """A black box, with or without a label, a thick black line, or an empty box that only serves to cover."""
        is_to_fill_in = self.fill == WHITE and self.outline_width and self.outline != WHITE
        is_ornament = self.fill != WHITE and (may_be_an_ornament or height > _TALLEST_COLOURED_BAR)
        is_blank = self.fill is not None and not (self.has_text or is_to_fill_in or is_ornament)
        is_box = self.is_rectangle and height >= _THINNEST_BAR and (is_dark(self.fill) or is_blank)
        return is_box or (is_dark(self.outline) and self.outline_width >= _THINNEST_BAR)

    def hides(self, own: Box, box: Box) -> bool:
        """On a slide. Where the words of a box stand is not known, so a bar on any part of it hides them all."""
        is_within = own[0] <= box[0] and own[1] <= box[1] and own[2] >= box[2] and own[3] >= box[3]
        if self.is_rectangle and self.fill and is_within:
            return True
        return overlap(own, box) and self.is_bar(own[3] - own[1], may_be_an_ornament=True)


def anchor(shape: Shape, top: float | None, height: float, is_on_page: bool) -> str:
    """What stands in flowing text for a shape in front of it. `top` is from its paragraph's, or from the page's."""
    if not shape.is_bar(height, may_be_an_ornament=is_on_page or top is None):
        return ""
    highest = -_TALLEST_PAGE if top is None else top - _TALLEST_PAGE * is_on_page
    lowest, rim = _TALLEST_PAGE if top is None else top + height, shape.outline_width / 2
    return f"\ufdd2{highest - rim:.0f},{lowest + rim:.0f}\ufdd3"


def uncovered(text: str, sight: Sight) -> str:
    """The text without its anchors, and with a hole for each paragraph that may lie under one's bar."""
    if not _ANCHOR.search(text):
        return text
    marked = text.split("\n\n")
    blocks = [_ANCHOR.sub("", block) for block in marked]
    heights = (LOWEST_LINE * -(-len(block.strip()) // _MOST_CHARACTERS_IN_A_LINE) for block in blocks)
    tops = [0, *accumulate(heights)]
    covered: set[int] = set()
    for at, block in enumerate(marked):
        for top, bottom in _ANCHOR.findall(block):
            # A line is hidden once its middle is.
            first, last = at, at
            while first > 0 and tops[first] - LOWEST_LINE / 2 > tops[at] + int(top):
                first -= 1
            while last + 1 < len(blocks) and tops[last + 1] + LOWEST_LINE / 2 < tops[at] + int(bottom):
                last += 1
            covered.update(range(first, last + 1))
    return paragraphs(sight.cover(block) if at in covered else block for at, block in enumerate(blocks))


def covers_cell(bars: Iterable[Box], row: int, column: int, value: object) -> bool:
    """The bars' edges are columns and rows. A long text runs on over the cells to its right."""
    last = column + (0 if isinstance(value, int | float) else len(str(value)) // _FEWEST_CHARACTERS_IN_A_COLUMN)
    return any(top <= row <= bottom and column <= right and left <= last for left, top, right, bottom in bars)


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
