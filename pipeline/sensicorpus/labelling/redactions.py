"""Align an original with its released copy, word by word, and find what was taken out."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from sensicorpus.labelling.marks import UNSURE

NO_EXEMPTION = "REDACTED"
BOX = "█"  # what extraction puts where a page has one
LEAST_EXPLAINED = 0.5  # of a copy's letters must be the original's, or it is no copy of it
SHORTEST_ECHO = 3  # letters in a row that show a misread word to be there
LONGEST_MISREADING = 14  # letters; where a longer stretch reads otherwise, it is unsure
SHORTEST_HOLE_IN_SCAN = 4  # letters; OCR loses shorter words by itself
EXEMPTION_WITHIN = 20  # words from its hole, as in the margin of the line
_WORD = re.compile(r"[^\W_]+")
# The exemptions of the US Freedom of Information Act, as B5 or (b)(7)(C), and as OCR reads a 5.
_EXEMPTION = re.compile(
    r"(?<![^\W_])(?:[Bb] ?|[({\[]?[bB][^\w\s]{1,3} ?\(?)([1-9S])(?:(?<=7) ?[^\w\s]{0,3}([A-F]|(?<=\()[a-f]))?(?![^\W_])"
)


class Hole(NamedTuple):
    start: int
    end: int
    type: str  # or UNSURE


@dataclass(frozen=True)
class Copy:
    text: str
    stamps: Sequence[tuple[int, int]] = ()  # what the release added to each page
    is_scan: bool = False
    is_whole: bool = True  # whether every page could be read


class _Words:
    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.text, self.spans, self.words = (
            text,
            [word.span() for word in found],
            [word[0].casefold() for word in found],
        )

    def runs(self) -> list[int]:
        return [hash(run) for run in zip(self.words, self.words[1:], self.words[2:], strict=False)]

    def within(self, start: int, end: int) -> range:
        return range(bisect_left(self.spans, (start,)), bisect_left(self.spans, (end,)))

    def between(self, one: int, other: int) -> str:
        return self.text[
            self.spans[one][1] if one >= 0 else 0 : self.spans[other][0] if other < len(self.spans) else None
        ]

    def begins_sentence(self, at: int) -> bool:
        return at in (0, len(self.words)) or bool(re.search(r"[.?!:]|\n\s*\n", self.between(at - 1, at)))


def find_holes(original: str, copy: Copy) -> list[Hole] | None:
    """What the copy lacks, in the original's offsets. None if it is not a copy of this original."""
    ours, theirs = _Words(original), _Words(copy.text)
    pairs = _same_words(ours, theirs)
    paired = {their for _, their in pairs}
    added = {at for start, end in copy.stamps for at in theirs.within(start, end)} - paired
    exemptions = {}
    for match in _EXEMPTION.finditer(copy.text):
        if (words := theirs.within(*match.span())) and paired.isdisjoint(words):
            exemptions[words[0]] = f"B{match[1].replace('S', '5')}{match[2] or ''}".upper()
            added.update(words)
    own = [at for at in range(len(theirs.words)) if at not in added]
    if sum(len(theirs.words[at]) for at in paired) < LEAST_EXPLAINED * max(sum(len(theirs.words[at]) for at in own), 1):
        return None

    found: list[tuple[range, range, bool]] = []
    for (our_last, their_last), (our_next, their_next) in pairwise(
        [(-1, -1), *pairs, (len(ours.words), len(theirs.words))]
    ):
        lacking, instead = range(our_last + 1, our_next), range(their_last + 1, their_next)
        if lacking:
            written = "".join(theirs.words[at] for at in instead if at not in added)
            is_marked = not exemptions.keys().isdisjoint(instead) or BOX in theirs.between(their_last, their_next)
            for words, is_sure in _missing(ours, lacking, written, is_marked, copy):
                found.append((words if instead else _between_sentences(ours, words), instead, is_sure))
    types = iter(_types([instead for _, instead, is_sure in found if is_sure], exemptions, theirs))
    return [
        Hole(ours.spans[words[0]][0], ours.spans[words[-1]][1], type)
        for words, _, is_sure in found
        for type in (next(types) if is_sure else [UNSURE])
    ]


