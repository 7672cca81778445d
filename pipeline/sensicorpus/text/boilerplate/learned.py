"""The lines that the model is sure are not prose: code, logs, tables, signatures, notices and the like."""

from itertools import pairwise

import numpy as np

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boundaries import sentence_ends
from sensicorpus.text.lexicon import has_clause
from sensicorpus.text.prose.features import Place
from sensicorpus.text.prose.kinds import KINDS
from sensicorpus.text.prose.network import chances

# Lost prose is the worse error, and what stays is judged again as a sentence.
_SURE = 0.85
_VERY_SURE = 0.98
_REASONS = [reasons.line for reasons in KINDS.values()]
_IS_DROPPED = np.array(list(map(bool, _REASONS)))
_NOTICES = ("disclaimer", "licence_notice", "mail_footer")
_NO_CLAUSES = ("signature", "table", "label", "court_caption", "attachment")
_FARTHEST = 16  # lines; beyond them, what a rule has claimed says nothing


def claim_junk(lines: Lines) -> None:
    indices, places = free_lines(lines)
    junk = chances([lines.free[index] for index in indices], places, are_lines=True) * _IS_DROPPED
    totals = junk.sum(1)
    for at in np.flatnonzero(totals > _SURE).tolist():
        index, reason = indices[at], _REASONS[junk[at].argmax()]
        is_doubtful = reason in _NO_CLAUSES and totals[at] < _VERY_SURE and has_clause(lines.free[index].split())
        if index not in lines.spoken and not is_doubtful:
            is_first = reason in _NOTICES and lines.reasons.get(index - 1) != reason
            lines.claim(index, reason, _end_of_prose(lines.free[index]) if is_first else 0)


def free_lines(lines: Lines) -> tuple[list[int], list[Place]]:
    """The lines that the rules have left, subjects aside, and where each stands."""
    paragraphs = {index: number for number, paragraph in enumerate(lines.paragraphs()) for index in paragraph}
    indices = [index for index in paragraphs if index not in lines.subjects]
    above, below = _nearest_claims(lines, range(len(lines))), _nearest_claims(lines, range(len(lines))[::-1])
    return indices, [
        Place("line", paragraphs[index], lines.indents[index], lines.depths[index] > 0, *above[index], *below[index])
        for index in indices
    ]


def _nearest_claims(lines: Lines, indices: range) -> dict[int, tuple[str, int]]:
    """A text may come with or without its header, so a header counts as its edge."""
    nearest, reason, distance = {}, "edge", 0
    for index in indices:
        if lines.free[index] and index not in lines.subjects:
            nearest[index] = (reason, distance) if distance < _FARTHEST else ("", 0)
            distance += 1
        elif claimed := lines.reasons.get(index):
            reason, distance = "edge" if claimed.startswith("header") else claimed, 0
    return nearest


def _end_of_prose(line: str) -> int:
    """A notice may begin on the line on which the message ends."""
    starts = [0, *(start for _, start in sentence_ends(line))]
    sentences = [line[start:end] for start, end in pairwise(starts)]
    is_prose = chances(sentences, [Place("")] * len(sentences), are_lines=False)[:, 0] > _VERY_SURE
    return starts[int(is_prose.cumprod().sum())]
