"""Part a page into columns, so that prose does not fuse with what stands beside it."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

from sensicorpus.formats.pdf.words import Phrase

_FEWEST_LINES = 3
_FEWEST_WORDS = 4
_WORDS_OF_A_FULL_LINE = 7
_MOSTLY = 0.7
_FEWEST_INTERRUPTED = 2


def columns(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    """The phrases, which are in order from the top, by column. Labels stay beside their values."""
    # A short line at the foot of a long column also leaves other gutters clear, so the longest split goes first.
    if split := max(_splits(phrases), key=lambda parts: len(parts[1]) + len(parts[2]), default=None):
        for part in split:
            yield from columns(part)
    elif phrases:
        yield phrases


def _splits(phrases: list[Phrase]) -> Iterator[list[list[Phrase]]]:
    """Each way to part the phrases into those above, left of, right of and below a gutter."""
    if sum(map(_is_prose, phrases)) < _FEWEST_LINES:
        return
    starts = Counter(round(phrase.left / 4) * 4 - 4 for phrase in phrases if _has_word(phrase))
    leftmost = min(phrase.left for phrase in phrases)
    for gutter in sorted(start for start, count in starts.items() if count >= _FEWEST_LINES - 1 and start > leftmost):
        bands = list(_bands(phrases, gutter))
        for start, end in chain(bands, *(_beside_prose(phrases, range(*band), gutter) for band in bands)):
            left = [phrase for phrase in phrases[start:end] if phrase.left < gutter]
            right = [phrase for phrase in phrases[start:end] if phrase.left >= gutter]
            if _stand_apart(left, right) and _side_by_side(left, right):
                yield [phrases[:start], left, right, phrases[end:]]


def _bands(phrases: list[Phrase], gutter: float) -> Iterator[tuple[int, int]]:
    """Runs of phrases, from the top down, that leave the gutter clear and have no wide blank between them."""
    start = 0
    for index, phrase in enumerate(phrases):
        crosses = phrase.left < gutter < phrase.right
        if crosses or (index > start and phrases[index - 1].middle - phrase.middle > 3 * phrase.height):
            if index - start > _FEWEST_LINES:
                yield start, index
            start = index + crosses
    yield start, len(phrases)


def _beside_prose(phrases: list[Phrase], band: range, gutter: float) -> Iterator[tuple[int, int]]:
    """The parts of a band in which one side is all prose, as below a table that leaves the same gutter clear."""
    for is_left in (True, False):
        side = [index for index in band if (phrases[index].left < gutter) == is_left]
        for is_prose, group in groupby(side, lambda at: _is_prose(phrases[at]) or phrases[at].words[0].islower()):
            if is_prose and len(run := list(group)) > _FEWEST_LINES:
                yield run[0], run[-1] + 1


def _stand_apart(left: list[Phrase], right: list[Phrase]) -> bool:
    if _is_column(left) and _is_column(right):
        return True
    return any(
        _is_menu(side, main) or (_runs_on(main) and _is_sidebar(side)) for main, side in ((left, right), (right, left))
    )


def _is_prose(phrase: Phrase) -> bool:
    return len(phrase.words) >= _FEWEST_WORDS


def _is_wording(phrase: Phrase) -> bool:
    return len(phrase.words) > 1 and _has_word(phrase)


def _has_word(phrase: Phrase) -> bool:
    """Not only a figure, a list's mark or an exemption code, which belong to their line."""
    return any(len(word) > 2 and word.isalpha() for word in phrase.words)


def _is_column(phrases: list[Phrase]) -> bool:
    return sum(map(_is_prose, phrases)) >= max(_FEWEST_LINES, 0.4 * len(phrases))


def _runs_on(phrases: list[Phrase]) -> bool:
    """Whether these are paragraphs, whose sentences go from line to line."""
    full = [phrase for phrase in phrases if len(phrase.words) >= _WORDS_OF_A_FULL_LINE]
    run_on = sum(phrase.words[0].isalpha() and phrase.words[0].islower() for phrase in full)
    return len(full) >= max(_FEWEST_LINES, 0.6 * len(phrases)) and run_on >= max(2, 0.2 * len(full))


def _is_sidebar(phrases: list[Phrase]) -> bool:
    """A table, a letterhead's list of names, or a stamp."""
    return sum(_is_wording(phrase) and phrase.words[-1][-1] != ":" for phrase in phrases) >= _FEWEST_LINES


def _is_menu(side: list[Phrase], main: list[Phrase]) -> bool:
    """A label stands where its text begins. A menu's entries also stand beside the middle of a sentence."""
    entries = [phrase for phrase in side if _has_word(phrase) and phrase.words[0][0].isupper()]
    if len(entries) < max(_FEWEST_LINES, _MOSTLY * len(side)) or not _is_column(main):
        return False
    levels = [entry.middle for entry in entries if not entry.words[-1].endswith(":")]
    full = _MOSTLY * max(line.right - line.left for line in main)
    interrupted = [
        (above.words[-1], line.words[0])
        for above, line in pairwise(main)
        if len(above.words) >= _WORDS_OF_A_FULL_LINE and above.right - above.left > full
        if above.words[-1][-1].isalpha() and any(abs(level - line.middle) < line.height for level in levels)
    ]
    # A table's next cell begins with a capital, which tells nothing where all is in capitals.
    return sum(after.islower() or (before + after).isupper() for before, after in interrupted) >= _FEWEST_INTERRUPTED


def _side_by_side(left: list[Phrase], right: list[Phrase]) -> bool:
    return min(left[0].middle, right[0].middle) - max(left[-1].middle, right[-1].middle) > left[0].height
