from itertools import combinations, product

import numpy as np
import pytest

from sensicorpus.parsing.chart import best_spans, span_bounds, span_probabilities


def all_trees(words):
    """Every set of spans that do not cross, as rows of 0 and 1."""
    spans = list(zip(*span_bounds(words), strict=True))
    crossing = [(i, j) for (i, (a, b)), (j, (c, d)) in combinations(enumerate(spans), 2) if a < c < b < d]
    rows = np.array(list(product([0, 1], repeat=len(spans))))
    for i, j in crossing:
        rows = rows[(rows[:, i] & rows[:, j]) == 0]
    return rows


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
def test_charts_match_brute_force(words):
    trees = all_trees(words)
    for scores in np.random.default_rng(words).normal(0, 3, (10, trees.shape[1])).astype(np.float32):
        totals = trees @ scores
        odds = np.exp(totals - totals.max())
        assert span_probabilities(scores, words) == pytest.approx(odds @ trees / odds.sum(), abs=1e-4)
        assert scores[best_spans(scores, words, False)[:, 2]].sum() == pytest.approx(totals.max(), abs=1e-4)
        rooted = totals[trees[:, words - 1] == 1].max()
        assert scores[best_spans(scores, words, True)[:, 2]].sum() == pytest.approx(rooted, abs=1e-4)


def test_long_confident_sentences_do_not_overflow():
    scores = np.random.default_rng(0).normal(0, 40, 200 * 201 // 2).astype(np.float32)
    probabilities = span_probabilities(scores, 200)
    assert probabilities.min() >= 0 and 0.99 < probabilities.max() < 1.001
