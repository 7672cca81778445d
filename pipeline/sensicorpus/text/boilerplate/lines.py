"""A document as lines without their quote marks, which the rules claim one by one."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, groupby

from sensicorpus.text.reasons import SPEAKER
from sensicorpus.text.spans import Span, trimmed

# With the tabs and spaces that stayed in quoted-printable.
_QUOTE_MARKS = re.compile(r"(?:[A-Z]{2,3}> |>|=09|=20)(?:[>\s]|=09|=20)*+")


class Lines:
    def __init__(self, text: str, blanks: Sequence[Span] = ()) -> None:
        """`blanks` have been claimed already, and stand as spaces in the text."""
        self.text = text
        # How many characters of white space stand before each line.
        self.indents: list[int] = []
        self.starts: list[int] = []
        self.contents: list[str] = []
        # The first line of each page.
        self.page_starts: list[int] = []
        # The lines on which a mail's subject stands.
        self.subjects: set[int] = set()
        # The lines of a transcript on which somebody speaks.
        self.spoken: set[int] = set()
        # Why each line was last claimed.
        self.reasons: dict[int, str] = {}
        self._spans = list(blanks)
        self._quote_marks: dict[int, Span] = {}
        position = 0
        for page in text.split("\f"):
            self.page_starts.append(len(self.starts))
            for line in page.split("\n"):
                position += len(line) + 1
                content = line.lstrip()
                self.starts.append(position - 1 - len(content))
                self.indents.append(len(line) - len(content))
                self.contents.append(content.rstrip())
        # How many times each line has been quoted.
        self.depths = [0] * len(self.starts)
        # What no rule has claimed of each line. A rule sees only this.
        self.free = self.contents
        self._filled = list(compress(count(), self.contents))
        self._not_lower = [index for index in self._filled if not self.contents[index][0].islower()]
        for index in self.matching(_QUOTE_MARKS):
            line = self.contents[index]
            self.contents[index] = _QUOTE_MARKS.sub("", line, count=1)
            start, self.starts[index] = self.starts[index], self.starts[index] + len(line) - len(self.contents[index])
            self._quote_marks[index] = trimmed(text, start, self.starts[index], "quote_mark")
            self.depths[index] = text.count(">", start, self.starts[index])
            self.indents[index] = max(0, self.starts[index] - self._quote_marks[index].end - 1)
        self.free = self.contents.copy()

    def __len__(self) -> int:
        return len(self.starts)

    def claim(self, index: int, reason: str, start: int = 0, end: int | None = None) -> None:
        """Mark what is free of a line, or of a part of it, as boilerplate."""
        line = self.free[index]
        end = len(line) if end is None else min(end, len(line))
        if line[start:end].strip():
            self._spans.append(trimmed(self.text, self.starts[index] + start, self.starts[index] + end, reason))
            self.reasons[index] = reason
            if end == len(line):
                self.free[index] = line[:start].rstrip()
            else:
                # What is free stays in one piece, so no rule sees what lies before a claim in mid-line.
                self.free[index] = line[end:].lstrip()
                self.starts[index] += len(line) - len(self.free[index])

    def claim_all(self, indices: range | list[int], reason: str) -> None:
        for index in indices:
            self.claim(index, reason)

    def claim_joined(self, indices: range, stretches: Sequence[tuple[int, int]], reason: str) -> None:
        """Mark stretches, which are in order, of what `joined` gives."""
        line_start, first = 0, 0
        for index in indices:
            line_end, offset = line_start + len(self.free[index]), self.starts[index] - line_start
            while first < len(stretches) and stretches[first][0] < line_end:
                start, end = stretches[first]
                shift = offset - self.starts[index]
                self.claim(index, reason, max(0, start + shift), max(0, end + shift))
                if end > line_end:
                    break
                first += 1
            line_start = line_end + 1

    def claim_quoted_blank(self, index: int, reason: str) -> None:
        """Give a line that holds only quote marks the reason of what is around it."""
        if index in self._quote_marks and not self.contents[index]:
            self._quote_marks[index] = self._quote_marks[index]._replace(reason=reason)

    def claim_within(self, pattern: re.Pattern[str], index: int, reason: str) -> None:
        """Mark matches anywhere in a line. They stay in `free`, so this is for the last rules."""
        offset = self.starts[index]
        for match in pattern.finditer(self.free[index]):
            self._spans.append(Span(offset + match.start(), offset + match.end(), match.lastgroup or reason))

    def claim_anywhere(self, pattern: re.Pattern[str], reason: str) -> None:
        """Mark matches in the whole text, where they may wrap."""
        self._spans += [Span(*match.span(), reason) for match in pattern.finditer(self.text)]

    def matching(self, pattern: re.Pattern[str], in_lower_case: bool = False) -> list[int]:
        """The free lines that begin with the pattern. Lines that begin in lower case are tried only if asked for."""
        indices = self._filled if in_lower_case else self._not_lower
        return list(compress(indices, map(pattern.match, map(self.free.__getitem__, indices))))

    def holding(self, *hints: str) -> list[int]:
        """The free lines that hold one of the strings. This is much quicker than a pattern."""
        found = {index for hint in hints if hint in self.text for index, line in enumerate(self.free) if hint in line}
        return sorted(found)

    def paragraphs(self) -> Iterator[range]:
        """Each run of free lines that are quoted equally deeply."""
        start = 0
        for depth, run in groupby(depth if line else None for line, depth in zip(self.free, self.depths, strict=True)):
            end = start + len(list(run))
            if depth is not None:
                yield range(start, end)
            start = end

    def is_numbered(self, index: int) -> bool:
        """Such a line is the page's text, though a witness says "Yes." at the top of many pages."""
        return self.reasons.get(index) in ("line_number", SPEAKER)

    def joined(self, indices: range) -> str:
        return "\n".join(self.free[indices.start : indices.stop])

    def pages(self) -> list[range]:
        return list(map(range, self.page_starts, [*self.page_starts[1:], len(self)]))

    def spans(self) -> list[Span]:
        """All claims in order. Lines that follow each other with one reason make one span."""
        merged: list[Span] = []
        for span in sorted([*self._spans, *self._quote_marks.values()]):
            last = merged[-1] if merged else None
            if last and span.start < last.end:
                if span.end <= last.end:
                    continue
                span = trimmed(self.text, last.end, span.end, span.reason)
            if last and last.reason == span.reason != "quote_mark" and self._adjoin(last, span):
                merged[-1] = Span(last.start, span.end, span.reason)
            else:
                merged.append(span)
        return merged

    def _adjoin(self, first: Span, second: Span) -> bool:
        gap = self.text[first.end : second.start]
        return not gap.strip() and gap.count("\n") < 2 and "\f" not in gap
