"""How far raters agree, with bootstrap intervals.

Items that were rated alike are folded into one pattern with a weight. A resample is then only another row of weights.
"""

from itertools import combinations
from typing import Any

import krippendorff
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from sensicorpus.annotation.votes import UNNAMED
from sensicorpus.support.errors import SensicorpusError

MAX_CATEGORIES, MAX_RATERS = 50, 200
RESAMPLES = 1000
MOST_WEIGHTS = 20_000_000  # very varied tables get fewer resamples, down to 200
MOST_ALPHA_CELLS, FEWEST_ALPHA_RESAMPLES = 50_000_000, 40
NAMES = {
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "mean_cohen_kappa": "Cohen's kappa, mean of pairs",
    "mean_spearman_rho": "Spearman's rho, mean of pairs",
    "unanimous_share": "Unanimous share",
}
_LANDIS_KOCH = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (2.0, "almost perfect"))


def measure_votes(votes: pd.DataFrame, seed: int = 0) -> dict[str, Any]:
    """Agreement overall and for each type, from rows of annotator, type, sentence_id and label."""
    if votes.empty:
        return {}
    table = votes.pivot(index=["type", "sentence_id"], columns="annotator", values="label")
    paired = not table.columns.str.startswith(UNNAMED).any()
    by_type = {
        type: measure(rows.dropna(axis=1, how="all"), seed, paired) for type, rows in table.groupby(level="type")
    }
    return {"overall": measure(table, seed, paired), "types": by_type}


