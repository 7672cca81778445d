"""Ways to hold rows out that never part a group."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from sensicorpus.detectors.base import groups_of

if TYPE_CHECKING:
    from pandas import DataFrame


def fold_numbers(rows: DataFrame, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. Large groups go first, each to the fold that has least of the labels that it holds."""
    groups = groups_of(rows)
    counts = np.stack([np.bincount(groups, rows["label"].to_numpy() == label) for label in (0, 1)], axis=1)
    shares = counts / counts.sum(axis=0).clip(1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held, fold_of_group = np.zeros((folds, 2)), np.zeros(len(counts), int)
    for group in shuffled[np.argsort(-shares[shuffled].sum(axis=1), kind="stable")]:
        fold_of_group[group] = (held @ shares[group]).argmin()
        held[fold_of_group[group]] += shares[group]
    return fold_of_group[groups]


def held_out(rows: DataFrame, folds: int, seed: int) -> Iterator[np.ndarray]:
    """For each fold that has rows, which they are."""
    numbers = fold_numbers(rows, folds, seed)
    return (numbers == fold for fold in np.unique(numbers))
