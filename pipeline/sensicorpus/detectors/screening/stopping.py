"""How many sensitive documents are still unread, and when a review may stop."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.stats import hypergeom

DOUBT = 0.05
FEWEST_SAMPLED = 20


def chance_of_falling_short(decisions: Sequence[int], unread: int, recall: float) -> float:
    """The hypergeometric test of Callaghan and Müller-Hansen (2020). `decisions` are in the order of reading.

    Had the recall not been reached, how likely is it that the last stretch of reading would have found so little? It
    takes that stretch for a random sample, which errs on the safe side while the ranking is no worse than chance.
    """
    labels = np.array(decisions, int)
    found = int(labels.sum())
    if not unread:
        return 0.0
    starts = np.append(0, np.flatnonzero(labels) + 1)  # the most telling stretches begin right after a find
    before = np.arange(found + 1)
    left = math.floor(round(found / recall, 6)) + 1 - before  # the fewest that the pool then held, if it falls short
    stretch = len(labels) - starts
    if left[-1] > unread:
        return 0.0
    return float(np.nanmin(np.append(hypergeom.cdf(found - before, unread + stretch, left, stretch), 1.0)))


def still_unread(sample: Sequence[int], found: int, pool: int, unread: int) -> tuple[int, int, int]:
    """An estimate and its exact 95% interval, from a simple random sample of the pool, less all that were found."""
    totals, hits = np.arange(pool + 1), sum(sample)
    plausible = totals[
        (hypergeom.cdf(hits, pool, totals, len(sample)) > DOUBT / 2)
        & (hypergeom.sf(hits - 1, pool, totals, len(sample)) > DOUBT / 2)
    ]
    estimate, low, high = (np.array([round(pool * hits / len(sample)), *plausible[[0, -1]]]) - found).clip(0, unread)
    return int(estimate), int(low), int(high)
