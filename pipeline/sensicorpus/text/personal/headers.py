"""The lines of a document's headers and signatures that may name the people in its sentences."""

import re
from collections.abc import Iterable, Iterator

from sensicorpus.text.lexicon import FUNCTION_WORDS
from sensicorpus.text.personal.words import LETTERS
from sensicorpus.text.spans import Span

NAMING = frozenset({"header", "header_banner", "signature", "label", "court_caption", "running_head"})
LONGEST_ENTRY = 80  # characters; a longer line is a list, and is read entry by entry

_NAMED_ADDRESS = re.compile(r"(?<![\w.])([^\W\d_]{2,30}+)[._]{1,2}(?:[^\W\d_]\.)?([^\W\d_]{2,30}+)\d{0,4}@[\w.-]{1,80}")


def name_lines(text: str, boilerplate: Iterable[Span], sentences: Iterable[str]) -> list[str]:
    """Only those with a word that the sentences use too. An address such as ada.quill@… is given as the name."""
    entries = [entry for start, end, reason in boilerplate if reason in NAMING for entry in _entries(text[start:end])]
    used = set(LETTERS.findall(" ".join(sentences).lower())) - FUNCTION_WORDS if entries else set()
    return [entry for entry in dict.fromkeys(entries) if not used.isdisjoint(LETTERS.findall(entry.lower()))]


def _entries(lines: str) -> Iterator[str]:
    yield from (f"{first} {last}".title() for first, last in _NAMED_ADDRESS.findall(lines))
    for line in re.split(r"[;\n]", re.sub(r"(?<!\S)[^\s@]{1,80}@[\w.-]{1,80}\.\w{2,6}\S{0,2}", "", lines)):
        if not line.lstrip().startswith(("Date:", "Sent:")):
            yield from (" ".join(entry.split()) for entry in (line.split(",") if len(line) > LONGEST_ENTRY else [line]))
