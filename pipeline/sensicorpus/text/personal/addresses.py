"""From the tagger's guesses to addresses, which may run over several short lines."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sensicorpus.text.personal import ADDRESS, PLACEHOLDERS, joined
from sensicorpus.text.personal.tagger import Guess
from sensicorpus.text.spans import Span

OF_AN_ADDRESS = 0.3  # the least chance at which a word counts as such
MOST_LINES, SHORT_LINE = 16, 40  # of an address, and in characters
# The tagger may take the town and the country for places that stay, and then lose the postcode after them.
_ON_TO_THE_POSTCODE = re.compile(r"[\s,]{1,9}((?:\(?[^\W\da-z]\w{1,30}\)?[\s,]{1,9}){0,5}(?!(?:19|20)\d\d\b)\d{4,6})\b")


def addresses(text: str, guesses: list[Guess]) -> list[Span]:
    """Without a number it is only a place, and stays."""
    words = [
        Span(start, end, ADDRESS)
        for start, end, _, chance in guesses
        if chance >= OF_AN_ADDRESS and text[start].isalnum()
    ]
    found = [span for span in joined(text, words) if _has_number(text, span)]
    rests = (_ON_TO_THE_POSTCODE.match(text, span.end) for span in found)
    return joined(text, found, (Span(*rest.span(1), ADDRESS) for rest in rests if rest))


def address_blocks(sentences: Sequence[str], guesses: Mapping[str, list[Guess]]) -> Iterator[range]:
    """Runs of sentences that may be the lines of one address, and so are read together as well."""
    done = 0
    for at, text in enumerate(sentences):
        if at >= done and any(guess.address >= OF_AN_ADDRESS for guess in guesses[text]):
            first, done = at - (at > done and _runs_on(sentences[at - 1])), at + 1
            while done < min(len(sentences), at + MOST_LINES) and _runs_on(sentences[done - 1]):
                done += 1
            if done - first > 1:
                yield range(first, done)


def as_one(lines: Sequence[str]) -> str:
    """With a space between each two, and blanks for the marks of quoted mail."""
    return re.sub(r"(?<!\S)[>?|*]+(?!\S)", lambda marks: " " * len(marks[0]), " ".join(lines))


def _runs_on(sentence: str) -> bool:
    return len(sentence) < SHORT_LINE or not re.search(r"[^\W\d]{4}[.?!]\W?$", sentence[-6:])


def _has_number(text: str, span: Span) -> bool:
    """A number alone counts only beside the rest of its address."""
    words = text[span.start : span.end]
    return PLACEHOLDERS[ADDRESS] in text if words.isdigit() else any(map(str.isdigit, words))
