"""Norms, activations and other work on one row at a time."""

import math
from functools import partial

import numpy as np

from sensicorpus.nn.kernels.compiling import inlined, kernel
from sensicorpus.nn.kernels.tiles import BLOCK, fresh, padded, widened
from sensicorpus.nn.kernels.vectors import (
    above,
    exp,
    full,
    largest,
    load,
    lowest_bit,
    maximum,
    multiply_add,
    store,
    total,
)

LANES = 2 * BLOCK
_ALL_LANES = 2**LANES - 1
# GELU is x·sigmoid(x·p(x²)). These are p's coefficients: a fit to the error function, and GPT-2's well-known one.
GELUS = {"gelu": (1.5950158, 7.4011292e-2, -7.0303358e-4), "gelu_new": (1.5957691, 7.1354816e-2, 0.0)}


class Norm:
    """A layer norm or, without a bias, T5's, which leaves the mean in."""

    def __init__(self, gain: np.ndarray, bias: np.ndarray | None, epsilon: float) -> None:
        self._gain, self._bias = padded(gain, 1), padded(0 * gain if bias is None else bias, 1)
        self._is_centred, self._epsilon = bias is not None, float(epsilon)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return _normalised(widened(rows, 1), self._gain, self._bias, self._is_centred, self._epsilon)


@partial(kernel, fastmath={"reassoc", "contract"})
def _normalised(rows: np.ndarray, gain: np.ndarray, bias: np.ndarray, is_centred: bool, epsilon: float) -> np.ndarray:
    normed, width = fresh(*rows.shape), rows.shape[1]
    for row in range(len(rows)):
        mean = square = np.float32(0)
        for at in range(width * is_centred):
            mean += rows[row, at]
        mean = np.float32(mean / width)
        for at in range(width):
            square += (rows[row, at] - mean) * (rows[row, at] - mean)
        _rescale(rows, row, mean, np.float32(1 / math.sqrt(square / width + epsilon)), gain, bias, normed)
    return normed


@inlined
def _rescale(
    rows: np.ndarray, row: int, mean: float, scale: float, gain: np.ndarray, bias: np.ndarray, normed: np.ndarray
) -> None:
    """Apart from the sums, whose order the compiler may choose, so that it has no choice here."""
    for at in range(rows.shape[1]):
        normed[row, at] = (rows[row, at] - mean) * scale * gain[at] + bias[at]


def gelu(rows: np.ndarray, kind: str = "gelu") -> np.ndarray:
    """Overwrites `rows`."""
    whole = widened(rows, LANES)
    _gelu(whole.reshape(-1), *GELUS[kind])
    return whole[:, : rows.shape[1]]


@kernel
def _gelu(numbers: np.ndarray, constant: float, linear: float, quadratic: float) -> None:
    for first in range(0, len(numbers), LANES):
        x = load(numbers, first, LANES)
        minus = maximum(maximum(x, -7) * -1, -7)  # the sigmoid is flat from there on
        square = minus * minus
        power = minus * multiply_add(multiply_add(square, quadratic, linear), square, constant)
        store(numbers, first, x / (exp(power) + 1))


@kernel
def best_of_rows(scores: np.ndarray, with_totals: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's best column, its score, and the log of the sum of all their exponentials. Rows are in whole LANES."""
    columns, best = np.zeros(len(scores), np.int64), np.empty(len(scores), np.float32)
    totals = np.zeros(len(scores), np.float32)
    for row in range(len(scores)):
        peaks = load(scores, row, LANES)
        for first in range(LANES, scores.shape[1], LANES):
            peaks = maximum(peaks, load(scores, (row, first), LANES))
        peak = best[row] = largest(peaks)
        for first in range(0, scores.shape[1], LANES):
            at_peak = ~above(load(scores, (row, first), LANES) * -1, -peak) & _ALL_LANES
            if at_peak:
                columns[row] = first + lowest_bit(at_peak)
                break
        if with_totals:
            summed = full(0, np.float32, LANES)
            for first in range(0, scores.shape[1], LANES):
                summed += exp(load(scores, (row, first), LANES) - peak)
            totals[row] = peak + np.log(total(summed))
    return columns, best, totals
