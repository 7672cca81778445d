"""Where a mail turns from one person's words to another's, as when a reply stands between quoted lines."""

from collections.abc import Iterator, Sequence

from sensicorpus.text.spans import Span

# In characters. A mail program that wraps a quoted line leaves its last words on a line with fewer marks.
_USUAL_WRAP = 68
_LONGEST_LEFTOVER = 22


def turns(text: str, boilerplate: Sequence[Span]) -> Iterator[int]:
    """The start of each line that is quoted more or less deeply than the one before it."""
    marks = {
        text.rfind("\n", 0, start) + 1: (start, end) for start, end, reason in boilerplate if reason == "quote_mark"
    }
    position, depth_above, above = 0, 0, ""
    for line in text.split("\n") if marks else ():
        start, end = marks.get(position, (position, position))
        if words := line[end - position :].strip():
            depth = text.count(">", start, end)
            if depth != depth_above and not (depth < depth_above and _is_leftover(above, words)):
                depth_above = depth
                yield position
        above, position = line, position + len(line) + 1


def _is_leftover(above: str, words: str) -> bool:
    is_full = len(above) + len(words.split()[0]) >= _USUAL_WRAP and not above.rstrip().endswith((".", "?", "!", ":"))
    return is_full and (len(words) <= _LONGEST_LEFTOVER or above.endswith(" "))
