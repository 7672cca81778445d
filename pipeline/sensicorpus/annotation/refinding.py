"""Find a sentence again from what people's work says of it, however the masking has changed since."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sensicorpus.core.ids import text_id

LONGEST_MASKED = 300  # characters under one placeholder
_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z_]+\]")
_WORD = re.compile(r"[^\W_]+")


class Reference(NamedTuple):
    sentence_id: str  # at the time
    original: str = ""  # the id of its text with nothing masked, which the records of 0.3.0 lack
    text: str = ""  # as people read it


class Place(NamedTuple):
    """One sentence of one document today."""

    sentence_id: str
    shown: str
    original: str


def find_again(references: Iterable[Reference], places: Iterable[Place]) -> dict[Reference, list[Place]]:
    """The sentences that each reference fits, the surest first."""
    found: dict[Reference, dict[Place, int]] = {reference: {} for reference in references}
    by_original: dict[str, list[Reference]] = defaultdict(list)
    by_id: dict[str, list[Reference]] = defaultdict(list)
    by_longest_word: dict[str, list[tuple[Reference, re.Pattern[str]]]] = defaultdict(list)
    for reference in found:
        by_original[reference.original].append(reference)
        by_id[reference.sentence_id].append(reference)
        words = _WORD.findall(_PLACEHOLDER.sub(" ", reference.text).casefold())
        if words and not reference.original and _PLACEHOLDER.search(reference.text):
            by_longest_word[max(words, key=len)].append((reference, _with_holes(reference.text)))

    for place in places if found else ():
        original = text_id(place.original)
        shown = original if place.shown == place.original else text_id(place.shown)
        fits = [by_original.get(original), by_id.get(original), by_id.get(shown), by_id.get(place.sentence_id)]
        if by_longest_word:
            shared = by_longest_word.keys() & _WORD.findall(place.original.casefold())
            fits.append([ref for word in shared for ref, pattern in by_longest_word[word] if _fills(pattern, place)])
        for rank, fitting in enumerate(fits):
            for reference in fitting or ():
                found[reference].setdefault(place, rank)
    return {reference: sorted(ranks, key=ranks.__getitem__) for reference, ranks in found.items()}


def _with_holes(text: str) -> re.Pattern[str]:
    pieces = (r"[\W_]*".join(map(re.escape, _WORD.findall(piece))) for piece in _PLACEHOLDER.split(text))
    return re.compile(r"[\W_]*" + f"(.{{1,{LONGEST_MASKED}}}?)".join(pieces) + r"[\W_]*", re.IGNORECASE)


def _fills(pattern: re.Pattern[str], place: Place) -> bool:
    """Not any words will do: "Call me at [PHONE]" is not "Call me at home"."""
    match = pattern.fullmatch(place.original)
    return bool(match and all(re.search(r"[\d@]", hole) or hole not in place.shown for hole in match.groups()))
