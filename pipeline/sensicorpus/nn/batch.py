"""Sentences that lie end to end, as the rows of one array."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

Inputs = dict[str, np.ndarray]  # of one sentence


def end_to_end(sentences: Sequence[Inputs], name: str) -> tuple[np.ndarray, np.ndarray]:
    """One array of all the sentences' `name`, and the bounds between them."""
    arrays = [sentence[name] for sentence in sentences]
    return np.concatenate(arrays), np.array([0, *accumulate(map(len, arrays))])


def rows_at(sentences: Sequence[Inputs], name: str, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `end_to_end`, for places within sentences whose first rows are `rows`."""
    places, bounds = end_to_end(sentences, name)
    return places + rows[:-1].repeat(np.diff(bounds)), bounds


def places_within(bounds: np.ndarray) -> np.ndarray:
    """0, 1, … for each sentence."""
    return np.arange(bounds[-1]) - bounds[:-1].repeat(np.diff(bounds))
