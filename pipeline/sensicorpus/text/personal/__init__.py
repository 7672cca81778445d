"""Personal data. Here are the kinds that patterns find within a sentence; `documents` adds the tagger's finds."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain

from sensicorpus.support.registry import discover
from sensicorpus.text.personal.patterns import Recogniser, Spelling
from sensicorpus.text.spans import Span, blanked, replaced

PERSON, ADDRESS = "person", "address"
RECOGNISERS: list[Recogniser] = sorted(
    chain(*discover("sensicorpus.text.personal.recognisers", "RECOGNISERS")), key=lambda recogniser: recogniser.rank
)
KINDS = frozenset({PERSON, *(recogniser.name for recogniser in RECOGNISERS)})
FIRST_KINDS = frozenset({"email", "phone", "ssn", "card", "passcode"})  # all that 0.3.0 masked
PLACEHOLDERS = {kind: f"[{kind.upper()}]" for kind in sorted(KINDS)}

_MISREAD_DIGIT = re.compile(r"[lIO](?:(?<=\d.)(?=[\d-]-?\d)|(?<=\d\d\d.)\b|(?<=\d[-. ].)(?=\d\d))")
_MOST_PASSES = 8
_CONTEXT = 40


def find_private(text: str, kinds: frozenset[str] = KINDS) -> list[Span]:
    """Where the text holds something to mask, in order. Each span's reason is its kind."""
    found = _find(text, kinds)
    # A placeholder can free its neighbour, which until then looked like part of a longer number.
    for _ in range(_MOST_PASSES if found else 0):
        if not (more := _find(with_placeholders(text, found), kinds)):
            break
        found = joined(text, found, in_original(more, found))
    return found


def mask_private(text: str, kinds: frozenset[str] = KINDS) -> tuple[str, list[str]]:
    """The text with placeholders, and the kind of each thing masked. Masking the result changes nothing."""
    spans = find_private(text, kinds)
    return with_placeholders(text, spans), [span.reason for span in spans]


def with_placeholders(text: str, spans: Iterable[Span]) -> str:
    return replaced(text, spans, lambda span: PLACEHOLDERS[span.reason])


def in_original(spans: Iterable[Span], masked: list[Span]) -> list[Span]:
    """Spans of a text in which `masked` have become placeholders, as they lie in the text itself."""
    shifts = [0, *accumulate(end - start - len(PLACEHOLDERS[kind]) for start, end, kind in masked)]
    starts = [span.start - shift for span, shift in zip(masked, shifts, strict=False)]  # of the placeholders

    def moved(offset: int) -> int:
        passed = bisect_left(starts, offset)
        return max(offset + shifts[passed], masked[passed - 1].end) if passed else offset

    return [Span(moved(start), moved(end), kind) for start, end, kind in spans]


def joined(text: str, *spans: Iterable[Span]) -> list[Span]:
    """All the spans in order. Those that overlap become one, and so do the parts of one name or address."""
    result: list[Span] = []
    for span in sorted(chain(*spans), key=lambda span: (span.start, -span.end)):
        last = result[-1] if result else None
        if last and (span.start < last.end or _continues(text, last, span)):
            result[-1] = last._replace(end=max(last.end, span.end))
        else:
            result.append(span)
    return result


def _continues(text: str, last: Span, span: Span) -> bool:
    between = text[last.end : span.start]
    if last.reason == span.reason == PERSON:
        return bool(re.fullmatch(r"\.?[-'’]?|\.?[ \t]*\n?[ \t]*", between))
    return last.reason == span.reason == ADDRESS and not between.strip(" \t\n,./#-")


def cuts_private(text: str, end: int, next_start: int) -> bool:
    """Whether a break between the offsets would cut an address or a number in two, so that it escapes masking."""
    start = max(0, end - _CONTEXT)
    nearby = text[start : next_start + _CONTEXT]
    if "@" not in nearby and not text[next_start].isdigit():
        return False
    return any(span.start < end - start and next_start - start < span.end for span in _find(nearby, KINDS))


def _find(text: str, kinds: frozenset[str]) -> list[Span]:
    spellings, needs = _spellings(kinds)
    restored = _MISREAD_DIGIT.sub(lambda match: "0" if match[0] == "O" else "1", text)  # as OCR misreads them
    lower = restored.lower()
    met = {need for need, pattern in needs.items() if pattern.search(lower)}
    found: list[Span] = []
    for kind, spelling in spellings:
        if spelling.needs in met and (spans := [Span(*offsets, kind) for offsets in spelling.find(restored)]):
            found += spans
            restored = blanked(restored, spans, "|")
    return joined(text, found)


@cache
def _spellings(kinds: frozenset[str]) -> tuple[list[tuple[str, Spelling]], dict[str, re.Pattern[str]]]:
    """Those of the kinds, and each distinct thing that they need."""
    chosen = [(each.name, spelling) for each in RECOGNISERS if each.name in kinds for spelling in each.spellings]
    return chosen, {spelling.needs: re.compile(spelling.needs) for _, spelling in chosen}
