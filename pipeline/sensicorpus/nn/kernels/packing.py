"""Make the left factor of a product: norm, even out, round and lay out each row while it is in the nearest cache."""

import math
from typing import Any

import numpy as np

from sensicorpus.nn.kernels.compiling import inlined, kernel
from sensicorpus.nn.kernels.tiles import BLOCK, ROWS
from sensicorpus.nn.kernels.vectors import (
    ROUNDER,
    full,
    largest,
    load,
    maximum,
    multiply_add,
    prefetch,
    store,
    total,
    view,
)

PAIRED = 2 * BLOCK  # the inputs in a block of integers. Each is paired with the one that lies BLOCK further on
# A product is at most that of its factors' lengths, so these lengths rule out overflow, with room for rounding.
INT16_LENGTH = 32_000  # of a whole row, for sums in 32 bits
INT8_INPUTS_LENGTH, INT8_WEIGHTS_LENGTH = 194, 164  # of a block, for sums in 16 bits
TINY = 1e-20


@kernel
def pack(
    rows: np.ndarray, epsilon: float, width: int, gains: np.ndarray, shifts: np.ndarray, rotates: bool, bits: int
) -> tuple[np.ndarray, np.ndarray]:
    """The tiles of (rows · gains + shifts), and what one unit stands for in each row.

    With an `epsilon`, each row is first divided by its root mean square over `width` inputs, as T5 does.
    """
    block = BLOCK if bits == 32 else PAIRED
    left = np.empty((-(-len(rows) // ROWS), rows.shape[1] // block, ROWS, BLOCK), np.int32)
    left[-1] = 0  # stray numbers in the spare rows might be subnormal, and slow
    scales, inputs = np.ones(len(rows), np.float32), np.empty(rows.shape[1], np.float32)
    for row in range(len(rows)):
        norm = 1 / math.sqrt(_square(rows, row) / width + epsilon) if epsilon else 1.0
        for first in range(0, len(inputs), PAIRED):
            prefetch(rows, (row + 2, first))
            scaled = load(rows, (row, first), PAIRED) * norm
            store(inputs, first, multiply_add(scaled, load(gains, first, PAIRED), load(shifts, first, PAIRED)))
        if rotates:
            _rotate(inputs)
        scales[row] = _scale(inputs, bits)
        _lay_out(inputs, 1 / scales[row], bits, left, row // ROWS, row % ROWS)
    return left, scales


@kernel
def rotate_rows(rows: np.ndarray) -> None:
    for row in range(len(rows)):
        _rotate(rows[row])


@inlined
def _square(rows: np.ndarray, row: int) -> float:
    squares = full(0, np.float32, PAIRED)
    for first in range(0, rows.shape[1], PAIRED):
        numbers = load(rows, (row, first), PAIRED)
        squares = multiply_add(numbers, numbers, squares)
    return total(squares)


@inlined
def _rotate(inputs: np.ndarray) -> None:
    """A Hadamard transform, which spreads an outlier over the same lane of other vectors. Products stay as they are."""
    apart = PAIRED
    while len(inputs) % (4 * apart) == 0:
        for count in range(0, len(inputs) // 4, PAIRED):
            first = count + 3 * (count & -apart)
            a, b = load(inputs, first, PAIRED), load(inputs, first + apart, PAIRED)
            c, d = load(inputs, first + 2 * apart, PAIRED), load(inputs, first + 3 * apart, PAIRED)
            half = ((a + b) + (c + d)) * 0.5
            store(inputs, first, half - a)
            store(inputs, first + apart, half - b)
            store(inputs, first + 2 * apart, half - c)
            store(inputs, first + 3 * apart, half - d)
        apart *= 4


@inlined
def _scale(inputs: np.ndarray, bits: int) -> float:
    if bits == 32:
        return 1.0
    peaks = summed = full(TINY, np.float32, PAIRED)
    longest = np.float32(0)
    for first in range(0, len(inputs), PAIRED):
        squares = load(inputs, first, PAIRED) * load(inputs, first, PAIRED)
        summed += squares
        if bits == 8:
            peaks, longest = maximum(peaks, squares), max(longest, total(squares))
    if bits == 16:
        return math.sqrt(total(summed)) / INT16_LENGTH
    # A maximum loses a NaN, and the sum keeps it.
    return max(math.sqrt(largest(peaks)) / 127, math.sqrt(longest) / INT8_INPUTS_LENGTH) + 0 * total(summed)


@inlined
def _lay_out(inputs: np.ndarray, scale: float, bits: int, left: np.ndarray, tile: int, row: int) -> None:
    if bits == 32:
        for block in range(left.shape[1]):
            store(left, (tile, block, row), view(load(inputs, block * BLOCK, BLOCK), np.int32))
    elif bits == 16:
        for block in range(left.shape[1]):
            low, high = _rounded(inputs, block, scale, 0)
            store(left, (tile, block, row), low & 0xFFFF | high << 16)
    else:
        for block in range(left.shape[1]):
            low, high = _rounded(inputs, block, scale, 128)
            pair = low & 0xFF | (high & 0xFF) << 8
            store(left, (tile, block, row), pair | pair << 16)


@inlined
def _rounded(inputs: np.ndarray, block: int, scale: float, offset: int) -> Any:
    """The two halves of a block, with each integer in the lowest bits of its lane."""
    low, high = load(inputs, block * PAIRED, BLOCK), load(inputs, block * PAIRED + BLOCK, BLOCK)
    rounder = ROUNDER + np.float32(offset)
    return view(multiply_add(low, scale, rounder), np.int32), view(multiply_add(high, scale, rounder), np.int32)
