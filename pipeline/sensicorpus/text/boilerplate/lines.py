"""A document as lines without their quote marks, which the rules claim one by one."""

import re
from collections.abc import Iterator

from sensicorpus.text.spans import Span, trimmed

_QUOTE_MARKS = re.compile(r"(?:[A-Z]{2,3}(?=> ))?>[>\s]*")
# Tabs and spaces that stayed in quoted-printable.
_ENCODED_SPACE = re.compile(r"=(?:09|20)")


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self.contents: list[str] = []
        self.starts: list[int] = []
        # The first line of each page.
        self.page_starts: list[int] = []
        self._spans: list[Span] = []
        position = 0
        for page in text.split("\f"):
            self.page_starts.append(len(self.starts))
            for line in page.split("\n"):
                self._add(line, position)
                position += len(line) + 1
        # What no rule has claimed of each line. A rule sees only this.
        self.free = self.contents.copy()

    def _add(self, line: str, position: int) -> None:
        content = line.lstrip()
        start = position + len(line) - len(content)
        if ">" in content[:4] and (marks := _QUOTE_MARKS.match(content)):
            self._spans.append(Span(start, start + len(marks[0].rstrip()), "quote_mark"))
            content, start = content[marks.end() :], start + marks.end()
        if "=" in content and _ENCODED_SPACE.match(content) and not _ENCODED_SPACE.sub("", content).strip():
            self._spans.append(trimmed(self.text, start, start + len(content), "quote_mark"))
            content = ""
        self.starts.append(start)
        self.contents.append(content.rstrip())

    def __len__(self) -> int:
        return len(self.starts)

    def claim(self, index: int, reason: str, start: int = 0, end: int | None = None) -> None:
        """Mark what is free of a line, or of a part of it, as boilerplate."""
        line = self.free[index]
        end = len(line) if end is None else min(end, len(line))
        if line[start:end].strip():
            self._spans.append(trimmed(self.text, self.starts[index] + start, self.starts[index] + end, reason))
            if end == len(line):
                self.free[index] = line[:start].rstrip()
            else:
                # Only the ends of a line are ever claimed, so what is free is in one piece.
                self.free[index] = line[end:].lstrip()
                self.starts[index] += len(line) - len(self.free[index])

    def claim_all(self, indices: range | list[int], reason: str) -> None:
        for index in indices:
            self.claim(index, reason)

    def claim_within(self, pattern: re.Pattern[str], index: int, reason: str) -> None:
        """Mark matches anywhere in a line. They stay in `free`, so this is for the last rules."""
        offset = self.starts[index]
        for match in pattern.finditer(self.free[index]):
            self._spans.append(Span(offset + match.start(), offset + match.end(), match.lastgroup or reason))

    def matching(self, pattern: re.Pattern[str]) -> list[int]:
        """The free lines that begin with the pattern."""
        return [index for index, match in enumerate(map(pattern.match, self.free)) if match]

    def holding(self, pattern: re.Pattern[str]) -> list[int]:
        """The free lines that hold the pattern."""
        return [index for index, match in enumerate(map(pattern.search, self.free)) if match]

    def paragraphs(self) -> Iterator[range]:
        """Each run of free lines."""
        start = 0
        for index in [index for index, line in enumerate(self.free) if not line] + [len(self)]:
            if index > start:
                yield range(start, index)
            start = index + 1

    def pages(self) -> list[range]:
        return list(map(range, self.page_starts, [*self.page_starts[1:], len(self)]))

    def spans(self) -> list[Span]:
        """All claims in order. Lines that follow each other with one reason make one span."""
        merged: list[Span] = []
        for span in sorted(self._spans):
            last = merged[-1] if merged else None
            if last and span.start < last.end:
                continue
            if last and last.reason == span.reason != "quote_mark" and self._adjoin(last, span):
                merged[-1] = Span(last.start, span.end, span.reason)
            else:
                merged.append(span)
        return merged

    def _adjoin(self, first: Span, second: Span) -> bool:
        gap = self.text[first.end : second.start]
        return not gap.strip() and gap.count("\n") < 2 and "\f" not in gap
