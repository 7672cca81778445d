"""The threshold that gives a stated recall of documents, and what to expect of it."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

FEWEST_GROUPS = 10
MARGIN = 0.75  # how far the threshold lies from the last document that it must flag towards the next one down


class Promise(NamedTuple):
    threshold: float
    words: str


def promise(
    chances: np.ndarray, labels: np.ndarray, groups: np.ndarray, recall: float, threshold: float | None = None
) -> Promise:
    """From cross-validated chances. A group's sensitive documents count as one, so that forwards do not decide it.

    With n of them and the threshold at the kth lowest, the recall on new ones has the distribution Beta(n + 1 - k, k).
    """
    order = np.argsort(chances[labels == 1], kind="stable")
    sensitive, own_groups = chances[labels == 1][order], groups[labels == 1][order]
    below, count = np.cumsum(1 / np.bincount(own_groups)[own_groups]), len(set(own_groups.tolist()))
    if threshold is None:
        last = sensitive[np.abs(below - (1 - recall) * (count + 1)).argmin()]
        threshold = float(last - MARGIN * (last - chances[chances < last].max(initial=0)))
    flagged = f"It will flag about {np.mean(chances >= threshold):.0%} of documents like those it learnt from."
    if count < (needed := max(FEWEST_GROUPS, int(np.ceil(round(recall / (1 - recall), 6))))):
        few = f"Too few examples to promise any recall: {count} unrelated sensitive documents, and {needed} are needed."
        return Promise(threshold, f"{few} {flagged}")
    rank = max(1.0, below[np.searchsorted(sensitive[:-1], threshold)])
    low, high = betaincinv(count + 1 - rank, rank, [0.025, 0.975])
    expected = f"Expect it to find {1 - rank / (count + 1):.0%} of the sensitive documents"
    return Promise(threshold, f"{expected} (95% interval {low:.0%} to {high:.0%}). {flagged}")
