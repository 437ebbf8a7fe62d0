"""Operations on explicit vectors.

Arrays are C-ordered and indexed as if flat. Lane counts are compile-time constants. Where an operation
takes several operands, the first is a vector and the others may be scalars.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from centra.kernels.simd.vector_type import (
    Vector,
    address,
    as_vectors,
    broadcast,
    call,
    compare,
    emit_prefetch,
    pick,
    primitive,
)

_INT32, _INT64, _BIT = ir.IntType(32), ir.IntType(64), ir.IntType(1)


def _pointer(context: Any, builder: Any, array: Any, values: Any, vector: Vector) -> ir.Value:
    start = address(context, builder, array, values[0], values[1])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _lane_numbers(lanes: int) -> ir.Constant:
    return ir.Constant(ir.VectorType(_INT32, lanes), list(range(lanes)))


def _first_lanes(builder: Any, count: ir.Value, lanes: int) -> ir.Value:
    limit = broadcast(builder, builder.trunc(count, _INT32), lanes)
    return builder.icmp_signed("<", _lane_numbers(lanes), limit)


@primitive
def load(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    vector = Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> ir.Value:
        return builder.load(_pointer(context, builder, array, values, vector), align=1)

    return vector(array, types.intp, lanes), emit


@primitive
def add_to(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Add float lanes to as many elements of their own type."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        pointer = _pointer(context, builder, array, values, vector)
        builder.store(builder.fadd(builder.load(pointer, align=1), values[2]), pointer, align=1)

    return types.none(array, types.intp, vector), emit


@primitive
def load_upto(_: Any, array: Any, at: Any, count: Any, lanes: Any) -> Any:
    """Like `load`, but reads at most `count` elements; the other lanes are zero."""
    vector = Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> ir.Value:
        pointer, kind = _pointer(context, builder, array, values, vector), context.get_value_type(vector)
        with builder.if_else(builder.icmp_signed(">=", values[2], _INT64(vector.lanes)), True) as (
            whole,
            part,
        ):
            with whole:
                plain, plain_block = builder.load(pointer, align=1), builder.block
            with part:
                operands = [pointer, _INT32(1), _first_lanes(builder, values[2], vector.lanes), kind(None)]
                masked = call(builder, f"llvm.masked.load.{vector.suffix}.p0", kind, operands)
                masked_block = builder.block
        result = builder.phi(kind)
        result.add_incoming(plain, plain_block)
        result.add_incoming(masked, masked_block)
        return result

    return vector(array, types.intp, types.intp, lanes), emit


@primitive
def load_from(_: Any, array: Any, at: Any, offsets: Any) -> Any:
    """The elements at `at` plus each of a vector of int32 offsets."""
    vector = Vector(array.dtype, offsets.lanes)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> ir.Value:
        start, result = address(context, builder, array, *values[:2]), context.get_value_type(vector)(None)
        for lane in map(_INT32, range(vector.lanes)):
            offset = builder.zext(builder.extract_element(values[2], lane), _INT64)
            result = builder.insert_element(result, builder.load(builder.gep(start, [offset])), lane)
        return result

    return vector(array, types.intp, offsets), emit


@primitive
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write the lanes, converted to the array's type."""
    stored = Vector(array.dtype, vector.lanes)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        converted = _convert(context, builder, values[2], vector, stored)
        builder.store(converted, _pointer(context, builder, array, values, stored), align=1)

    return types.none(array, types.intp, vector), emit


@primitive
def store_upto(_: Any, array: Any, at: Any, count: Any, vector: Any) -> Any:
    """Like `store`, but writes at most `count` elements."""
    stored = Vector(array.dtype, vector.lanes)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        converted = _convert(context, builder, values[3], vector, stored)
        pointer = _pointer(context, builder, array, values, stored)
        with builder.if_else(builder.icmp_signed(">=", values[2], _INT64(vector.lanes)), True) as (
            whole,
            part,
        ):
            with whole:
                builder.store(converted, pointer, align=1)
            with part:
                operands = [converted, pointer, _INT32(1), _first_lanes(builder, values[2], vector.lanes)]
                call(builder, f"llvm.masked.store.{stored.suffix}.p0", ir.VoidType(), operands)

    return types.none(array, types.intp, types.intp, vector), emit


