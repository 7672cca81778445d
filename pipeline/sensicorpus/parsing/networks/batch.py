"""The scores that a network gives each sentence of a batch."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sensicorpus.nn.batch import Inputs
from sensicorpus.nn.kernels.rows import LANES, best_of_rows
from sensicorpus.parsing.chart import span_bounds

_SPANS_AT_ONCE = 768  # their vectors stay in the cache, however long a sentence is


class Reading(NamedTuple):
    """What a network has made of a batch, with a row for each fencepost."""

    tags: np.ndarray  # of the word after it
    bounds: np.ndarray  # between sentences
    label_scores: Callable[[np.ndarray, np.ndarray], np.ndarray]  # for spans that start and end at those rows


class Scores(NamedTuple):
    """Spans are listed as `span_bounds` lists them."""

    tags: np.ndarray
    labels: np.ndarray  # each span's best
    gains: np.ndarray  # the score of that label
    totals: np.ndarray | None = None  # where scores are log odds: those of all a span's labels together


Network = Callable[[Sequence[Inputs]], list[Scores]]


def whole_vectors(weight: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A classifier with classes added that never win, as `best_of_rows` needs."""
    spare = -len(bias) % LANES
    return np.pad(weight, [(0, spare), (0, 0)]), np.pad(bias, (0, spare), constant_values=-1e30)


def score_sentences(reading: Reading, are_log_odds: bool = False) -> list[Scores]:
    tags, bounds, label_scores = reading
    firsts, words = bounds[:-1], np.diff(bounds) - 1
    spans = [span_bounds(count) for count in words.tolist()]
    counts = words * (words + 1) // 2
    starts, ends = (np.concatenate(side) + firsts.repeat(counts) for side in zip(*spans, strict=True))
    parts = (slice(at, at + _SPANS_AT_ONCE) for at in range(0, len(starts), _SPANS_AT_ONCE))
    results = [best_of_rows(label_scores(starts[part], ends[part]), are_log_odds) for part in parts]
    labels, gains, totals = map(np.concatenate, zip(*results, strict=True))
    return [
        Scores(tags[first : end - 1], labels[low:high], gains[low:high], totals[low:high] if are_log_odds else None)
        for (first, end), (low, high) in zip(pairwise(bounds), pairwise([0, *accumulate(counts)]), strict=True)
    ]
