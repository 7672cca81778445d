"""Multi-head attention within each sentence."""

import numpy as np

from sensicorpus.nn.kernels.compiling import kernel
from sensicorpus.nn.kernels.tiles import BLOCK, COLUMNS, PORTABLE, ROWS, add_block, fresh, widened
from sensicorpus.nn.kernels.vectors import exp, full, largest, load, maximum, multiply_add, prefetch, store, total

REACH = 512 + COLUMNS  # further than any key lies from its query
_NEVER = -1e30


class Attention:
    def __init__(
        self, heads: int, depth: int, bias: np.ndarray | None = None, scaled: bool = True, causal: bool = False
    ) -> None:
        """A head's row of `bias` goes by a key's distance from its query: 0 in the middle, the furthest at the ends."""
        self._heads, self._depth, self._causal = heads, depth, causal
        self._scale = depth**-0.5 if scaled else 1.0
        bias = np.zeros((heads, 1), np.float32) if bias is None else bias
        self._bias = np.pad(bias, [(0, 0), (REACH - bias.shape[1] // 2,) * 2], "edge")
        if causal:
            self._bias[:, REACH + 1 :] = _NEVER

    def __call__(
        self,
        rows: np.ndarray,
        bounds: np.ndarray,
        memory: np.ndarray | None = None,
        memory_bounds: np.ndarray | None = None,
    ) -> np.ndarray:
        """A row holds a query, a key and a value, or else `memory` has the last two. `bounds` part the sentences."""
        rows = self._by_head(rows)
        memory, memory_bounds = (rows, bounds) if memory is None else (self._by_head(memory), memory_bounds)
        attended = _attend(rows, bounds, memory, memory_bounds, self._bias, self._scale, self._causal)
        return attended[:, :, : self._depth].reshape(len(rows), -1)

    def _by_head(self, rows: np.ndarray) -> np.ndarray:
        return widened(rows.reshape(-1, self._depth), COLUMNS).reshape(len(rows), rows.shape[1] // self._depth, -1)


@kernel
def _attend(
    rows: np.ndarray,
    bounds: np.ndarray,
    memory: np.ndarray,
    memory_bounds: np.ndarray,
    bias: np.ndarray,
    scale: float,
    causal: bool,
) -> np.ndarray:
    heads, depth = len(bias), rows.shape[2]
    attended = fresh(len(rows), heads * depth).reshape(len(rows), heads, depth)
    zeros = full(0, np.float32, COLUMNS)
    queries, shares = np.empty((depth // BLOCK, ROWS, BLOCK), np.float32), np.empty(ROWS, np.float32)
    for sentence in range(len(bounds) - 1):
        start, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        memory_start, count = memory_bounds[sentence], memory_bounds[sentence + 1] - memory_bounds[sentence]
        width = -(-count // COLUMNS) * COLUMNS
        keys = np.zeros((width // COLUMNS, depth, COLUMNS), np.float32)
        values = np.zeros((depth // COLUMNS, width, COLUMNS), np.float32)
        scores, weights = np.empty((ROWS, width), np.float32), np.empty((width // BLOCK, ROWS, BLOCK), np.float32)
        absent = np.zeros(width, np.float32)
        for key in range(count, width):
            absent[key] = _NEVER

        for head in range(heads):
            key_head, value_head = np.uint64(memory.shape[1] - 2 * heads + head), memory.shape[1] - heads + head
            for key in range(count):
                row, panel, column = np.uint64(memory_start + key), np.uint64(key // COLUMNS), np.uint64(key % COLUMNS)
                for at in range(depth):
                    keys[panel, at, column] = memory[row, key_head, at]
                for part in range(len(values)):
                    store(values, (part, key), load(memory, (row, value_head, part * COLUMNS), COLUMNS))
                    prefetch(memory, (row, key_head + np.uint64(1), part * COLUMNS))
                    prefetch(memory, (row, value_head + 1, part * COLUMNS))

            for top in range(0, length, ROWS):
                height, seen = min(ROWS, length - top), min(top + ROWS, count) if causal else count
                for at in range(ROWS):
                    for block in range(len(queries)):
                        query = load(rows, (start + top + min(at, height - 1), head, block * BLOCK), BLOCK)
                        store(queries, (block, at), query)
                    for part in range(len(values)):
                        prefetch(rows, (start + top + at, head + 1, part * COLUMNS))
                        prefetch(attended, (start + top + at, head, part * COLUMNS))
                for first in range(0, seen, COLUMNS):
                    sums = (zeros, zeros, zeros, zeros, zeros, zeros)
                    for block in range(len(queries)):
                        sums = add_block(sums, queries, block, keys, (first // COLUMNS, block * BLOCK), PORTABLE)
                    for at in range(ROWS):
                        added = load(bias, (head, REACH + first - top - at), COLUMNS) + load(absent, first, COLUMNS)
                        store(scores, (at, first), multiply_add(sums[at], scale, added))

                for at in range(ROWS):
                    peaks, summed = load(scores, at, BLOCK), full(0, np.float32, BLOCK)
                    for first in range(BLOCK, seen, BLOCK):
                        peaks = maximum(peaks, load(scores, (at, first), BLOCK))
                    peak = largest(peaks)
                    for first in range(0, seen, BLOCK):
                        weight = exp(load(scores, (at, first), BLOCK) - peak)
                        store(weights, (first // BLOCK, at), weight)
                        summed += weight
                    shares[at] = np.float32(1) / total(summed)

                for part in range(len(values)):
                    sums = (zeros, zeros, zeros, zeros, zeros, zeros)
                    for first in range(0, seen, BLOCK):
                        sums = add_block(sums, weights, first // BLOCK, values, (part, first), PORTABLE)
                    for at in range(ROWS):
                        if at < height:
                            store(attended, (start + top + at, head, part * COLUMNS), sums[at] * shares[at])
    return attended
