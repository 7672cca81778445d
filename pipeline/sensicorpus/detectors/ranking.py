"""Order documents for review by the expected gain in F2 (Berardi et al. 2015), and measure such an order.

Arrays have a row for each document and a column for each type.
"""

import numpy as np

from sensicorpus.detectors.metrics import f_score


def gains(counts: np.ndarray) -> np.ndarray:
    """The mean rise in F2 from correcting one false positive, and one false negative. `counts` is TP, FP and FN."""
    tp, fp, fn = counts + (counts < 1).any(axis=0)  # add one to each where a cell is empty
    now = f_score(tp, fp, fn, 2)
    return np.stack([(f_score(tp, 0, fn, 2) - now) / fp, (f_score(tp + fn, fp, 0, 2) - now) / fn])


def utility(probabilities: np.ndarray, flagged: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """For each document, the chance that each label is wrong times the gain from correcting it. NaN counts as none."""
    return np.nansum(np.where(flagged, (1 - probabilities) * gain[0], probabilities * gain[1]), axis=1)


def _cells(flagged: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether each label is a TP, an FP or an FN. One that was not judged is none of them."""
    return np.stack([flagged & (labels == 1), flagged & (labels == 0), ~flagged & (labels == 1)])


def error_reduction(order: np.ndarray, flagged: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
    """The share of 1 - F2 that is gone after each document, as a mean over the types. None if nothing is wrong."""
    cells = _cells(flagged[order], labels[order])
    (tp, fp, fn), (_, fp_gone, fn_gone) = cells.sum(axis=1), cells.cumsum(axis=1)
    if not (wrong := fp + fn > 0).any():
        return None
    mistakes_left = (fp - fp_gone) + (fn - fn_gone)
    error = np.where(mistakes_left > 0, 1 - f_score(tp + fn_gone, fp - fp_gone, fn - fn_gone, 2), 0)
    return (1 - error[:, wrong] / (1 - f_score(tp, fp, fn, 2))[wrong]).mean(axis=1)


def ener(reduction: np.ndarray, share: float) -> float:
    """Expected normalised error reduction, for a reviewer who stops at random after `share` of the list on average."""
    count = len(reduction)
    ranks, going_on = np.arange(1, count + 1), max(1 - 1 / (share * count), 0)
    stopping = going_on ** (ranks - 1) * np.where(ranks < count, 1 - going_on, 1)
    return float(stopping @ (reduction - ranks / count))


def orders(
    probabilities: np.ndarray, flagged: np.ndarray, counts: np.ndarray, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """The paper's four rankings. Oracle1 knows the true counts, and Oracle2 the true labels too."""
    judged, true_gains = np.where(np.isnan(labels), np.nan, probabilities), gains(_cells(flagged, labels).sum(axis=1))
    utilities = {
        "Baseline": utility(judged, flagged, np.ones(2)),
        "U-Theoretic": utility(judged, flagged, gains(counts)),
        "Oracle1": utility(judged, flagged, true_gains),
        "Oracle2": utility(labels, flagged, true_gains),
    }
    return {name: np.argsort(-values, kind="stable") for name, values in utilities.items()}
