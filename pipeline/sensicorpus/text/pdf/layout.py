"""Make rows and paragraphs of positioned words. A wide gap in a row becomes a tab, a new paragraph a blank line."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from sensicorpus.text.pdf.words import SLANTED, Word, upright

# In heights of the text.
_PHRASE_GAP = 0.9
_CELL_GAP = 1.8
_FEWEST_LINE_NUMBERS = 8
_FEWEST_COLUMN_LINES = 3
_FEWEST_COLUMN_WORDS = 4
_MOST_OVERPRINTS = 200


@dataclass(slots=True)
class _Phrase:
    """Words that follow each other closely on one line."""

    words: list[str]
    left: float
    right: float
    middle: float
    height: float


def page_text(words: list[Word]) -> str:
    """The page in reading order. Text that runs in another direction than most of it comes last."""
    directions = defaultdict(list)
    for word in words:
        directions[word.turn].append(upright(word) if word.turn else word)
    slanted = " ".join(word.text for word in directions.pop(SLANTED, []))
    blocks = []
    for group in sorted(directions.values(), key=len, reverse=True):
        numbers = _line_numbers(group)
        blocks.append("\n".join(word.text for word in numbers))
        margin = set(numbers)
        body = [word for word in group if word not in margin] if margin else group
        blocks += [_paragraphs(_rows(column)) for column in _columns(_phrases(body))]
    return "\n\n".join(filter(None, [*blocks, slanted]))


def _line_numbers(words: list[Word]) -> list[Word]:
    """A pleading's numbers, which count down the left margin and need not line up with the text."""
    numbers = [word for word in words if len(word.text) < 3 and word.text.isdecimal()]
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return []
    edge = min(word.right for word in numbers) + 12
    column = sorted((word for word in numbers if word.right <= edge), key=lambda word: -word.top)
    steps = sum(int(below.text) == int(above.text) + 1 for above, below in pairwise(column))
    further_left = sum(word.right <= edge for word in words) - len(column)
    return column if steps >= max(_FEWEST_LINE_NUMBERS - 1, 0.8 * len(column)) and further_left < 5 else []


def _phrases(words: list[Word]) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    last = None
    for text, left, bottom, right, top, _ in words:
        middle = (top + bottom) / 2
        if last and abs(middle - last.middle) < last.height / 2 and -2 < left - last.right < _PHRASE_GAP * last.height:
            if len(last.words) == 1 and len(text) > len(last.words[0]):
                last.middle, last.height = middle, max(top - bottom, 1)  # The first may be a raised footnote mark.
            last.words.append(text)
            last.right = right
        else:
            last = _Phrase([text], left, right, middle, max(top - bottom, 1))
            phrases.append(last)
    return sorted(phrases, key=lambda phrase: -phrase.middle)


def _columns(phrases: list[_Phrase]) -> Iterator[list[_Phrase]]:
    """Part the page where prose stands on both sides of a gutter. Labels beside their values are not prose."""
    starts = Counter(round(phrase.left / 4) * 4 - 4 for phrase in phrases if _is_prose(phrase))
    for gutter in sorted(start for start, count in starts.items() if count >= _FEWEST_COLUMN_LINES - 1):
        for start, end in _bands(phrases, gutter):
            left = [phrase for phrase in phrases[start:end] if phrase.left < gutter]
            right = [phrase for phrase in phrases[start:end] if phrase.left >= gutter]
            if _is_column(left) and _is_column(right) and _side_by_side(left, right):
                for part in (phrases[:start], left, right, phrases[end:]):
                    yield from _columns(part)
                return
    if phrases:
        yield phrases


def _bands(phrases: list[_Phrase], gutter: float) -> Iterator[tuple[int, int]]:
    """Runs of phrases, from the top down, that leave the gutter clear and have no wide blank between them."""
    start = 0
    for index, phrase in enumerate(phrases):
        if phrase.left < gutter < phrase.right:
            yield start, index
            start = index + 1
        elif index > start and phrases[index - 1].middle - phrase.middle > 3 * phrase.height:
            yield start, index
            start = index
    yield start, len(phrases)


def _is_prose(phrase: _Phrase) -> bool:
    return len(phrase.words) >= _FEWEST_COLUMN_WORDS


def _is_column(phrases: list[_Phrase]) -> bool:
    return sum(map(_is_prose, phrases)) >= max(_FEWEST_COLUMN_LINES, 0.4 * len(phrases))


def _side_by_side(left: list[_Phrase], right: list[_Phrase]) -> bool:
    return min(left[0].middle, right[0].middle) - max(left[-1].middle, right[-1].middle) > left[0].height


def _rows(phrases: list[_Phrase]) -> list[list[_Phrase]]:
    rows: list[list[_Phrase]] = []
    for phrase in phrases:
        if rows and rows[-1][0].middle - phrase.middle < 0.55 * min(phrase.height, rows[-1][0].height) + 1:
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [_without_overprints(sorted(row, key=lambda phrase: phrase.left)) for row in rows]


def _without_overprints(row: list[_Phrase]) -> list[_Phrase]:
    """Fake bold, shadows and printing in bands draw the same letters, or some of them, twice in one place."""
    if all(phrase.left > before.right - 2 for before, phrase in pairwise(row)) or len(row) > _MOST_OVERPRINTS:
        return row
    kept: list[_Phrase] = []
    for phrase in sorted(row, key=lambda phrase: -sum(map(len, phrase.words))):
        under = [other for other in kept if other.left < phrase.right - 1 and phrase.left + 1 < other.right]
        letters = iter("".join(word for other in sorted(under, key=lambda other: other.left) for word in other.words))
        if not all(letter in letters for letter in "".join(phrase.words)):
            kept.append(phrase)
    return sorted(kept, key=lambda phrase: phrase.left)


def _paragraphs(rows: list[list[_Phrase]]) -> str:
    mains = [max(row, key=lambda phrase: len(phrase.words)) for row in rows]
    pitches = [above.middle - below.middle for above, below in pairwise(mains)]
    # Lines that begin in lower case show the spacing within a paragraph, which may change down the page.
    within = [pitch * main.words[0][0].islower() for pitch, main in zip(pitches, mains[1:], strict=True)]
    commonest = median_low(list(filter(None, within)) or [0.0])
    pieces = [_row_text(rows[0])]
    for index, (above, below) in enumerate(pairwise(mains)):
        small, large = sorted((above.height, below.height))
        spacing = max(commonest, small) if commonest else 1.25 * small
        is_like_nearby = any(
            abs(pitches[index] - pitch) < 0.1 * pitch for pitch in within[max(0, index - 2) : index + 3]
        )
        is_apart = (pitches[index] > 1.35 * spacing and not is_like_nearby) or large > 1.5 * small
        pieces += ["\n\n" if is_apart else "\n", _row_text(rows[index + 1])]
    return "".join(pieces)


def _row_text(row: list[_Phrase]) -> str:
    pieces = [" ".join(row[0].words)]
    for before, phrase in pairwise(row):
        pieces += ["\t" if phrase.left - before.right > _CELL_GAP * phrase.height else " ", " ".join(phrase.words)]
    return "".join(pieces)
