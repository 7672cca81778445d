"""Words that are struck out, by an annotation or by a thin line that begins and ends with them."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

import numpy as np

from sensicorpus.formats.pdf.pdfium_engine import PageText
from sensicorpus.formats.pdf.words import Box, Word, joined

# In heights of the text. A line that runs on further past its words belongs to a table or a chart.
_OVERSHOOT = 0.7


def struck_words(text: PageText, rules: list[Box], marks: list[Box]) -> dict[int, Word]:
    """What is left of each such word, by its number. That may be no text at all."""
    if not text.words or not (rules or marks):
        return {}
    boxes = np.array([word[1:] for word in text.words]).T
    struck = defaultdict(list)
    for line, is_mark in [*((rule, False) for rule in rules), *((mark, True) for mark in marks)]:
        for number in _crossed(text, boxes, line, is_mark):
            struck[number].append(line)
    left = {}
    for number, lines in struck.items():
        letters = [glyph.word for glyph in text.glyphs(number)]
        kept = [each for each in letters if not any(line[0] < (each.left + each.right) / 2 < line[2] for line in lines)]
        left[number] = text.words[number]._replace(text=joined(kept).text if kept else "")
    return left


def _crossed(text: PageText, boxes: np.ndarray, line: Box, is_mark: bool) -> Iterator[int]:
    left, bottom, right, top, turn = boxes
    height, level = top - bottom, (line[1] + line[3]) / 2
    is_near = (bottom + 0.25 * height < level) & (level < top - 0.25 * height) & (left < line[2]) & (right > line[0])
    if not (near := np.flatnonzero(is_near & (turn == 0))).size:
        return
    slack = _OVERSHOOT * height[near].max()
    gaps = np.sort(left[near])[1:] - np.sort(right[near])[:-1]
    if not is_mark and max(left[near].min() - line[0], line[2] - right[near].max(), gaps.max(initial=0) / 2) > slack:
        return
    inks = [glyph.ink for number in near.tolist() for glyph in text.glyphs(number) if glyph.word.text.isalnum()]
    # A font may claim far more height than its letters have, so their ink decides.
    if is_mark or (inks and 0.2 < median((level - ink[1]) / max(ink[3] - ink[1], 0.1) for ink in inks) < 0.85):
        yield from near.tolist()
