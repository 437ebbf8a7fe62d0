"""The innermost loop of the screen for many features: a few gathered rows times a panel of centres.

Codes are multiplied a 32-bit word at a time: four bytes, two shorts or one float.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from centra.kernels.simd.target import HAS_BYTE_PRODUCTS, LANES
from centra.kernels.simd.vector_type import Vector, address, broadcast, call, emit_prefetch, pick, primitive

#: Centres in a panel. Two registers of them keep the multipliers busy; more would blunt the bounds.
PANEL = 32 if LANES == 16 else 16
#: Rows multiplied at once: eight or more registers of sums hide the latency of a multiply-add.
BATCH = LANES // 2
#: Rows whose least scores are found at once.
MINIMA = 8

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_MULTIPLY_SHORTS = {16: "avx512.pmaddw.d.512", 8: "avx2.pmadd.wd", 4: "sse2.pmadd.wd"}[LANES]


def multiply_add_words(builder: Any, code: Any, total: ir.Value, panel: ir.Value, row: ir.Value) -> ir.Value:
    if code == types.float32:
        return call(builder, f"llvm.fmuladd.v{LANES}f32", total.type, [panel, row, total])
    parts = ir.VectorType(ir.IntType(code.bitwidth), LANES * 32 // code.bitwidth)
    factors = [builder.bitcast(panel, parts), builder.bitcast(row, parts)]
    if code == types.int8 or HAS_BYTE_PRODUCTS:
        name = "vpdpbusd" if code == types.int8 else "vpdpwssd"
        return call(builder, f"llvm.x86.avx512.{name}.{LANES * 32}", total.type, [total, *factors])
    return builder.add(total, call(builder, f"llvm.x86.{_MULTIPLY_SHORTS}", total.type, factors))


def _join(builder: Any, parts: list[ir.Value]) -> ir.Value:
    while len(parts) > 1:
        lanes = range(2 * parts[0].type.count)
        parts = [pick(builder, low, high, lanes) for low, high in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _row_addresses(
    builder: Any, codes: ir.Value, row_bytes: ir.Value, numbers: ir.Value, count: int
) -> ir.Value:
    """The addresses, as a vector of integers, of the `count` rows whose int32 numbers are at a pointer."""
    rows = builder.load(builder.bitcast(numbers, ir.VectorType(_INT32, count).as_pointer()), align=4)
    offsets = builder.zext(
        builder.mul(rows, broadcast(builder, builder.trunc(row_bytes, _INT32), count)),
        ir.VectorType(_INT64, count),
    )
    return builder.add(offsets, broadcast(builder, builder.ptrtoint(codes, _INT64), count))


def _emit_products(
    builder: Any,
    code: Any,
    starts: list[ir.Value],
    firsts: list[ir.Value],
    panel: ir.Value,
    n_words: ir.Value,
    coming: ir.Value,
    parts: int,
) -> list[ir.Value]:
    """Each row's sums against the panel's first `parts` registers of centres; the others keep `firsts`."""
    totals = [[cgutils.alloca_once_value(builder, first) for _ in range(PANEL // LANES)] for first in firsts]
    with cgutils.for_range(builder, n_words) as loop:
        # Each step fetches one cache line of the 16 rows to come, so memory and arithmetic overlap.
        row = builder.load(builder.gep(coming, [builder.and_(loop.index, _INT64(15))]))
        emit_prefetch(
            builder,
            builder.gep(builder.inttoptr(row, starts[0].type), [builder.and_(loop.index, _INT64(-16))]),
        )
        step = builder.gep(panel, [builder.mul(loop.index, _INT64(PANEL // LANES))])
        columns = [builder.load(builder.gep(step, [_INT64(part)]), align=4) for part in range(parts)]
        for start, row_totals in zip(starts, totals, strict=True):
            repeated = broadcast(builder, builder.load(builder.gep(start, [loop.index])), LANES)
            for column, total in zip(columns, row_totals, strict=False):
                builder.store(multiply_add_words(builder, code, builder.load(total), column, repeated), total)
    return [_join(builder, [builder.load(total) for total in row_totals]) for row_totals in totals]


@primitive
def batch_products(_: Any, codes: Any, biases: Any, listed: Any, at: Any, panel: Any, half_empty: Any) -> Any:
    """The dot products of the rows listed[at : at + BATCH] with a panel, as BATCH float32 vectors.

    `codes` is (n, width), and `panel` is (words, PANEL, codes in a word). Byte panels are unsigned, 128
    above their value, and a row's int32 bias takes that out again. A `half_empty` panel takes half the time.
    """
    code = codes.dtype
    word = ir.FloatType() if code == types.float32 else _INT32
    register, result = ir.VectorType(word, LANES), types.UniTuple(Vector(types.float32, PANEL), BATCH)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        code_array, bias_array, list_array, panel_array = (
            context.make_array(signature.args[each])(context, builder, values[each]) for each in (0, 1, 2, 4)
        )
        numbers, row_bytes = (
            builder.gep(list_array.data, [values[3]]),
            builder.extract_value(code_array.strides, 0),
        )
        rows = [
            builder.zext(builder.load(builder.gep(numbers, [_INT64(each)])), _INT64) for each in range(BATCH)
        ]
        starts = [
            cgutils.pointer_add(builder, code_array.data, builder.mul(row, row_bytes), word.as_pointer())
            for row in rows
        ]
        firsts = [register(None)] * BATCH
        if code == types.int8:
            firsts = [
                broadcast(builder, builder.load(builder.gep(bias_array.data, [row])), LANES) for row in rows
            ]
        addresses = _row_addresses(
            builder, code_array.data, row_bytes, builder.gep(numbers, [_INT64(BATCH)]), 16
        )
        coming = builder.bitcast(cgutils.alloca_once_value(builder, addresses), _INT64.as_pointer())
        columns, n_words = (
            builder.bitcast(panel_array.data, register.as_pointer()),
            builder.extract_value(panel_array.shape, 0),
        )
        out = cgutils.alloca_once(builder, context.get_value_type(result))
        with builder.if_else(values[5]) as branches:
            for branch, parts in zip(branches, (PANEL // LANES // 2, PANEL // LANES), strict=True):
                with branch:
                    sums = _emit_products(builder, code, starts, firsts, columns, n_words, coming, parts)
                    if code != types.float32:
                        sums = [builder.sitofp(each, ir.VectorType(ir.FloatType(), PANEL)) for each in sums]
                    builder.store(context.make_tuple(builder, result, sums), out)
        return builder.load(out)

    return result(codes, biases, listed, types.intp, panel, types.boolean), emit


@primitive
def batch_minima(_: Any, array: Any, at: Any) -> Any:
    """The least of each of MINIMA runs of PANEL floats, by a tree that shares its shuffles among them."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> ir.Value:
        def least(left: ir.Value, right: ir.Value, run: int, lanes: int) -> ir.Value:
            lower = [lane for lane in range(2 * lanes) if lane % run < run // 2]
            low, high = (
                pick(builder, left, right, lower),
                pick(builder, left, right, [lane + run // 2 for lane in lower]),
            )
            return builder.select(builder.fcmp_ordered("<", low, high), low, high)

        start = address(context, builder, array, *values)
        start = builder.bitcast(start, ir.VectorType(ir.FloatType(), PANEL).as_pointer())
        parts = [builder.load(builder.gep(start, [_INT32(each)]), align=4) for each in range(MINIMA)]
        run = PANEL
        while len(parts) > 1:
            parts = [
                least(left, right, run, PANEL) for left, right in zip(parts[::2], parts[1::2], strict=True)
            ]
            run //= 2
        result = parts[0]
        while run > 1:
            result, run = least(result, result, run, result.type.count // 2), run // 2
        return result

    return Vector(types.float32, MINIMA)(array, types.intp), emit
