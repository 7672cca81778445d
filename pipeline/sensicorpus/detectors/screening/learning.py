"""Learn from a reviewer's decisions as they come, starting from a definition alone."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sensicorpus.detectors.base import sigmoid
from sensicorpus.detectors.embedding.linear import calibration
from sensicorpus.detectors.screening.screen import Definition, Design, Ridge, held_out_scores

# A reviewer has read the likeliest, so some of the rest stand in for the harmless (Cormack and Grossman's AutoTAR).
PRESUMED_HARMLESS = 100
FEWEST_TO_CALIBRATE, FOLDS = 3, 4
ROUGH_LINE = (1.2, -2.0)  # until then, logits go by standard deviations from the mean score


class Learnt(NamedTuple):
    definition: Definition
    ridge: Ridge
    chances: np.ndarray
    is_calibrated: bool


def fit_so_far(design: Design, dense: np.ndarray, labels: np.ndarray, seed: int) -> Ridge:
    """`labels` has NaN for a document that is not judged."""
    judged, unjudged = np.flatnonzero(~np.isnan(labels)), np.flatnonzero(np.isnan(labels))
    count = min(PRESUMED_HARMLESS, len(unjudged) // 10) * bool(len(judged))
    rows = np.append(judged, np.random.default_rng([seed, len(judged)]).permutation(unjudged)[:count])
    return Ridge.fit(design.words[rows], dense[rows], np.nan_to_num(labels[rows]))


def learn(design: Design, definition: Definition, labels: np.ndarray, groups: np.ndarray, seed: int) -> Learnt:
    dense, judged = design.dense(definition), np.flatnonzero(~np.isnan(labels))
    ridge = fit_so_far(design, dense, labels, seed)
    scores, known = ridge.scores(design.words, dense), labels[judged].astype(int)
    if is_calibrated := min(known.sum(), len(known) - known.sum()) >= FEWEST_TO_CALIBRATE:
        rows = pd.DataFrame({"label": known, "group_id": groups[judged]})
        slope, intercept = calibration(held_out_scores(design.words[judged], dense[judged], rows, FOLDS, seed), known)
    else:
        scores, (slope, intercept) = (scores - scores.mean()) / (scores.std() or 1), ROUGH_LINE
    return Learnt(definition, ridge, sigmoid(slope * scores + intercept), bool(is_calibrated))
