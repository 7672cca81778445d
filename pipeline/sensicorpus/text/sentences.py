"""Split a document into sentences, around its boilerplate."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sensicorpus.text.blocks import find_blocks
from sensicorpus.text.boundaries import sentence_ends
from sensicorpus.text.characters import normalise
from sensicorpus.text.identity import id_of_masked
from sensicorpus.text.masking import mask_private
from sensicorpus.text.reasons import REDACTIONS, SUBJECT_LABEL, TRANSPARENT
from sensicorpus.text.spans import Span, blanked
from sensicorpus.text.tokens import tokenize


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    tokens: list[str]
    sentence_id: str
    masked: list[str]
    redacted: bool


def split_sentences(text: str) -> list[Span]:
    """Spans that hold every non-space character of the text, one sentence each."""
    return list(_sentence_spans(text, []))


def segment(text: str, boilerplate: Sequence[Span], mask: bool = True) -> list[Sentence]:
    """The sentences in what the boilerplate leaves. They run on over quote marks and a page's furniture."""
    prose = blanked(text, [span for span in boilerplate if span.reason in TRANSPARENT])
    barriers = [span for span in boilerplate if span.reason not in TRANSPARENT]
    holes = [span for span in boilerplate if span.reason in REDACTIONS]
    sentences = []
    for start, end, _ in _sentence_spans(prose, barriers):
        shown, tokens, sentence_id, kinds = _analysed(normalise(prose[start:end]), mask)
        redacted = bool(holes) and _has_hole(prose, start, end, holes)
        sentences.append(Sentence(start, end, shown, [*tokens], sentence_id, [*kinds], redacted))
    return sentences


@lru_cache(maxsize=30_000)
def _analysed(plain: str, mask: bool) -> tuple[str, list[str], str, list[str]]:
    """Remembered, because mail quotes and forwards most of its sentences."""
    masked, kinds = mask_private(plain)
    shown = masked if mask else plain
    return shown, tokenize(shown), id_of_masked(masked), kinds if mask else []


def _sentence_spans(text: str, barriers: list[Span]) -> Iterator[Span]:
    position, is_subject = 0, False
    for barrier in [*barriers, Span(len(text), len(text))]:
        for block in find_blocks(text, position, barrier.start, is_subject):
            start = block.start
            for end, next_start in sentence_ends(text[block.start : block.end]):
                yield Span(start, block.start + end)
                start = block.start + next_start
            yield Span(start, block.end)
        position = barrier.end
        is_subject = barrier.reason == SUBJECT_LABEL and bool(text[position : position + 20].partition("\n")[0].strip())


def _has_hole(prose: str, start: int, end: int, holes: list[Span]) -> bool:
    """Whether a redaction lies in the sentence, or just before or after it where the sentence lacks that end."""
    index = bisect_left(holes, (start,))
    if index < len(holes) and holes[index].start < end:
        return True
    after = index < len(holes) and _on_one_line(prose, end, holes[index].start) and prose[end - 1] not in ".?!"
    before = index > 0 and _on_one_line(prose, holes[index - 1].end, start) and not prose[start].isupper()
    return after or before


def _on_one_line(prose: str, start: int, end: int) -> bool:
    return end - start < 20 and not prose[start:end].strip(" \t")
