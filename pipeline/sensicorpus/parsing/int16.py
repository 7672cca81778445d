"""Linear layers in 16-bit integers, which ONNX Runtime lacks.

x86 multiplies them nearly twice as fast as floats, and unlike int8 they leave a parser's trees as they were.
"""

import math
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

_FEATURES = binding.get_host_cpu_features()
IS_FAST_HERE = bool(_FEATURES.get("avx2"))
# A tile of sums fills twelve vector registers. Neighbouring inputs travel as a pair, in one 32-bit lane.
LANES = 16 if _FEATURES.get("avx512bw") else 8
ROWS, COLUMNS = 6, 2 * LANES
# Every row of inputs or weights is scaled to this length, so no number leaves 16 bits and no sum leaves 32.
LENGTH = 32_000


class Int16Linear:
    def __init__(self, weight: np.ndarray, bias: np.ndarray, after_relu: bool = False) -> None:
        """`weight` is outputs by inputs. With `after_relu`, negative inputs count as zeros."""
        self._outputs, self._floor = len(weight), np.float32(0 if after_relu else -np.inf)
        spare = -len(weight) % COLUMNS
        weight = np.pad(weight, [(0, spare), (0, weight.shape[1] % 2)])
        steps = np.linalg.norm(weight, axis=1).clip(1e-20) / LENGTH
        pairs = np.rint(weight / steps[:, None]).astype(np.int16, order="C").view(np.int32)
        self._panels = _aligned(pairs.reshape(-1, COLUMNS, pairs.shape[1]).transpose(0, 2, 1))
        self._steps, self._bias = steps.reshape(-1, COLUMNS), np.pad(bias, (0, spare)).reshape(-1, COLUMNS)

    def __call__(self, states: np.ndarray) -> np.ndarray:
        rows = states.reshape(-1, states.shape[-1])
        product = _multiply(rows, self._floor, self._panels, self._steps, self._bias)
        return product[: len(rows), : self._outputs].reshape(*states.shape[:-1], -1)


def _aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no load straddles two."""
    space = np.empty(array.nbytes + 64, np.uint8)
    copy = space[-space.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


@njit(cache=True, nogil=True)
def _multiply(
    rows: np.ndarray, floor: np.float32, panels: np.ndarray, steps: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    tiles, width = -(-len(rows) // ROWS), panels.shape[1]
    pairs, places = np.empty((tiles, width, ROWS), np.int32), np.empty((tiles, width), np.int64)
    counts, row_steps = np.empty(tiles, np.int64), np.zeros((tiles, ROWS), np.float32)
    for tile in range(tiles):
        counts[tile] = _pack(rows[tile * ROWS :][:ROWS], floor, pairs[tile], places[tile], row_steps[tile])
    product = np.empty((tiles * ROWS, steps.size), np.float32)
    for panel in range(len(panels)):
        for tile in range(tiles):
            _tile(product, pairs, places, row_steps, panels, steps, bias, tile, panel, counts[tile])  # type: ignore
    return product


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _pack(rows: np.ndarray, floor: np.float32, pairs: np.ndarray, places: np.ndarray, steps: np.ndarray) -> int:
    """Round the rows, and list the pairs of inputs that any of them uses. After T5's ReLUs that is one in four."""
    rounded = np.zeros((ROWS, 2 * len(pairs)), np.int16)
    for row in range(len(rows)):
        square = np.float32(1e-20)
        for at in range(rows.shape[1]):
            square += max(rows[row, at], floor) * max(rows[row, at], floor)
        steps[row] = math.sqrt(square) / LENGTH
        scale = np.float32(1 / steps[row])
        for at in range(rows.shape[1]):
            rounded[row, at] = np.int32(np.rint(max(rows[row, at], floor) * scale))
    paired, count = rounded.view(np.int32), 0
    for place in range(len(pairs)):
        used = 0
        for row in range(ROWS):
            pairs[count, row] = paired[row, place]
            used |= paired[row, place]
        places[count] = place
        count += used != 0
    return count


