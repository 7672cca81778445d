"""Split a document into sentences, around its boilerplate."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sensicorpus.core.ids import text_id
from sensicorpus.text.characters import normalise
from sensicorpus.text.identity import sentence_id
from sensicorpus.text.personal import KINDS, find_private, with_placeholders
from sensicorpus.text.quotations import turns
from sensicorpus.text.reasons import REDACTIONS, TRANSPARENT
from sensicorpus.text.spans import Span, blanked
from sensicorpus.text.splitting import sentence_offsets
from sensicorpus.text.tokens import spaced_tokens


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    tokens: list[str]
    sentence_id: str
    masked: list[str]
    redacted: bool
    role: str
    original: str
    details: tuple[Span, ...]  # where `original` has what is masked


def segment(text: str, boilerplate: Sequence[Span], mask: bool = True, kinds: frozenset[str] = KINDS) -> list[Sentence]:
    """The sentences in what the boilerplate leaves. They run on over quote marks and a page's furniture.

    Only what patterns find is masked here. People's names need the whole document, and `personal.documents` finds them.
    """
    prose = blanked(text, [span for span in boilerplate if span.reason in TRANSPARENT])
    barriers = [span for span in boilerplate if span.reason not in TRANSPARENT]
    barriers += [Span(offset, offset) for offset in turns(text, boilerplate)]
    holes = [span for span in boilerplate if span.reason in REDACTIONS]
    sentences = []
    for start, end, role in sentence_offsets(prose, sorted(barriers)):
        original = normalise(prose[start:end])
        shown, tokens, identifier, details = _analysed(original, kinds if mask else frozenset())
        masked = [detail.reason for detail in details]
        redacted = bool(holes) and _has_hole(prose, start, end, holes)
        sentences.append(
            Sentence(start, end, shown, tokens.split(), identifier, masked, redacted, role, original, details)
        )
    return sentences


@lru_cache(maxsize=30_000)
def _analysed(plain: str, kinds: frozenset[str]) -> tuple[str, str, str, tuple[Span, ...]]:
    """Remembered, because mail quotes and forwards most of its sentences."""
    details = find_private(plain, kinds)
    shown = with_placeholders(plain, details)
    return shown, spaced_tokens(shown), text_id(shown) if kinds else sentence_id(plain), tuple(details)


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
