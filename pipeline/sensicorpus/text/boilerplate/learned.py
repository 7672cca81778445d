"""The lines that the model is sure are not prose: code, logs, tables, signatures, notices and the like."""

from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from sensicorpus.text.boilerplate.lines import Lines
from sensicorpus.text.boundaries import sentence_ends
from sensicorpus.text.lexicon import has_clause
from sensicorpus.text.prose.features import Place
from sensicorpus.text.prose.kinds import KINDS
from sensicorpus.text.prose.network import chances

# Lost prose is the worse error, and what stays is judged again as a sentence.
_POSSIBLE = 0.2
_LIKELY = 0.5
_SURE = 0.85
_VERY_SURE = 0.98
_REASONS = [reasons.line for reasons in KINDS.values()]
_IS_DROPPED = np.array(list(map(bool, _REASONS)))
_NOTICES = ("disclaimer", "licence_notice", "mail_footer")
_NO_CLAUSES = ("signature", "table", "label", "court_caption", "attachment")
_REPORT = "software_notice"
_OUTPUT = ("log", "code", "markup")
_LINKS = ("http://", "https://", "www.")
_WIDEST_GAP = 4  # lines
_FARTHEST = 16  # lines; beyond them, what a rule has claimed says nothing


def claim_junk(lines: Lines) -> None:
    indices, places = free_lines(lines)
    texts = [lines.free[index] for index in indices]
    junk = chances(texts, places, are_lines=True) * _IS_DROPPED
    totals, likeliest = junk.sum(1).tolist(), [_REASONS[kind] for kind in junk.argmax(1).tolist()]
    reasons = list(map(_line_reason, texts, totals, likeliest))
    # A report on a mail's delivery is in plain words, so one sure line of it vouches for its neighbours.
    for at in [at for at, reason in enumerate(reasons) if reason == _REPORT]:
        for near in range(len(texts))[max(0, at - 1) : at + 2]:
            if likeliest[near] == _REPORT and totals[near] > _POSSIBLE:
                reasons[near] = _REPORT
    for _, group in groupby(range(len(places)), lambda at: places[at].paragraph):
        _even_out(list(group), texts, totals, reasons)
    _close_gaps(texts, totals, [place.paragraph for place in places], reasons)
    for index, text, reason in zip(indices, texts, reasons, strict=True):
        if reason and index not in lines.spoken:
            is_first = reason in _NOTICES and lines.reasons.get(index - 1) != reason
            lines.claim(index, reason, _end_of_prose(text) if is_first else 0)


def _line_reason(text: str, total: float, likeliest: str) -> str:
    is_doubtful = _SURE < total < _VERY_SURE and likeliest in _NO_CLAUSES and has_clause(text.split())
    return likeliest if total > _SURE and not is_doubtful else ""


def _even_out(paragraph: list[int], texts: list[str], totals: list[float], reasons: list[str]) -> None:
    """A notice goes whole, though some of its lines read like prose. A link among prose stays with its sentence."""
    dropped = [at for at in paragraph if reasons[at]]
    if all(texts[at].startswith(_LINKS) and " " not in texts[at] for at in dropped):
        for at in dropped:
            reasons[at] = ""
    elif reasons[dropped[0]] in _NOTICES and fmean(totals[at] for at in paragraph if at >= dropped[0]) > _LIKELY:
        for at in range(dropped[0], paragraph[-1] + 1):
            reasons[at] = reasons[at] or reasons[dropped[0]]


def _close_gaps(texts: list[str], totals: list[float], paragraphs: list[int], reasons: list[str]) -> None:
    """Programs also print plain words. A few lines between their output go with it, unless they may be a remark."""
    output = [at for at, reason in enumerate(reasons) if reason in _OUTPUT]
    for above, below in pairwise(output):
        gap = range(above + 1, below)
        if len(gap) <= _WIDEST_GAP:
            is_within = paragraphs[above] == paragraphs[below]
            for at in gap:
                is_remark = has_clause(texts[at].split()) or texts[at].endswith(":")
                if is_within + (not is_remark) + (totals[at] > _POSSIBLE) > 1:
                    reasons[at] = reasons[at] or reasons[above]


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
