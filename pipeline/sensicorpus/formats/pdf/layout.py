"""Make rows and paragraphs of positioned words. A wide gap in a row becomes a tab, a new paragraph a blank line."""

from collections import defaultdict
from itertools import pairwise
from statistics import median_low

from sensicorpus.formats.pdf.columns import columns
from sensicorpus.formats.pdf.footnotes import footnote_rows, with_footnotes
from sensicorpus.formats.pdf.panels import panels
from sensicorpus.formats.pdf.words import SLANTED, Phrase, Word, upright

# In heights of the text.
_PHRASE_GAP = 0.9
_CELL_GAP = 1.8
_FEWEST_LINE_NUMBERS = 8
_MOST_OVERPRINTS = 200


def page_text(words: list[Word]) -> str:
    """The page in reading order. Text that runs in another direction than most of it comes last."""
    directions = defaultdict(list)
    for word in words:
        directions[word.turn].append(upright(word) if word.turn else word)
    slanted = " ".join(word.text for word in directions.pop(SLANTED, []) if word.text)
    blocks = []
    for group in sorted(directions.values(), key=len, reverse=True):
        if pages := panels(group):
            blocks += [_paragraphs(_rows(phrases)) for page in pages if (phrases := _phrases(page))]
            continue
        numbers = _line_numbers(group)
        blocks.append("\n".join(word.text for word in numbers))
        margin = set(numbers)
        body = [word for word in group if word not in margin] if margin else group
        blocks += [_column_text(_rows(column)) for column in columns(_phrases(body))]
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


def _phrases(words: list[Word]) -> list[Phrase]:
    phrases: list[Phrase] = []
    last = None
    for text, left, bottom, right, top, _ in words:
        middle = (top + bottom) / 2
        if last and abs(middle - last.middle) < last.height / 2 and -2 < left - last.right < _PHRASE_GAP * last.height:
            if len(last.words) == 1 and len(text) > len(last.words[0]):
                last.middle, last.height = middle, max(top - bottom, 1)  # The first may be a raised footnote mark.
            last.words += filter(None, [text])
            last.right = right
        elif text:
            last = Phrase([text], left, right, middle, max(top - bottom, 1))
            phrases.append(last)
    return sorted(phrases, key=lambda phrase: -phrase.middle)


def _rows(phrases: list[Phrase]) -> list[list[Phrase]]:
    rows: list[list[Phrase]] = []
    for phrase in phrases:
        if rows and rows[-1][0].middle - phrase.middle < 0.55 * min(phrase.height, rows[-1][0].height) + 1:
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [_without_overprints(sorted(row, key=lambda phrase: phrase.left)) for row in rows]


def _without_overprints(row: list[Phrase]) -> list[Phrase]:
    """Fake bold, shadows and printing in bands draw the same letters, or some of them, twice in one place."""
    if all(phrase.left > before.right - 2 for before, phrase in pairwise(row)) or len(row) > _MOST_OVERPRINTS:
        return row
    kept: list[Phrase] = []
    for phrase in sorted(row, key=lambda phrase: -sum(map(len, phrase.words))):
        under = [other for other in kept if other.left < phrase.right - 1 and phrase.left + 1 < other.right]
        letters = iter("".join(word for other in sorted(under, key=lambda other: other.left) for word in other.words))
        if not all(letter in letters for letter in "".join(phrase.words)):
            kept.append(phrase)
    return sorted(kept, key=lambda phrase: phrase.left)


def _column_text(rows: list[list[Phrase]]) -> str:
    if not (notes := footnote_rows(rows)):
        return _paragraphs(rows)
    text = with_footnotes(_paragraphs(rows[: notes.start]), _paragraphs(rows[notes.start : notes.stop]))
    return f"{text}\n\n{_paragraphs(rows[notes.stop :])}" if notes.stop < len(rows) else text


def _paragraphs(rows: list[list[Phrase]]) -> str:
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


def _row_text(row: list[Phrase]) -> str:
    pieces = [" ".join(row[0].words)]
    for before, phrase in pairwise(row):
        pieces += ["\t" if phrase.left - before.right > _CELL_GAP * phrase.height else " ", " ".join(phrase.words)]
    return "".join(pieces)
