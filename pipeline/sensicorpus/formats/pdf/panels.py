"""Part the sheet of a condensed transcript into the pages that are printed on it, by their line numbers."""

from bisect import bisect_right
from collections import defaultdict

from sensicorpus.formats.pdf.words import Word

_SHORTEST_PAGE = 18  # lines
# In heights of the text.
_MARGIN_WIDTH = 1.5
_WIDEST_SPACING = 6
_HEAD = 4


def panels(words: list[Word]) -> list[list[Word]]:
    """The sheet's head, its pages in order and its foot, or nothing if it does not hold several pages."""
    margins = _margins(words)
    if len(margins) < 2:
        return []
    height = margins[0][0].top - margins[0][0].bottom
    lefts = _distinct([min(number.left for number in margin) - height / 2 for margin in margins], _HEAD * height)
    bottoms = _distinct([margin[-1].bottom - height / 2 for margin in margins], _SHORTEST_PAGE * height / 2)
    top = max(margin[0].top for margin in margins) + _HEAD * height
    head, foot, pages = [], [], defaultdict(list)
    for word in words:
        if word.bottom > top:
            head.append(word)
        elif word.top < bottoms[0]:
            foot.append(word)
        else:
            pages[max(1, bisect_right(lefts, word.left)), -bisect_right(bottoms, word.top)].append(word)
    ordered = [pages[place] for place in sorted(pages)]
    # Most go down and then across, and their own numbers tell if these do not.
    return [head, *(sorted(ordered, key=_page_number) if all(map(_page_number, ordered)) else ordered), foot]


def _margins(words: list[Word]) -> list[list[Word]]:
    """Each column of numbers that counts down from 1. A table's does too, but seldom as far as a page's."""
    numbers = [word for word in words if _number(word)]
    margins: list[list[Word]] = []
    for word in sorted(numbers, key=lambda word: -word.top) if len(numbers) >= 2 * _SHORTEST_PAGE else ():
        height = word.top - word.bottom
        for margin in margins:
            is_below = 0 < margin[-1].top - word.top < _WIDEST_SPACING * height
            if (
                _number(word) == len(margin) + 1
                and is_below
                and abs(word.left - margin[0].left) < _MARGIN_WIDTH * height
            ):
                margin.append(word)
        if _number(word) == 1:
            margins.append([word])
    return [margin for margin in margins if len(margin) >= _SHORTEST_PAGE and _begins_lines(margin, words)]


def _begins_lines(margin: list[Word], words: list[Word]) -> bool:
    """Whether most of the numbers have no word right before them."""
    crowded = sum(
        any(abs(word.top - top) < (top - bottom) / 2 and word.left < left < word.right + top - bottom for word in words)
        for _, left, bottom, _, top, _ in margin
    )
    return crowded < len(margin) / 2


def _number(word: Word) -> int:
    digits = word.text.strip("·")
    return int(digits) if len(digits) < 3 and digits.isdecimal() else 0


def _distinct(values: list[float], tolerance: float) -> list[float]:
    """The lowest of each group of values that lie close together."""
    kept: list[float] = []
    for value in sorted(values):
        if not kept or value - kept[-1] > tolerance:
            kept.append(value)
    return kept


def _page_number(words: list[Word]) -> int:
    """The number that ends a page's top line, if that holds nothing but it and perhaps "Page"."""
    highest = max(words, key=lambda word: word.top)
    line = [word.text for word in words if word.top > highest.bottom and word.text.lower() != "page"]
    return int(line[0]) if len(line) == 1 and line[0].isdecimal() and len(line[0]) < 6 else 0
