"""Multiply a packed left factor by panels of weights, and scale the sums back to floats."""

from typing import Any

import numpy as np

from sensicorpus.nn.kernels.compiling import inlined, kernel
from sensicorpus.nn.kernels.tiles import BLOCK, COLUMNS, ROWS, Form, add_block, fresh
from sensicorpus.nn.kernels.vectors import FLOATS_IN_LINE, floats, full, load, multiply_add, prefetch, store

WIDE = 2 * COLUMNS  # the outputs in a panel of bytes


@inlined
def _fetch_ahead(right: np.ndarray, panel: int, tile: int, block: int) -> None:
    """While a panel is in use, its first tiles fetch the next one from memory."""
    if tile < BLOCK:
        for column in range(0, COLUMNS, FLOATS_IN_LINE):
            prefetch(right, (panel + 1, block, tile, column))


@inlined
def _fetch_product(product: np.ndarray, tile: int, first: int, columns: int) -> None:
    for row in range(tile * ROWS, (tile + 1) * ROWS):
        for column in range(0, columns, FLOATS_IN_LINE):
            prefetch(product, (row, first + column))


@inlined
def _write(
    product: np.ndarray,
    onto: np.ndarray,
    row: int,
    first: int,
    sums: Any,
    row_scales: np.ndarray,
    scales: np.ndarray,
    bias: np.ndarray,
) -> None:
    if row < len(product):
        result = multiply_add(floats(sums), load(scales, first, sums) * row_scales[row], load(bias, first, sums))
        store(product, (row, first), result + load(onto, (row, first), sums) if len(onto) else result)


@kernel
def multiply(
    left: np.ndarray,
    row_scales: np.ndarray,
    right: np.ndarray,
    scales: np.ndarray,
    bias: np.ndarray,
    onto: np.ndarray,
    form: Form,
) -> np.ndarray:
    product = onto if len(onto) else fresh(len(row_scales), len(bias))
    zeros = full(0, left.dtype, COLUMNS)
    for panel in range(len(right)):
        first = panel * COLUMNS
        for tile in range(len(left)):
            _fetch_product(product, tile, first, COLUMNS)
            sums = (zeros, zeros, zeros, zeros, zeros, zeros)
            for block in range(left.shape[1]):
                _fetch_ahead(right, panel, tile, block)
                sums = add_block(sums, left, (tile, block), right, (panel, block), form)
            for at in range(ROWS):
                _write(product, onto, tile * ROWS + at, first, sums[at], row_scales, scales, bias)
    return product


@kernel
def multiply_int8(
    left: np.ndarray,
    row_scales: np.ndarray,
    right: np.ndarray,
    starts: np.ndarray,
    shift: int,
    scales: np.ndarray,
    bias: np.ndarray,
    onto: np.ndarray,
    form: Form,
) -> np.ndarray:
    product = onto if len(onto) else fresh(len(row_scales), len(bias))
    totals = np.zeros(ROWS * WIDE, np.int16)
    for panel in range(len(right)):
        first = panel * WIDE
        for tile in range(len(left)):
            _fetch_product(product, tile, first, WIDE)
            for block in range(left.shape[1]):
                _fetch_ahead(right, panel, tile, block)
                start = load(starts, (panel, block), WIDE)
                sums = add_block(
                    (start, start, start, start, start, start), left, (tile, block), right, (panel, block), form
                )
                for at in range(ROWS):
                    store(totals, at * WIDE, load(totals, at * WIDE, WIDE) + (sums[at] >> shift))
            for at in range(ROWS):
                _write(product, onto, tile * ROWS + at, first, load(totals, at * WIDE, WIDE), row_scales, scales, bias)
                store(totals, at * WIDE, full(0, np.int16, WIDE))
    return product
