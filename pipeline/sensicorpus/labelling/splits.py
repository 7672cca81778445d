"""Assign groups to train, dev and test, so that every type and label is shared out in the wanted proportions."""

import numpy as np

from sensicorpus.core.chance import lots

TOLERANCE = 0.004  # of a column's sentences
MOST_PASSES = 12
RESTARTS, RESTART_BELOW_GROUPS = 12, 300
# An empty split outweighs any imbalance. When there are too few groups, train is served first, then test.
EMPTY_COST = np.array([10_000.0, 100.0, 200.0])[:, None]
# A test set that is mostly one document measures that document. This cost outweighs imbalance, but not an empty split.
DOMINANT_COST = np.array([0.0, 1.0, 1.0])


def assign_groups(names: list[str], counts: np.ndarray, fixed: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """Each group's split, as an index into `shares`.

    `counts` has a row for each group and a column for each kind of sentence to balance. `fixed` has the same columns,
    with what each split holds already.
    """
    totals = counts.sum(axis=0) + fixed.sum(axis=0)
    parts, held = (table[:, totals > 0] / totals[totals > 0] for table in (counts, fixed))
    attempts = range(RESTARTS if len(names) < RESTART_BELOW_GROUPS else 1)
    results = (_improve(lots(names, seed, attempt), parts, held, shares) for attempt in attempts)
    return min(results, key=lambda result: result[0])[1]


def by_lot(drawn: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.cumsum(shares)[:-1], drawn, side="right")


def by_rank(drawn: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Like `by_lot`, but with exactly the wanted sizes."""
    return by_lot((np.argsort(np.argsort(drawn, kind="stable")) + 0.5) / max(len(drawn), 1), shares)


def _dominant(parts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The groups that would be over a third of dev or test in some column that smaller groups can fill."""
    large = parts > shares[1:].min() / 3
    can_do_without = (parts * ~large.any(axis=1)[:, None]).sum(axis=0) > 1.1 * shares[1:].sum()
    return (large & can_do_without).any(axis=1)


def _improve(drawn: np.ndarray, parts: np.ndarray, held: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """Start from chance and move one group at a time while that helps, so that most stay where chance put them."""
    dominant, wanted = _dominant(parts, shares), shares[:, None]
    splits = np.where(dominant, 0, by_lot(drawn, shares))
    held = held + np.stack([parts[splits == split].sum(axis=0) for split in range(len(shares))])

    def cost(held: np.ndarray) -> np.ndarray:
        return ((held - wanted) ** 2 / wanted + EMPTY_COST * (held < 1e-10)).sum(axis=1)

    order = np.argsort(drawn * 1e6 % 1)  # unrelated to the split that each group starts in
    order = order[parts[order].any(axis=1)]
    for _ in range(MOST_PASSES):
        moved = False
        for group in order:
            if np.abs(held - wanted).max() < TOLERANCE:
                break
            without = held.copy()
            without[splits[group]] -= parts[group]
            added = cost(without + parts[group]) - cost(without) + dominant[group] * DOMINANT_COST
            if added.min() < added[splits[group]] - 1e-12:
                splits[group], moved = added.argmin(), True
                without[splits[group]] += parts[group]
                held = without
        if not moved:
            break
    return float(cost(held).sum() + dominant @ DOMINANT_COST[splits]), splits
