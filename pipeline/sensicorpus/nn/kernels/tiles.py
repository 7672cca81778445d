"""The inner loop of every matrix product: ROWS by two registers of sums, which stay in registers throughout.

The left factor is laid out as [tile, block, ROWS, BLOCK], and the right as [panel, block, BLOCK, COLUMNS]. Each
element is 32 bits: a float, a pair of 16-bit integers, or two pairs of bytes, which give two columns of 16-bit sums.
"""

from typing import Any, Literal

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from sensicorpus.nn.kernels.compiling import REGISTER_BYTES, kernel
from sensicorpus.nn.kernels.vectors import FLOATS_IN_LINE, address, call, instruction, pick, repeat

ROWS, BLOCK, COLUMNS = 6, 8, 2 * REGISTER_BYTES // 4
# x86 multiplies neighbouring integers and adds each pair in one instruction. By register size and bits of the sums:
_PAIRWISE = {
    (32, 16): "x86.avx2.pmadd.ub.sw",
    (32, 32): "x86.avx2.pmadd.wd",
    (64, 16): "x86.avx512.pmaddubs.w.512",
    (64, 32): "x86.avx512.pmaddw.d.512",
}
# Whether a kernel may use those. The two differ in type, so Numba compiles a kernel for each.
Form = Literal[True] | None
NATIVE: Form = True
PORTABLE: Form = None


@kernel
def fresh(rows: int, columns: int) -> np.ndarray:
    """Unfilled floats that start on a cache line, so that a tile writes whole lines."""
    space = np.empty(rows * columns + FLOATS_IN_LINE, np.float32)
    return space[-np.int64(space.ctypes.data) // 4 % FLOATS_IN_LINE :][: rows * columns].reshape(rows, columns)


def padded(array: np.ndarray, *multiples: int) -> np.ndarray:
    """Contiguous float32, with zeros added until each axis is a multiple of its number."""
    spare = [(0, -length % multiple) for length, multiple in zip(array.shape, multiples, strict=True)]
    return np.ascontiguousarray(np.pad(array, spare) if any(map(any, spare)) else array, np.float32)


def widened(rows: np.ndarray, multiple: int) -> np.ndarray:
    """`padded` for a batch, which seldom needs any."""
    return padded(rows, 1, multiple) if rows.shape[1] % multiple else np.ascontiguousarray(rows, np.float32)


def panels(array: np.ndarray, columns: int) -> np.ndarray:
    """From [output, …] to [panel, …, columns]."""
    arranged = np.moveaxis(array.reshape(-1, columns, *array.shape[1:]), 1, -1)
    copy = fresh(1, array.nbytes // 4).view(array.dtype).reshape(arranged.shape)
    copy[:] = arranged
    return copy


@instruction
def add_block(_: Any, sums: Any, left: Any, left_index: Any, right: Any, right_index: Any, form: Any) -> Any:
    """`sums`, a vector for each row, plus the product of one block of each factor."""

    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        number, lanes = context.get_value_type(left.dtype), COLUMNS // 2
        inputs = address(context, code, signature.args[1:], values[1:], number)
        weights = address(context, code, signature.args[3:], values[3:], ir.VectorType(number, lanes))
        rows = [_registers(code, row) for row in cgutils.unpack_tuple(code, values[0])]
        for step in range(BLOCK):
            factors = [code.load(cgutils.gep(code, weights, 2 * step + side), align=1) for side in (0, 1)]
            for at, row in enumerate(rows):
                repeated = repeat(code, code.load(cgutils.gep(code, inputs, at * BLOCK + step)), lanes)
                row[:] = [
                    _add_product(code, form, so_far, repeated, by) for so_far, by in zip(row, factors, strict=True)
                ]
        return context.make_tuple(
            code, sums, [pick(code, first, second, range(sums.dtype.lanes)) for first, second in rows]
        )

    return sums(sums, left, left_index, right, right_index, form), write


@instruction
def add_pairs(_: Any, sums: Any, inputs: Any, weights: Any, form: Any) -> Any:
    """One step of one row, in int16."""

    def write(context: Any, code: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        halves = zip(*(_registers(code, vector) for vector in values[:3]), strict=True)
        first, second = (_add_product(code, form, *half) for half in halves)
        return pick(code, first, second, range(COLUMNS))

    return sums(sums, inputs, weights, form), write


def _registers(code: ir.IRBuilder, vector: ir.Value) -> list[ir.Value]:
    half = vector.type.count // 2
    return [pick(code, vector, vector, range(first, first + half)) for first in (0, half)]


def _add_product(code: ir.IRBuilder, form: types.Type, sums: ir.Value, inputs: ir.Value, weights: ir.Value) -> ir.Value:
    """Of bytes, the inputs are unsigned, and a pair's products must fit in 16 bits. Sums wrap around."""
    lanes = sums.type.count
    if isinstance(sums.type.element, ir.FloatType):
        return call(code, f"fmuladd.v{lanes}f32", sums.type, inputs, weights, sums)
    bits = sums.type.element.width
    inputs, weights = (
        code.bitcast(side, ir.VectorType(ir.IntType(bits // 2), 2 * lanes)) for side in (inputs, weights)
    )
    if form != types.none and (name := _PAIRWISE.get((REGISTER_BYTES, bits))):
        sums = code.add(sums, call(code, name, sums.type, inputs, weights))
        # An empty instruction that pins the sums in a register. LLVM would reorder the additions, and spill.
        return code.asm(ir.FunctionType(sums.type, [sums.type]), "", "=v,0", [sums], side_effect=True)
    extend = code.zext if bits == 16 else code.sext
    for side in (range(0, 2 * lanes, 2), range(1, 2 * lanes, 2)):
        left, right = pick(code, inputs, inputs, side), pick(code, weights, weights, side)
        sums = code.add(sums, code.mul(extend(left, sums.type), code.sext(right, sums.type)))
    return sums
