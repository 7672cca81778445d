"""One way to write a private detail: a pattern, and a check on what it matched."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from sensicorpus.text.spans import Span

GAP = r"\s{0,3}"  # A line wrap, or a space that OCR put in.

Check = Callable[[re.Match[str]], object]


@dataclass
class Spelling:
    kind: str
    source: str
    holds: Check = bool

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, since that takes longer than masking a few documents."""
        return re.compile(self.source)

    def find(self, text: str) -> Iterator[Span]:
        position = 0
        while match := self.pattern.search(text, position):
            position = match.start() + 1
            if self.holds(match):
                position = match.end()
                yield Span(*match.span(), self.kind)