def _same_words(ours: _Words, theirs: _Words) -> list[tuple[int, int]]:
    """Runs of three words are aligned first, since single common words match by chance. Each then grows outwards."""
    pairs: list[tuple[int, int]] = []
    for our, their, size in Indel.opcodes(ours.runs(), theirs.runs()).as_matching_blocks():
        our_last, their_last = pairs[-1] if pairs else (-1, -1)
        step = 1
        while (
            our_last + step < our
            and their_last + step < their
            and ours.words[our_last + step] == theirs.words[their_last + step]
        ):
            pairs.append((our_last + step, their_last + step))
            step += 1
        if not size:
            break
        our_last, their_last = pairs[-1] if pairs else (-1, -1)
        first = max(our_last + 1 - our, their_last + 1 - their, 0)
        while (
            our + first - 1 > our_last
            and their + first - 1 > their_last
            and ours.words[our + first - 1] == theirs.words[their + first - 1]
        ):
            first -= 1
        pairs += [(our + step, their + step) for step in range(first, size + 2)]
    return pairs


def _missing(ours: _Words, lacking: range, written: str, is_marked: bool, copy: Copy) -> Iterator[tuple[range, bool]]:
    """The stretches of `lacking` that are not merely misread as `written`, and whether each was surely taken out."""
    letters = [at for at in lacking for _ in ours.words[at]]
    echo: dict[int, list[int]] = {at: [] for at in lacking}  # where in `written` a word's letters stand
    for our, their, size in Indel.opcodes("".join(ours.words[at] for at in lacking), written).as_matching_blocks():
        for step in range(size if size >= SHORTEST_ECHO else 0):
            echo[letters[our + step]].append(their + step)
    is_there = {at: 2 * len(places) > len(ours.words[at]) for at, places in echo.items()}
    for there, group in groupby(lacking, is_there.__getitem__):
        if there:
            continue
        words = range((run := list(group))[0], run[-1] + 1)
        lost = sum(len(ours.words[at]) for at in words)
        other = (echo.get(words.stop) or [len(written)])[0] - (echo.get(words.start - 1) or [-1])[-1] - 1
        if 2 * other < lost or (is_marked and other < lost):
            if is_marked or not copy.is_scan or lost >= SHORTEST_HOLE_IN_SCAN:
                yield words, is_marked or copy.is_whole
        elif lost > LONGEST_MISREADING or not copy.is_scan:
            yield words, False


def _between_sentences(ours: _Words, hole: range) -> range:
    """Where a hole ends as the words before it do, it could lie earlier. Redactions tend to take whole sentences."""
    places = [hole]
    while (last := places[-1]).start and ours.words[last.start - 1] == ours.words[last.stop - 1]:
        places.append(range(last.start - 1, last.stop - 1))
    return max(places, key=lambda place: ours.begins_sentence(place.start) + ours.begins_sentence(place.stop))


def _types(places: list[range], exemptions: dict[int, str], copy: _Words) -> list[list[str]]:
    """For each hole's place in the copy, the exemptions that stand for it: in the hole, or in the margin beside it."""
    inside = [[at for at in place if at in exemptions] for place in places]
    in_holes = {at for each in inside for at in each}
    for number, place in enumerate(places):
        if inside[number]:
            continue
        near = (at for step in range(EXEMPTION_WITHIN) for at in (place.stop + step, place.start - 1 - step))
        free = [at for at in near if at in exemptions and at not in in_holes]
        # A hole at the end of a line runs into the margin, where the line's exemptions stand in the order of its holes.
        later = next((each for each in inside[number + 1 : number + 3] if len(each) > 1), [])
        if later and "\n" not in copy.between(place.stop, later[0]):
            inside[number] = [later.pop(0)]
        elif free:
            inside[number] = free[:1]
            if exemptions.keys() & range(free[0] + 1, free[0] + 4):  # the next is for the next hole
                in_holes.add(free[0])
    return [list(dict.fromkeys(exemptions[at] for at in each)) or [NO_EXEMPTION] for each in inside]