def measure(table: pd.DataFrame, seed: int = 0, paired: bool = True) -> dict[str, Any]:
    """Agreement in a table of items by raters, with NaN for no rating. Unless `paired`, a column is no one person."""
    codes, categories = pd.factorize(table.to_numpy().ravel(), sort=True)
    if len(categories) > MAX_CATEGORIES or table.shape[1] > MAX_RATERS:
        raise SensicorpusError(
            f"The table has {len(categories):,} different ratings from {table.shape[1]:,} raters; the limits are "
            f"{MAX_CATEGORIES} and {MAX_RATERS}. Is one of its columns not a rater?"
        )
    ratings = codes.reshape(table.shape)
    ratings = ratings[(ratings >= 0).sum(axis=1) > 1]
    result: dict[str, Any] = {"items": len(ratings), "raters": table.shape[1], "pairs": [], "distances": {}}
    if not len(ratings):
        return result | {"figures": {name: _figure(np.array([np.nan]), "no item has two ratings") for name in NAMES}}

    folded = pd.DataFrame(ratings).value_counts(sort=False).sort_index()
    patterns = folded.index.to_frame().to_numpy()
    resamples = int(np.clip(MOST_WEIGHTS // len(patterns), 200, RESAMPLES))
    drawn = np.random.default_rng(seed).multinomial(len(ratings), folded.to_numpy() / len(ratings), resamples)
    weights = np.vstack([folded.to_numpy(), drawn]).astype(float)  # the table itself comes first
    with np.errstate(divide="ignore", invalid="ignore"):
        values = _over_all_raters(patterns, weights, len(categories))
        kappas, rhos = _over_pairs(patterns, weights, len(categories), list(map(str, table.columns)), result)
        values |= {"mean_cohen_kappa": _mean_of_defined(kappas), "mean_spearman_rho": _mean_of_defined(rhos)}

    reasons = dict.fromkeys(NAMES, "every rating is the same, so there is no chance agreement to beat")
    reasons["mean_cohen_kappa"] = "each pair of raters gave one and the same rating throughout"
    reasons["mean_spearman_rho"] = "in each pair, a rater gave one rating throughout"
    if len(categories) > 2 and not pd.api.types.is_numeric_dtype(categories):
        values["mean_spearman_rho"] = np.array([np.nan])
        reasons["mean_spearman_rho"] = "the ratings are not numbers, so they have no order"
    if not paired:
        result |= {"pairs": [], "distances": {}}
        for name in ("mean_cohen_kappa", "mean_spearman_rho"):
            values[name], reasons[name] = np.array([np.nan]), "vote shares do not say who voted how"
    worded = ("fleiss_kappa", "krippendorff_alpha", "mean_cohen_kappa")
    return result | {"figures": {name: _figure(values[name], reasons[name], name in worded) for name in NAMES}}


def _over_all_raters(patterns: np.ndarray, weights: np.ndarray, categories: int) -> dict[str, np.ndarray]:
    counts = np.stack([(patterns == category).sum(axis=1) for category in range(categories)], axis=1)
    given, items = counts.sum(axis=1), weights.sum(axis=1)
    agreeing = (counts * (counts - 1)).sum(axis=1) / (given * (given - 1))  # the share of an item's pairs of ratings
    by_chance = ((weights @ (counts / given[:, None]) / items[:, None]) ** 2).sum(axis=1)
    return {
        "fleiss_kappa": _beyond_chance(weights @ agreeing / items, by_chance),
        "krippendorff_alpha": _alphas(counts, weights),
        "unanimous_share": weights @ (counts.max(axis=1) == given) / items,
    }


def _alphas(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The library takes no weights, so each resample is written out, and a large table gets fewer."""
    resamples = max(MOST_ALPHA_CELLS // (int(weights[0].sum()) * counts.shape[1] ** 2), FEWEST_ALPHA_RESAMPLES)
    tables = (np.repeat(counts, row.astype(int), axis=0) for row in weights[: 1 + resamples])
    return np.array(
        [
            krippendorff.alpha(value_counts=table, level_of_measurement="nominal")
            if np.count_nonzero(table.any(axis=0)) > 1
            else np.nan
            for table in tables
        ]
    )


def _over_pairs(
    patterns: np.ndarray, weights: np.ndarray, categories: int, raters: list[str], result: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's kappa and rho. Adds the pairs to `result`, and how often each rater differs from another."""
    by_pattern = np.ascontiguousarray(weights.T)
    kappas, rhos = [], []
    compared, differing = np.zeros(len(raters)), np.zeros(len(raters))
    for one, other in combinations(range(len(raters)), 2):
        if not len(both := np.flatnonzero((patterns[:, one] >= 0) & (patterns[:, other] >= 0))):
            continue
        cells = patterns[both, one] * categories + patterns[both, other]
        to_cells = csr_array((np.ones(len(both)), (cells, both)), shape=(categories**2, len(patterns)))
        crossed = (to_cells @ by_pattern).T.reshape(-1, categories, categories)
        items = crossed.sum(axis=(1, 2))
        joint = crossed / items[:, None, None]
        first, second, agreed = joint.sum(axis=2), joint.sum(axis=1), np.trace(joint, axis1=1, axis2=2)
        kappas.append(_beyond_chance(agreed, (first * second).sum(axis=1)))
        x, y = (share.cumsum(axis=1) - share / 2 - 0.5 for share in (first, second))  # centred mid-ranks
        spread = np.sqrt((first * x**2).sum(axis=1) * (second * y**2).sum(axis=1))
        rhos.append(np.where(spread > 1e-12, np.einsum("bi,bij,bj->b", x, joint, y) / spread, np.nan))
        kappa = _figure(kappas[-1], "both gave one and the same rating throughout", worded=True)
        result["pairs"].append({"raters": [raters[one], raters[other]], "items": int(items[0]), "cohen_kappa": kappa})
        compared[[one, other]] += items[0]
        differing[[one, other]] += items[0] * (1 - agreed[0])
    result["distances"] = {raters[i]: round(float(differing[i] / compared[i]), 10) for i in np.flatnonzero(compared)}
    return np.array(kappas), np.array(rhos)


def _beyond_chance(observed: np.ndarray, by_chance: np.ndarray) -> np.ndarray:
    return np.where(by_chance < 1 - 1e-12, (observed - by_chance) / (1 - by_chance), np.nan)


def _mean_of_defined(values: np.ndarray) -> np.ndarray:
    return np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0)


def _figure(values: np.ndarray, why_undefined: str, worded: bool = False) -> dict[str, Any]:
    """`values` holds the table's own figure, then each resample's."""
    if np.isnan(values[0]):
        return {"value": None, "undefined": why_undefined}
    value, low, high = (round(float(x), 10) for x in (values[0], *np.nanpercentile(values, [2.5, 97.5])))
    wording = "poor" if value < 0 else next(word for upper, word in _LANDIS_KOCH if value <= upper)
    return {"value": value, "low": low, "high": high} | ({"wording": wording} if worded else {})


def describe(figure: dict[str, Any]) -> str:
    if figure["value"] is None:
        return f"undefined: {figure['undefined']}"
    return f"{figure['value']:.4f} ({figure['low']:.3f} to {figure['high']:.3f}) {figure.get('wording', '')}".strip()
