"""Compiled dynamic programs over a sentence's spans, which are always listed as `span_bounds` lists them."""

import math
from functools import lru_cache, partial

import numpy as np

from sensicorpus.nn.kernels.compiling import kernel

_NEGLIGIBLE = -14.0  # the log of a share too small to matter
# Expected F1 is highest if a bracket is kept whenever its probability exceeds about half of that F1.
KEEP_ABOVE = 0.45


@lru_cache(256)
def span_bounds(words: int) -> tuple[np.ndarray, np.ndarray]:
    """The starts and the ends of all spans, by start and then by end."""
    starts, ends = np.triu_indices(words + 1, 1)
    return np.ascontiguousarray(starts), np.ascontiguousarray(ends)


@kernel
def span_index(start: int, end: int, words: int) -> int:
    return start * (2 * words - start + 1) // 2 + end - start - 1


@partial(kernel, fastmath=True)
def span_probabilities(scores: np.ndarray, words: int) -> np.ndarray:
    """How likely each span is to be a constituent, if a tree's odds are exp(the sum of its spans' scores).

    Inside-outside over trees of any arity: a span splits into its first child and the run of its other children.
    """
    size = (words + 1, words + 1)
    inside, child, run = np.zeros(size), np.zeros(size), np.zeros(size)  # run is indexed [end, start]
    for start in range(words - 1, -1, -1):
        for end in range(start + 1, words + 1):
            score = float(scores[span_index(start, end, words)])
            optional = max(score, 0.0) + math.log1p(math.exp(-abs(score)))
            if end == start + 1:
                child[start, end] = run[end, start] = optional
                continue
            best, total = -1e30, 0.0
            for split in range(start + 1, end):
                best = max(best, child[start, split] + run[end, split])
            for split in range(start + 1, end):
                share = child[start, split] + run[end, split] - best
                if share > _NEGLIGIBLE:
                    total += math.exp(share)
            inside[start, end] = best + math.log(total)
            child[start, end] = inside[start, end] + score
            run[end, start] = inside[start, end] + optional

    as_child, as_run = np.zeros(size), np.zeros(size)
    as_run[words, 0] = 1.0
    probabilities = np.zeros(len(scores), np.float32)
    for start in range(words):
        for end in range(words, start, -1):
            used = as_child[start, end] + as_run[end, start]
            if used < math.exp(_NEGLIGIBLE):
                continue
            span = span_index(start, end, words)
            labelled = 0.5 + 0.5 * math.tanh(0.5 * scores[span])
            certain = as_child[start, end] if end > start + 1 else 0.0  # a child of one word may be bare
            probabilities[span] = certain + (used - certain) * labelled
            for split in range(start + 1, end):
                share = used * math.exp(child[start, split] + run[end, split] - inside[start, end])
                as_child[start, split] += share
                as_run[end, split] += share
    return probabilities


@kernel
def best_spans(gains: np.ndarray, words: int, force_root: bool) -> np.ndarray:
    """CKY: the spans that do not cross and gain most in all, parents first, as rows of start, end and index."""
    # The chart is kept twice, so that the inner loop reads along rows.
    by_start, by_end = np.zeros((words + 1, words + 1)), np.zeros((words + 1, words + 1))
    splits = np.zeros((words + 1, words + 1), np.int64)
    for start in range(words - 1, -1, -1):
        for end in range(start + 1, words + 1):
            best, splits[start, end] = 0.0, start + 1
            for split in range(start + 1, end):
                if by_start[start, split] + by_end[end, split] > best:
                    best, splits[start, end] = by_start[start, split] + by_end[end, split], split
            by_start[start, end] = by_end[end, start] = best + max(gains[span_index(start, end, words)], 0.0)

    chosen, count = np.empty((2 * words, 3), np.int64), 0
    pending = [(0, words)]
    while pending:
        start, end = pending.pop()
        span = span_index(start, end, words)
        if gains[span] > 0 or (force_root and end - start == words):
            chosen[count, 0], chosen[count, 1], chosen[count, 2] = start, end, span  # as a row, it is slow to compile
            count += 1
        if end - start > 1:
            pending.append((splits[start, end], end))
            pending.append((start, splits[start, end]))
    return chosen[:count]


@kernel
def best_brackets(
    labels: np.ndarray, gains: np.ndarray, totals: np.ndarray | None, words: int, force_root: bool
) -> np.ndarray | None:
    """The best tree as rows of start, end and label, unless a score has overflowed."""
    for gain in gains:
        if not math.isfinite(gain):
            return None
    if totals is not None:  # the scores are log odds, so each span's best label has a probability
        probabilities = span_probabilities(totals, words)
        for span in range(len(gains)):
            if probabilities[span]:
                probabilities[span] *= math.exp(gains[span] - totals[span])
            probabilities[span] -= KEEP_ABOVE
        gains = probabilities
    chosen = best_spans(gains, words, force_root)
    for row in range(len(chosen)):
        chosen[row, 2] = labels[chosen[row, 2]]
    return chosen
