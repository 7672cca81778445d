"""Keep a page's footnotes out of the sentence that runs on to the next page."""

import re
from statistics import median

from sensicorpus.formats.pdf.words import Phrase

# A note's mark, or the rest of a note from the page before.
_NOTE_START = re.compile(r"(?:\d{1,3}|[*†‡]{1,3}) ?[\"“‘(]?[A-Z]|[a-z]{2}")
_CLOSED = re.compile(r"[.?!:][\"”’)\]]{0,2} ?\d{0,3}$")
# A stop between a whole word or a figure and a capital, which an abbreviation seldom makes, or a paragraph's end.
_SENTENCE_END = re.compile(
    r"(?:\b[a-z]{2,40}|[A-Z]{3}|\w{5}|[\d)”\"])[.?!][\"”’)\]]{0,2}\d{0,3}\s+(?=[\"“(\d ]{0,4}[A-Z])|\n\n(?=[^a-z])"
)
_SMALLER = 0.92
_FEWEST_WORDS = 5
_MOST_FOOTER_ROWS = 4


def footnote_rows(rows: list[list[Phrase]]) -> range:
    """The rows in small type below the body and above the page's footer, if they begin as a note does."""
    wordy = [index for index, row in enumerate(rows) if len(row[-1].words) >= _FEWEST_WORDS]
    if len(wordy) < 3:
        return range(0)
    size = median(rows[index][-1].height for index in wordy[: len(wordy) // 2 + 1])
    body_end = max(index for index in wordy if rows[index][-1].height >= _SMALLER * size) + 1
    start = next((index for index in wordy if index >= body_end), None)
    if start is None or not _NOTE_START.match(" ".join(word for phrase in rows[start] for word in phrase.words)):
        return range(0)
    end = start + 1
    while end < len(rows) and _gap(rows, end) < 2.2 * rows[start][-1].height:
        end += 1
    is_set_off = _gap(rows, start) > 1.6 * size
    return range(start, end) if is_set_off and len(rows) - end <= _MOST_FOOTER_ROWS else range(0)


def _gap(rows: list[list[Phrase]], index: int) -> float:
    return rows[index - 1][-1].middle - rows[index][-1].middle


def with_footnotes(body: str, notes: str) -> str:
    """The notes follow the body, or go before its last sentence if that is unfinished."""
    if _CLOSED.search(body[-8:]) or not (start := _last_sentence_start(body)):
        return f"{body}\n\n{notes}"
    return f"{body[:start].rstrip()}\n\n{notes}\n\n{body[start:]}"


def _last_sentence_start(body: str) -> int:
    return max((match.end() for match in _SENTENCE_END.finditer(body)), default=0)
