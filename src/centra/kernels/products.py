"""The innermost loop of the screen for many features: a few gathered rows times a panel of centres.

Codes are multiplied a 32-bit word at a time: four bytes, two shorts or one float.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from centra.kernels.target import HAS_BYTE_PRODUCTS, LANES
from centra.kernels.vector_type import Vector, address, broadcast, call, pick, primitive

#: Centres in a panel.
PANEL = 16
#: Rows multiplied at once: eight registers of sums hide the latency of a multiply-add.
BATCH = LANES // 2

_INT32 = ir.IntType(32)
_MULTIPLY_SHORTS = {16: "avx512.pmaddw.d.512", 8: "avx2.pmadd.wd", 4: "sse2.pmadd.wd"}[LANES]


def multiply_add_words(
    builder: Any, code: types.Type, total: ir.Value, panel: ir.Value, row: ir.Value
) -> ir.Value:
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


@primitive
def batch_products(_: Any, codes: Any, biases: Any, listed: Any, at: Any, panel: Any) -> Any:
    """The dot products of the rows listed[at : at + BATCH] with a panel, as BATCH float32 vectors.

    `codes` is (n, width), and `panel` is (words, PANEL, codes in a word). Byte panels are unsigned, 128
    above their value, and a row's int32 bias takes that out again.
    """
    code = codes.dtype
    word = ir.FloatType() if code == types.float32 else _INT32
    register = ir.VectorType(word, LANES)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        def pointer(argument: int, offset: ir.Value) -> ir.Value:
            return address(context, builder, signature.args[argument], values[argument], offset)

        def length(argument: int, axis: int) -> ir.Value:
            array = context.make_array(signature.args[argument])(context, builder, values[argument])
            return builder.extract_value(array.shape, axis)

        index = values[3].type
        starts, totals = [], []
        for each in range(BATCH):
            row = builder.zext(builder.load(pointer(2, builder.add(values[3], index(each)))), index)
            starts.append(builder.bitcast(pointer(0, builder.mul(row, length(0, 1))), word.as_pointer()))
            first = (
                broadcast(builder, builder.load(pointer(1, row)), LANES)
                if code == types.int8
                else register(None)
            )
            totals.append([cgutils.alloca_once_value(builder, first) for _ in range(PANEL // LANES)])
        columns = builder.bitcast(pointer(4, index(0)), register.as_pointer())
        with cgutils.for_range(builder, length(4, 0)) as loop:
            first = builder.mul(loop.index, index(PANEL // LANES))
            parts = [
                builder.load(builder.gep(columns, [builder.add(first, index(part))]), align=4)
                for part in range(PANEL // LANES)
            ]
            for start, row_totals in zip(starts, totals, strict=True):
                repeated = broadcast(builder, builder.load(builder.gep(start, [loop.index])), LANES)
                for part, total in zip(parts, row_totals, strict=True):
                    builder.store(
                        multiply_add_words(builder, code, builder.load(total), part, repeated), total
                    )
        results = [_join(builder, [builder.load(total) for total in row_totals]) for row_totals in totals]
        if code != types.float32:
            results = [builder.sitofp(result, ir.VectorType(ir.FloatType(), PANEL)) for result in results]
        return context.make_tuple(builder, signature.return_type, results)

    return types.UniTuple(Vector(types.float32, PANEL), BATCH)(codes, biases, listed, types.intp, panel), emit


@primitive
def batch_minima(_: Any, array: Any, at: Any) -> Any:
    """The least of each of BATCH runs of PANEL floats, by a tree that shares its shuffles among them."""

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
        parts = [builder.load(builder.gep(start, [_INT32(each)]), align=4) for each in range(BATCH)]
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

    return Vector(types.float32, BATCH)(array, types.intp), emit
