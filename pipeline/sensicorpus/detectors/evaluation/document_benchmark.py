"""The privacy-incidents paper's Table 7 and Berardi et al.'s Table 1, on any documents.

`documents` has text, sentences, lemmas and group_id; `labels` has the same rows, and a column for each type.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sensicorpus.detectors import ranking, registry
from sensicorpus.detectors.base import Options, groups_of
from sensicorpus.detectors.evaluation.published import REVIEWED_SHARES
from sensicorpus.detectors.folds import held_out
from sensicorpus.detectors.metrics import confusion, from_counts
from sensicorpus.detectors.triage import Triage, trainable
from sensicorpus.support.progress import bar
from sensicorpus.support.workers import map_batches

FOLDS, SPLITS, TEST_SHARE, CURVE_POINTS = 10, 10, 0.2, 21


def cross_validate(
    documents: pd.DataFrame,
    labels: pd.Series,
    models: Sequence[str],
    options: Options,
    samples: int,
    workers: int | None,
) -> dict[str, Any]:
    """Ten-fold cross-validation on balanced samples. Nothing is fitted outside the folds, and groups stay whole."""
    rows = documents.assign(label=labels).dropna(subset="label").astype({"label": int})
    size = min(int((rows["label"] == label).sum()) for label in (0, 1))
    drawn = [rows.groupby("label").sample(size, random_state=options.seed + n).sort_index() for n in range(samples)]
    if not size or any(sample.groupby("label")["group_id"].nunique().min() < FOLDS for sample in drawn):
        return {"note": f"Ten-fold cross-validation needs {FOLDS} document groups of each label.", "models": {}}
    results = map_batches(partial(_cross_validate, drawn, options), models, workers if size > 100 else 1)
    found = dict(zip(models, bar(results, label="documents", unit="models", total=len(models)), strict=True))
    return {"each_label": size, "samples": samples, "models": found}


def _cross_validate(samples: list[pd.DataFrame], options: Options, model: str) -> dict[str, float]:
    results = []
    for rows in samples:
        flagged = np.zeros(len(rows), bool)
        for test in held_out(rows, FOLDS, options.seed):
            detector = registry.create(model, options).fit(rows[~test])
            flagged[test] = detector.probabilities(rows[test].drop(columns="label")) >= detector.threshold
        counts = confusion(flagged, rows["label"].to_numpy())
        sensitive, other = from_counts(*counts), from_counts(*counts[::-1])
        results.append({key: sensitive[key] for key in ("precision", "recall", "f1")} | {"other_f1": other["f1"]})
    means = pd.DataFrame(results).mean()
    return {**means.round(6).to_dict(), "mean_f1": round(float(means["f1"] + means["other_f1"]) / 2, 6)}


def measure_rankings(
    documents: pd.DataFrame, labels: pd.DataFrame, options: Options, workers: int | None
) -> dict[str, Any]:
    """ENER and the error-reduction curve, as means over ten random 80/20 splits of the groups."""
    results = map_batches(
        partial(_reductions, documents, labels, options), range(SPLITS), workers if len(labels) > 300 else 1
    )
    splits = [found for found in bar(results, label="ranking", unit="splits", total=SPLITS) if found]
    if not splits:
        return {"note": "No split left both labels to train on and a mistake to correct.", "methods": {}}
    points = np.linspace(0, 1, CURVE_POINTS)
    methods = {}
    for method in splits[0]:
        curves = [split[method] for split in splits]
        resampled = [np.interp(points, np.linspace(0, 1, len(curve) + 1), [0, *curve]) for curve in curves]
        methods[method] = {
            "ener": [
                round(float(np.mean([ranking.ener(curve, share) for curve in curves])), 6) for share in REVIEWED_SHARES
            ],
            "curve": np.mean(resampled, axis=0).round(6).tolist(),
        }
    return {"splits": len(splits), "methods": methods}


def _reductions(documents: pd.DataFrame, labels: pd.DataFrame, options: Options, split: int) -> dict[str, np.ndarray]:
    groups = groups_of(documents)
    shuffled = np.random.default_rng([options.seed, split]).permutation(groups.max() + 1)[groups]
    test = shuffled <= np.quantile(shuffled, TEST_SHARE)
    if not (types := trainable(labels[~test])):
        return {}
    triage = Triage(documents[~test], labels.loc[~test, types], options)
    probabilities, truth = triage.probabilities(documents[test]), labels.loc[test, types].to_numpy(float)
    flagged = probabilities >= triage.thresholds
    orders = ranking.orders(probabilities, flagged, triage.expected_counts(int(test.sum())), truth)
    curves = {method: ranking.error_reduction(order, flagged, truth) for method, order in orders.items()}
    return {method: curve for method, curve in curves.items() if curve is not None}
