"""The linear layer before a ReLU that lets few outputs through: int8 finds those, and only they are redone in int16."""

import numpy as np

from sensicorpus.nn.kernels.compiling import kernel
from sensicorpus.nn.kernels.linear import Int8Linear, RmsNorm, pairs, round_to_int16
from sensicorpus.nn.kernels.packing import PAIRED, pack
from sensicorpus.nn.kernels.sparse import SCANNED
from sensicorpus.nn.kernels.tiles import BLOCK, COLUMNS, NATIVE, ROWS, Form, add_pairs, padded, widened
from sensicorpus.nn.kernels.vectors import FLOATS_IN_LINE, above, floats, full, load, lowest_bit, prefetch, store, total

_NOISE = 14  # of one product of rounded bytes, in units of the sum
_OUTPUTS_AT_ONCE = 2 * SCANNED  # their weights stay in the cache


class _Screen(Int8Linear):
    """Errs upwards by four times its noise, so that it misses no positive output."""

    def _lay_out(self, weight: np.ndarray) -> None:
        super()._lay_out(weight)
        self._starts += round(4 * _NOISE * PAIRED / weight.shape[1] ** 0.5)


class ScreenedLinear:
    def __init__(
        self, weight: np.ndarray, bias: np.ndarray, norm: RmsNorm, typical: np.ndarray, form: Form = NATIVE
    ) -> None:
        (self._outputs, width), self._form = weight.shape, form
        weight, self._bias = padded(weight, _OUTPUTS_AT_ONCE, 1), padded(bias, _OUTPUTS_AT_ONCE)
        self._screen = _Screen(weight, self._bias, norm, typical, form)
        self._packing = (float(norm.epsilon), width, padded(norm.gains, PAIRED), padded(np.zeros(width), PAIRED), False)
        integers, self._scales = round_to_int16(padded(weight, 1, 2 * COLUMNS))
        self._right = pairs(integers).reshape(len(weight), -1)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """Of the negative outputs, only the sign is sure."""
        product = self._screen(rows)
        _redo(
            product, *pack(widened(rows, PAIRED), *self._packing, 16), self._right, self._scales, self._bias, self._form
        )
        return product[:, : self._outputs]


@kernel
def _redo(
    product: np.ndarray,
    left: np.ndarray,
    row_scales: np.ndarray,
    right: np.ndarray,
    scales: np.ndarray,
    bias: np.ndarray,
    form: Form,
) -> None:
    inputs = np.zeros(right.shape[1], np.int32)
    fetched = _OUTPUTS_AT_ONCE * len(inputs) // len(product) + 1  # each row fetches its share of the next weights
    for start in range(0, len(right), _OUTPUTS_AT_ONCE):
        for row in range(len(product)):
            for ahead in range(row * fetched, (row + 1) * fetched, FLOATS_IN_LINE):
                prefetch(right, (start + _OUTPUTS_AT_ONCE, ahead))
            for ahead in range(start, start + _OUTPUTS_AT_ONCE, FLOATS_IN_LINE):
                prefetch(product, (row + 2, ahead))
            for block in range(left.shape[1]):
                prefetch(left, (row // ROWS + 1, block, row % ROWS))
                store(inputs, block * BLOCK, load(left, (row // ROWS, block, row % ROWS), BLOCK))
            for first in range(start, start + _OUTPUTS_AT_ONCE, SCANNED):
                positive = above(load(product, (row, first), SCANNED), 0)
                while positive:
                    output, sums = np.uint64(first + lowest_bit(positive)), full(0, np.int32, COLUMNS)
                    for at in range(0, len(inputs), COLUMNS):
                        sums = add_pairs(sums, load(inputs, at, COLUMNS), load(right, (output, at), COLUMNS), form)
                    product[row, output] = total(floats(sums)) * row_scales[row] * scales[output] + bias[output]
                    positive &= positive - 1
