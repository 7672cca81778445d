"""Where the sentences of a text begin and end."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sensicorpus.text.blocks import find_blocks
from sensicorpus.text.boundaries import inline_items, sentence_ends
from sensicorpus.text.reasons import CREDIT, SPEAKER, SUBJECT_LABEL
from sensicorpus.text.roles import SUBJECT, TESTIMONY, block_roles
from sensicorpus.text.spans import Span

# In characters. It bounds the memory that remembered stretches take.
_LONGEST_REMEMBERED = 20_000


def split_sentences(text: str) -> list[Span]:
    """Spans that hold every non-space character of the text, one sentence each."""
    return [Span(start, end) for start, end, _ in sentence_offsets(text, [])]


def sentence_offsets(text: str, barriers: Sequence[Span]) -> Iterator[tuple[int, int, str]]:
    """Each sentence's start, end and role. None holds or crosses one of the barriers, which are in order."""
    position, before = 0, ""
    for barrier_start, barrier_end, reason in [*barriers, Span(len(text), len(text))]:
        if stretch := text[position:barrier_start].lstrip():
            offset = barrier_start - len(stretch)
            split = _remembered_split if len(stretch) < _LONGEST_REMEMBERED else _split
            for start, end, role in split(stretch.rstrip(), _role(before, text[position:offset]), reason == CREDIT):
                yield offset + start, offset + end, role
        position, before = max(position, barrier_end), reason


def _role(label: str, gap: str) -> str:
    """The role of what follows a label, such as "Subject:" or "Q."."""
    if label == SPEAKER:
        return TESTIMONY
    return SUBJECT if label == SUBJECT_LABEL and "\n" not in gap else ""


def _split(stretch: str, first_role: str, is_credited: bool) -> tuple[tuple[int, int, str], ...]:
    """A stretch has no boilerplate. In a transcript it is one turn, and no line or page break in it means anything."""
    blocks = [(0, len(stretch))] if first_role == TESTIMONY else list(find_blocks(stretch, first_role == SUBJECT))
    offsets = []
    for block, role in zip(blocks, block_roles(stretch, blocks, first_role, is_credited), strict=True):
        for item_start, item_end in inline_items(stretch, *block):
            start = item_start
            for end, next_start in sentence_ends(stretch[item_start:item_end]):
                offsets.append((start, item_start + end, role))
                start = item_start + next_start
            offsets.append((start, item_end, role))
    return tuple(offsets)


_remembered_split = lru_cache(maxsize=8_000)(_split)
