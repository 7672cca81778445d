"""SIMD vectors as a Numba type. Numba's own vectoriser keeps no tile of sums in registers.

Arithmetic works lane by lane, and repeats a plain number in every lane. Nothing here checks an array's bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from sensicorpus.nn.kernels.compiling import inlined

FLOATS_IN_LINE = 16  # of the cache
_INDEX = ir.IntType(32)
Combine = Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]


class Vector(types.Type):
    def __init__(self, dtype: types.Number, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes))


def instruction(define: Callable[..., Any]) -> Any:
    """`define` takes the arguments' types, and returns the signature and a function that writes LLVM's code."""
    return intrinsic(prefer_literal=True)(define)


def call(code: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    kind = ir.FunctionType(result, [value.type for value in values])
    return code.call(cgutils.get_or_insert_function(code.module, kind, f"llvm.{name}"), values)


def pick(code: ir.IRBuilder, first: ir.Value, second: ir.Value, lanes: Any) -> ir.Value:
    """The named lanes of the two vectors, counted through both."""
    return code.shuffle_vector(first, second, ir.VectorType(_INDEX, len(lanes))(list(lanes)))


def repeat(code: ir.IRBuilder, number: ir.Value, lanes: int) -> ir.Value:
    first = code.insert_element(ir.VectorType(number.type, lanes)(None), number, _INDEX(0))
    return pick(code, first, first, [0] * lanes)


def _as_vectors(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> list[ir.Value]:
    result = signature.return_type
    return [
        value if isinstance(kind, Vector) else repeat(code, context.cast(code, value, kind, result.dtype), result.lanes)
        for value, kind in zip(values, signature.args, strict=True)
    ]


def address(context: Any, code: ir.IRBuilder, kinds: Any, values: Any, target: ir.Type) -> ir.Value:
    """A pointer to a `target`. `kinds` and `values` start with an array and an index, whose missing places are 0."""
    array, index = kinds[:2]
    is_tuple = isinstance(index, types.BaseTuple)
    given = zip(cgutils.unpack_tuple(code, values[1]), index, strict=True) if is_tuple else [(values[1], index)]
    places = [context.cast(code, place, kind, types.intp) for place, kind in given]
    places += [cgutils.intp_t(0)] * (array.ndim - len(places))
    first = cgutils.get_item_pointer(context, code, array, context.make_array(array)(context, code, values[0]), places)
    return code.bitcast(first, target.as_pointer())


@instruction
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`lanes` is a constant, or a vector that has as many."""

    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        kind = context.get_value_type(signature.return_type)
        return code.load(address(context, code, signature.args, values, kind), align=1)

    count = lanes.lanes if isinstance(lanes, Vector) else lanes.literal_value
    return Vector(array.dtype, count)(array, index, lanes), write


@instruction
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> None:
        code.store(values[2], address(context, code, signature.args, values, values[2].type), align=1)

    return types.void(array, index, vector), write


@instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for a cache line that will be read soon. An index past the end is harmless."""

    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> None:
        line = address(context, code, signature.args, values, ir.IntType(8))
        call(code, "prefetch.p0", ir.VoidType(), line, *map(_INDEX, (0, 2, 1)))

    return types.void(array, index), write


@instruction
def full(_: Any, number: Any, dtype: Any, lanes: Any) -> Any:
    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return repeat(code, context.cast(code, values[0], number, dtype.dtype), lanes.literal_value)

    return Vector(dtype.dtype, lanes.literal_value)(number, dtype, lanes), write


@instruction
def view(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits, read as another type."""
    result = Vector(dtype.dtype, vector.lanes * vector.dtype.bitwidth // dtype.dtype.bitwidth)

    def write(context: Any, code: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        return code.bitcast(values[0], context.get_value_type(result))

    return result(vector, dtype), write


@instruction
def floats(_: Any, vector: Any) -> Any:
    result = Vector(types.float32, vector.lanes)

    def write(context: Any, code: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        return values[0] if vector == result else code.sitofp(values[0], context.get_value_type(result))

    return result(vector), write


@instruction
def multiply_add(_: Any, first: Any, second: Any, third: Any) -> Any:
    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return call(code, f"fmuladd.v{first.lanes}f32", values[0].type, *_as_vectors(context, code, signature, values))

    return first(first, second, third), write


@instruction
def maximum(_: Any, first: Any, second: Any) -> Any:
    """A NaN in `first` stays."""

    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return _larger(code, *_as_vectors(context, code, signature, values))

    return first(first, second), write


@instruction
def above(_: Any, vector: Any, limit: Any) -> Any:
    """An integer with a bit set for each lane that exceeds `limit` or is NaN."""

    def write(context: Any, code: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        limits = repeat(code, context.cast(code, values[1], limit, vector.dtype), vector.lanes)
        bits = code.bitcast(code.fcmp_unordered(">", values[0], limits), ir.IntType(vector.lanes))
        return code.zext(bits, ir.IntType(64))

    return types.int64(vector, limit), write


@instruction
def lowest_bit(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, code, _, values: code.cttz(values[0], cgutils.true_bit)


def _larger(code: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    return code.select(code.fcmp_ordered(">", second, first), second, first)


def _reduction(combine: Combine) -> Any:
    def write(context: Any, code: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        (rest,) = values
        while half := rest.type.count // 2:
            rest = combine(code, pick(code, rest, rest, range(half)), pick(code, rest, rest, range(half, 2 * half)))
        return code.extract_element(rest, _INDEX(0))

    return instruction(lambda _, vector: (vector.dtype(vector), write))


total, largest = _reduction(ir.IRBuilder.fadd), _reduction(_larger)


def _define_operator(name: str, on_integers: str, on_floats: str = "") -> None:
    def write(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        method = on_floats if signature.return_type.dtype == types.float32 else on_integers
        return getattr(code, method)(*_as_vectors(context, code, signature, values))

    for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        type_callable(function)(lambda _: lambda left, right: left if isinstance(left, Vector) else None)
        lower_builtin(function, Vector, types.Any)(write)


_define_operator("add", "add", "fadd")
_define_operator("sub", "sub", "fsub")
_define_operator("mul", "mul", "fmul")
_define_operator("truediv", "sdiv", "fdiv")
_define_operator("lshift", "shl")
_define_operator("rshift", "ashr")
_define_operator("and", "and_")
_define_operator("or", "or_")


# Adding this leaves a float's nearest integer in its lowest bits.
ROUNDER = np.float32(1.5 * 2**23)


@inlined
def exp(powers: Any) -> Any:
    """For powers up to 80, to six digits. Lower ones than -60 count as -60, so that no later product is subnormal."""
    twos = maximum(powers, -60) * 1.442695041
    rounded = twos + ROUNDER
    rest = twos - (rounded - ROUNDER)
    series = multiply_add(multiply_add(rest, 1.339086336e-3, 9.676031918e-3), rest, 5.550357114e-2)
    series = multiply_add(multiply_add(multiply_add(series, rest, 0.2402210749), rest, 0.6931471880), rest, 1.000000075)
    return series * view((view(rounded, np.int32) + 127) << 23, np.float32)
