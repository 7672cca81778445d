"""Split a document into sentences, around its boilerplate."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sensicorpus.core.ids import text_id
from sensicorpus.text.blocks import find_blocks
from sensicorpus.text.boundaries import sentence_ends
from sensicorpus.text.characters import normalise
from sensicorpus.text.identity import sentence_id
from sensicorpus.text.personal import KINDS, find_private, with_placeholders
from sensicorpus.text.reasons import CREDIT, REDACTIONS, SUBJECT_LABEL, TRANSPARENT
from sensicorpus.text.roles import HEADING, SUBJECT, block_roles
from sensicorpus.text.spans import Span, blanked
from sensicorpus.text.tokens import spaced_tokens

# In characters. It bounds the memory that remembered stretches take.
_LONGEST_REMEMBERED = 20_000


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


def split_sentences(text: str) -> list[Span]:
    """Spans that hold every non-space character of the text, one sentence each."""
    return [Span(start, end) for start, end, _ in _sentence_offsets(text, [])]


def segment(text: str, boilerplate: Sequence[Span], mask: bool = True, kinds: frozenset[str] = KINDS) -> list[Sentence]:
    """The sentences in what the boilerplate leaves. They run on over quote marks and a page's furniture.

    Only what patterns find is masked here. People's names need the whole document, and `personal.documents` finds them.
    """
    prose = blanked(text, [span for span in boilerplate if span.reason in TRANSPARENT])
    barriers = [span for span in boilerplate if span.reason not in TRANSPARENT]
    holes = [span for span in boilerplate if span.reason in REDACTIONS]
    sentences = []
    for start, end, role in _sentence_offsets(prose, barriers):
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


def _sentence_offsets(text: str, barriers: list[Span]) -> Iterator[tuple[int, int, str]]:
    position, before = 0, ""
    for barrier_start, barrier_end, reason in [*barriers, Span(len(text), len(text))]:
        if stretch := text[position:barrier_start].lstrip():
            offset = barrier_start - len(stretch)
            split = _remembered_split if len(stretch) < _LONGEST_REMEMBERED else _split
            for start, end, role in split(
                stretch.rstrip(), _role_after(text, before, position, offset), reason == CREDIT
            ):
                yield offset + start, offset + end, role
        position, before = barrier_end, reason


def _role_after(text: str, reason: str, label_end: int, start: int) -> str:
    """The role of what follows a label, such as "Subject:" or a paper's name and day."""
    if reason == SUBJECT_LABEL and "\n" not in text[label_end:start]:
        return SUBJECT
    return HEADING if reason == CREDIT and text[label_end - 1] == ":" else ""


def _split(stretch: str, first_role: str, is_credited: bool) -> tuple[tuple[int, int, str], ...]:
    """Each sentence's start, end and role, in a stretch that has no boilerplate."""
    offsets = []
    blocks = list(find_blocks(stretch, first_role == SUBJECT))
    for (block_start, block_end), role in zip(
        blocks, block_roles(stretch, blocks, first_role, is_credited), strict=True
    ):
        start = block_start
        for end, next_start in sentence_ends(stretch[block_start:block_end]):
            offsets.append((start, block_start + end, role))
            start = block_start + next_start
        offsets.append((start, block_end, role))
    return tuple(offsets)


_remembered_split = lru_cache(maxsize=8_000)(_split)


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
