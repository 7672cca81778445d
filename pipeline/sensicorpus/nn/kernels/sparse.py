"""A ReLU and the linear layer after it, in int16. T5's ReLUs let one input in 25 through, and only those are read."""

import math

import numpy as np

from sensicorpus.nn.kernels.compiling import kernel
from sensicorpus.nn.kernels.linear import round_to_int16
from sensicorpus.nn.kernels.packing import INT16_LENGTH, TINY
from sensicorpus.nn.kernels.products import WIDE
from sensicorpus.nn.kernels.tiles import COLUMNS, NATIVE, Form, add_pairs, padded, panels, widened
from sensicorpus.nn.kernels.vectors import (
    FLOATS_IN_LINE,
    above,
    floats,
    full,
    load,
    lowest_bit,
    multiply_add,
    prefetch,
    store,
)

SCANNED = 64  # inputs whose signs are read at once
_AHEAD = 1024


class ReluLinear:
    def __init__(self, weight: np.ndarray, bias: np.ndarray, form: Form = NATIVE) -> None:
        self._outputs, self._bias, self._form = len(weight), padded(bias, WIDE), form
        integers, self._scales = round_to_int16(padded(weight, WIDE, SCANNED))
        # A pair is one input's weights for two outputs, which lie COLUMNS apart.
        paired = integers.reshape(-1, 2, COLUMNS, integers.shape[1]).swapaxes(1, 2).reshape(integers.shape)
        self._right = panels(paired, WIDE).view(np.int32)

    def __call__(self, rows: np.ndarray, onto: np.ndarray) -> np.ndarray:
        """The sum of the product and `onto`, which may be overwritten."""
        onto = widened(onto, WIDE)
        _multiply(*_positive(widened(rows, SCANNED)), self._right, self._scales, self._bias, onto, self._form)
        return onto[:, : self._outputs]


@kernel
def _positive(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The places and the rounded values of the positive inputs, the bounds between rows, and each row's scale."""
    places, values = np.empty(rows.size, np.uint32), np.empty(rows.size, np.int32)
    bounds, scales, count = np.zeros(len(rows) + 1, np.uint64), np.empty(len(rows), np.float32), np.uint64(0)
    for row in range(len(rows)):
        square = np.float32(TINY)
        for first in range(0, rows.shape[1], SCANNED):
            for column in range(0, SCANNED, FLOATS_IN_LINE):
                prefetch(rows, (row, first + column + _AHEAD))
            positive = above(load(rows, (row, first), SCANNED), 0)
            while positive:
                places[count] = first + lowest_bit(positive)
                square += rows[row, places[count]] ** 2
                positive &= positive - 1
                count += np.uint64(1)
        bounds[row + 1], scales[row] = count, math.sqrt(square) / INT16_LENGTH
        for at in range(bounds[row], count):
            values[at] = rows[row, places[at]] / scales[row] + np.float32(0.5)
            places[at] *= COLUMNS  # as counted in a panel
    return places, values, bounds, scales


@kernel
def _multiply(
    places: np.ndarray,
    values: np.ndarray,
    bounds: np.ndarray,
    row_scales: np.ndarray,
    right: np.ndarray,
    scales: np.ndarray,
    bias: np.ndarray,
    onto: np.ndarray,
    form: Form,
) -> None:
    fetched = right[0].size // len(onto) + 1  # each row fetches its share of the next panel from memory
    for panel in range(len(right)):
        for row in range(len(onto)):
            for ahead in range(row * fetched, (row + 1) * fetched, FLOATS_IN_LINE):
                prefetch(right, (panel + 1, 0, ahead))
            for column in range(0, WIDE, FLOATS_IN_LINE):
                prefetch(onto, (row + 2, panel * WIDE + column))
            low = high = full(0, np.int32, COLUMNS)
            for at in range(bounds[row], bounds[row + 1]):
                value, weights = full(values[at], np.int32, COLUMNS), load(right, (panel, 0, places[at]), COLUMNS)
                low, high = add_pairs(low, value, weights, form), add_pairs(high, value << 16, weights, form)
            for first, sums in ((panel * WIDE, low), (panel * WIDE + COLUMNS, high)):
                result = multiply_add(
                    floats(sums), load(scales, first, sums) * row_scales[row], load(bias, first, sums)
                )
                store(onto, (row, first), result + load(onto, (row, first), sums))