@primitive
def prefetch(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        emit_prefetch(builder, address(context, builder, array, *values))

    return types.none(array, types.intp), emit


@primitive
def item_size(_: Any, array: Any) -> Any:
    """`array.itemsize`, which Numba would not know until run time."""
    return types.intp(array), lambda *_: _INT64(array.dtype.bitwidth // 8)


@primitive
def splat(_: Any, scalar: Any, lanes: Any) -> Any:
    vector = Vector(types.unliteral(scalar), lanes.literal_value)
    return vector(vector.dtype, lanes), lambda _, builder, __, values: broadcast(
        builder, values[0], vector.lanes
    )


@primitive
def lane_numbers(_: Any, lanes: Any) -> Any:
    """0, 1, 2, ... as int32."""
    return Vector(types.int32, lanes.literal_value)(lanes), lambda *_: _lane_numbers(lanes.literal_value)


def _convert(context: Any, builder: Any, value: ir.Value, source: Vector, goal: Vector) -> ir.Value:
    kind = context.get_value_type(goal)
    if source.is_float and not goal.is_float:
        whole = builder.fptosi(value, ir.VectorType(_INT32, goal.lanes))
        return _convert(context, builder, whole, Vector(types.int32, goal.lanes), goal)
    if goal.is_float and not source.is_float:
        return builder.sitofp(value, kind)
    if source.dtype.bitwidth == goal.dtype.bitwidth:
        return value
    wider = goal.dtype.bitwidth > source.dtype.bitwidth
    if goal.is_float:
        return builder.fpext(value, kind) if wider else builder.fptrunc(value, kind)
    return builder.sext(value, kind) if wider else builder.trunc(value, kind)


@primitive
def cast(_: Any, vector: Any, dtype: Any) -> Any:
    """Convert the lanes to `np.float32`, `array.dtype` or the like."""
    goal = Vector(dtype.dtype, vector.lanes)
    return goal(vector, dtype), lambda context, builder, _, values: _convert(
        context, builder, values[0], vector, goal
    )


@primitive
def where(_: Any, mask: Any, then: Any, otherwise: Any) -> Any:
    vector = then if isinstance(then, Vector) else otherwise

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        return builder.select(*as_vectors(context, builder, vector, signature.args, values))

    return vector(mask, then, otherwise), emit


@primitive
def bits(_: Any, mask: Any) -> Any:
    """A mask of up to 64 lanes as an integer, with lane 0 in the lowest bit."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> ir.Value:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.lanes)), _INT64)

    return types.int64(mask), emit


@primitive
def lowest_bit(_: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], _BIT(0))


@primitive
def count_bits(_: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


def _extreme(sign: str) -> Callable[..., Any]:
    @primitive
    def extreme(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
            pair = as_vectors(context, builder, left, signature.args, values)
            return builder.select(compare(builder, left, sign, *pair), *pair)

        return left(left, right), emit

    return extreme


minimum, maximum = _extreme("<"), _extreme(">")


def _unary(name: str) -> Callable[..., Any]:
    @primitive
    def unary(_: Any, vector: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, values: Any) -> ir.Value:
            return call(builder, f"llvm.{name}.{vector.suffix}", values[0].type, values)

        return vector(vector), emit

    return unary


sqrt, absolute = _unary("sqrt"), _unary("fabs")


def _multiply_add(name: str) -> Callable[..., Any]:
    @primitive
    def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
            operands = as_vectors(context, builder, left, signature.args, values)
            return call(builder, f"llvm.{name}.{left.suffix}", operands[0].type, operands)

        return left(left, right, addend), emit

    return multiply_add


#: left * right + addend, fused where the processor can do that.
fma = _multiply_add("fmuladd")
#: The same with exactly one rounding, even where that takes a library call.
exact_fma = _multiply_add("fma")


def _reduction(combine: Callable[..., ir.Value], neighbours_first: bool = False) -> Callable[..., Any]:
    @primitive
    def reduction(_: Any, vector: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, values: Any) -> ir.Value:
            value = values[0]
            while (lanes := value.type.count) > 1:
                if neighbours_first:
                    parts = range(0, lanes, 2), range(1, lanes, 2)
                else:
                    parts = range(lanes // 2), range(lanes // 2, lanes)
                value = combine(builder, vector, *(pick(builder, value, value, part) for part in parts))
            return builder.extract_element(value, _INT32(0))

        return vector.dtype(vector), emit

    return reduction


def _add(builder: Any, vector: Vector, *pair: ir.Value) -> ir.Value:
    return builder.fadd(*pair) if vector.is_float else builder.add(*pair)


lane_min = _reduction(
    lambda builder, vector, *pair: builder.select(compare(builder, vector, "<", *pair), *pair)
)
lane_max = _reduction(
    lambda builder, vector, *pair: builder.select(compare(builder, vector, ">", *pair), *pair)
)
lane_sum = _reduction(_add)
#: ((v0 + v1) + (v2 + v3)) + ..., in exactly that order.
pairwise_sum = _reduction(_add, neighbours_first=True)
