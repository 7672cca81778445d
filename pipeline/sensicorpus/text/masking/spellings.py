"""One way to write a private detail: a pattern, and a check on what it matched."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sensicorpus.text.spans import Span

GAP = r"\s{0,3}"  # A line wrap, or a space that OCR put in.

Check = Callable[[re.Match[str]], object]


class Spelling(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    holds: Check = bool

    def find(self, text: str) -> Iterator[Span]:
        position = 0
        while match := self.pattern.search(text, position):
            position = match.start() + 1
            if self.holds(match):
                position = match.end()
                yield Span(*match.span(), self.kind)
