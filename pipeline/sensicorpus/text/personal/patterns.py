"""What a recogniser is made of. Every repeat in a pattern is bounded, so that the time is linear in the text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

GAP = r"\s{0,3}"  # A line wrap, or a space that OCR put in.
DASH = r"[-~\u2010-\u2015\u2212]"
MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?)"
# A number that may have letters and groups, and that is no price, share or time.
CODE = (
    r"(?<![\w$€£/-])(?<!\d[.,:])(?:[A-Z]{1,4} )?(?=[A-Za-z/-]{0,12}\d)[A-Za-z\d]{1,30}+"
    r"(?:[/:.-][A-Za-z\d]{1,20}+){0,5}+"
    r"(?: \d{2,6}\b){0,5}(?: [A-D]\b)?(?![\w%]|[.,]\d{2,3}\b)"
)
DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}(?![-./]?\d)|(?:19|20)\d\d(?:[01]\d[0-3]\d|\W{1,3}(?:19|20)\d\d)$")

_FILLER = r"numbers?|nos?|is|was|are|me|us|him|her|them|at|on|to|my|the|of"
# Whose it is, or those before it in a list.
NAMES = r"for|(?-i:[A-Z][a-z]{1,20})"
LIST = r"and|or|\d{1,12}"
_REACH = 60

Check = Callable[[re.Match[str]], object]


class Cue:
    """The words before a number or an address, which say what it is."""

    def __init__(self, words: str, filler: str = _FILLER, usual_filler: str = _FILLER) -> None:
        self._source = rf"(?i)\b(?:{words})\b(?:\W{{1,4}}(?:{usual_filler}|{filler})\b){{0,5}}\W{{0,5}}$"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def before(self, match: re.Match[str]) -> str:
        """One of the words and a little filler, if they lead up to the match, or else ""."""
        cue = self._pattern.search(match.string, max(0, match.start() - _REACH), match.start())
        return cue[0] if cue else ""


class Label(Cue):
    """A cue that stands right before its number, as in "passport no. 12" and "her passport number is 12"."""

    def __init__(self, words: str, filler: str = "id") -> None:
        super().__init__(words, filler, r"numbers?|nos?|nr|num|id|ref|reference|is|was|are|were|reads|ending(?: in)?")


@dataclass(frozen=True)
class Spelling:
    """One way to write a detail. Where the pattern has a group named `detail`, only that is masked."""

    source: str
    holds: Check = bool  # the context words, a checksum, or any other test of a match
    needs: str = ""  # optional, for speed: a simpler pattern, sought in lower case, that any text with a match has

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        position = 0
        while match := self.pattern.search(text, position):
            position = match.start() + 1
            if self.holds(match):
                position = match.end()
                yield match.span(self.pattern.groupindex.get("detail", 0))


@dataclass(frozen=True)
class Recogniser:
    name: str  # of the kind. In capitals and brackets, it is the placeholder
    spellings: Sequence[Spelling]  # where two overlap, the earlier wins
    masks: Sequence[str]  # examples that the tests run, with «» around what is masked
    leaves: Sequence[str] = ()  # and those in which nothing is
    rank: int = 50  # where two kinds overlap, the lower wins


def has_digits(match: re.Match[str], fewest: int) -> bool:
    return sum(map(str.isdigit, match[0])) >= fewest
