"""Put drawn spans on a document's extracted text. Their offsets may count another text's characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from rapidfuzz.distance import Indel

from sensicorpus.labelling.spans_file import Drawn
from sensicorpus.support.errors import SensicorpusError

Offsets = tuple[int, int]
_WORD = re.compile(r"\S+")


def anchor(spans: list[Drawn], text: str, counted_in: list[str]) -> list[list[Offsets]]:
    """Each span's places in `text`. `counted_in` has the texts whose characters the offsets may count."""
    counted = [span for span in spans if span.offsets]
    attempts = []
    for source in dict.fromkeys(counted_in):
        misfit = next((span for span in counted if not _fits(span, source)), None)
        attempts.append((misfit, source))
    fitting = [source for misfit, source in attempts if not misfit]
    if not fitting:
        span, source = attempts[0]
        assert span and span.offsets
        problem = (
            f"has '{source[slice(*span.offsets)][:60]}' there"
            if span.offsets[1] <= len(source)
            else f"has only {len(source):,} characters"
        )
        raise SensicorpusError(
            f"{span.where}: the span {span.offsets[0]} to {span.offsets[1]} does not fit. The document {problem}."
        )
    # Where the texts differ, as by their line ends, spans that were drawn on one cut through the other's words.
    cuts = {source: sum(_cuts_word(source, at) for span in counted for at in span.offsets or ()) for source in fitting}
    results = []
    for source in (source for source in fitting if cuts[source] == min(cuts.values())):
        move = _mover(source, text)
        results.append([[move(span)] if span.offsets else _quoted(span, text) for span in spans])
    for span, *places in zip(spans, *results, strict=True):
        if any(place != places[0] for place in places):
            raise SensicorpusError(
                f"{span.where}: the offsets could count the characters of the file or of the text in "
                "documents.parquet, which differ. Add a column 'quote' with the span's words."
            )
    return results[0]


def _fits(span: Drawn, source: str) -> bool:
    assert span.offsets
    there = source[slice(*span.offsets)]
    return (
        span.offsets[1] <= len(source)
        and bool(there.strip())
        and (not span.quote or there.split() == span.quote.split())
    )


def _cuts_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1].isalnum() and text[at].isalnum()


def _quoted(span: Drawn, text: str) -> list[Offsets]:
    """Every place of the words, however they are spaced and whichever quote marks they have."""
    words = (re.sub("[\"'‘’“”]", "[\"'‘’“”]", re.escape(word)) for word in span.quote.split())
    pattern = r"\s+".join(words)
    for whole, flags in ((rf"(?<!\w){pattern}(?!\w)", 0), (rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE), (pattern, 0)):
        if found := [match.span() for match in re.finditer(whole, text, flags)]:
            return found
    raise SensicorpusError(f"{span.where}: the document does not have the words '{span.quote[:60]}'.")


def _mover(source: str, text: str) -> Callable[[Drawn], Offsets]:
    """From offsets in `source` to those of the same words in `text`, each word whole."""
    theirs, ours = list(_WORD.finditer(source)), list(_WORD.finditer(text))
    starts, ends = [word.start() for word in theirs], [word.end() for word in theirs]
    places: dict[int, Offsets] = {}
    blocks = Indel.opcodes([word[0] for word in theirs], [word[0] for word in ours]).as_matching_blocks()
    their_next = our_next = 0
    for their_first, our_first, size in blocks:
        if our_next < our_first:  # words that extraction spelt otherwise
            places |= dict.fromkeys(range(their_next, their_first), (ours[our_next].start(), ours[our_first - 1].end()))
        places |= {their_first + step: ours[our_first + step].span() for step in range(size)}
        their_next, our_next = their_first + size, our_first + size

    def move(span: Drawn) -> Offsets:
        assert span.offsets
        touched = range(bisect_right(ends, span.offsets[0]), bisect_left(starts, span.offsets[1]))
        if not (found := [places[word] for word in touched if word in places]):
            raise SensicorpusError(
                f"{span.where}: the span's words are not in the text that was read from the document."
            )
        return found[0][0], found[-1][1]

    return move