@intrinsic
def _tile(
    _: Any,
    product: Any,
    pairs: Any,
    places: Any,
    row_steps: Any,
    panels: Any,
    steps: Any,
    bias: Any,
    tile: Any,
    panel: Any,
    count: Any,
) -> Any:
    """Write ROWS by COLUMNS of the product. In LLVM's terms, since Numba keeps no such tile in registers."""
    return types.void(product, pairs, places, row_steps, panels, steps, bias, tile, panel, count), _write_tile


def _write_tile(context: Any, code: ir.IRBuilder, signature: Any, arguments: list[ir.Value]) -> None:
    int16, int32, int64 = map(ir.IntType, (16, 32, 64))
    sums_type, floats = ir.VectorType(int32, LANES), ir.VectorType(ir.FloatType(), LANES)
    product, pairs, places, row_steps, panels, steps, bias = (
        (kind, context.make_array(kind)(context, code, array))
        for kind, array in zip(signature.args, arguments[:7], strict=False)
    )
    tile, panel, count = arguments[7:]

    def address(typed_array: Any, *index: Any) -> ir.Value:
        kind, array = typed_array
        return cgutils.get_item_pointer(
            context, code, kind, array, [int64(at) if isinstance(at, int) else at for at in index]
        )

    def vector(kind: ir.VectorType, array: Any, *index: Any) -> ir.Value:
        return code.load(code.bitcast(address(array, *index), kind.as_pointer()), align=4)

    def repeated(kind: ir.VectorType, array: Any, *index: Any) -> ir.Value:
        first = code.insert_element(kind(None), code.load(address(array, *index)), int32(0))
        return code.shuffle_vector(first, first, sums_type(None))

    def unpaired(lanes: ir.Value) -> ir.Value:
        return code.sext(code.bitcast(lanes, ir.VectorType(int16, 2 * LANES)), ir.VectorType(int32, 2 * LANES))

    hint = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
    prefetch = cgutils.get_or_insert_function(code.module, hint, "llvm.prefetch.p0")
    cells = [(row, column) for row in range(ROWS) for column in (0, LANES)]
    sums = {cell: cgutils.alloca_once_value(code, sums_type(None)) for cell in cells}

    def accumulate(turn: ir.Value, place: ir.Value) -> None:
        for column in range(0, COLUMNS, 16):  # the next panel's weights are on their way from memory meanwhile
            ahead = code.bitcast(address(panels, code.add(panel, int64(1)), place, column), cgutils.voidptr_t)
            code.call(prefetch, [ahead, *map(int32, (0, 2, 1))])
        for row, column in cells:
            inputs, weights = (
                repeated(sums_type, pairs, tile, turn, row),
                vector(sums_type, panels, panel, place, column),
            )
            terms = code.mul(unpaired(inputs), unpaired(weights))  # with the sum of each pair, one instruction
            even, odd = (code.shuffle_vector(terms, terms, sums_type([*range(at, 2 * LANES, 2)])) for at in (0, 1))
            code.store(code.add(code.load(sums[row, column]), code.add(even, odd)), sums[row, column])

    with code.if_else(code.icmp_signed("==", count, code.extract_value(places[1].shape, 1))) as (dense, sparse):
        with dense, cgutils.for_range(code, count) as loop:
            accumulate(loop.index, loop.index)
        with sparse, cgutils.for_range(code, count) as loop:
            accumulate(loop.index, code.load(address(places, tile, loop.index)))
    for row, column in cells:
        step = code.fmul(repeated(floats, row_steps, tile, row), vector(floats, steps, panel, column))
        scaled = code.fmul(code.sitofp(code.load(sums[row, column]), floats), step)
        index = (
            code.add(code.mul(block, int64(size)), int64(at))
            for block, size, at in ((tile, ROWS, row), (panel, COLUMNS, column))
        )
        target = code.bitcast(address(product, *index), floats.as_pointer())
        code.store(code.fadd(scaled, vector(floats, bias, panel, column)), target, align=4)
