"""The innermost loop of the screen for many features: a few gathered rows times a panel of centres.

Codes are multiplied a 32-bit word at a time: four bytes, two shorts or one float.
"""

from itertools import chain
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from centra.kernels.simd.target import HAS_VNNI, LANES
from centra.kernels.simd.vector_type import Vector, address, broadcast, call, emit_prefetch, pick, primitive

#: Centres in a panel. Two registers of them keep the multipliers busy; more would blunt the bounds.
PANEL = 32 if LANES == 16 else 16
#: Rows multiplied at once: eight or more registers of sums hide the latency of a multiply-add.
BATCH = LANES // 2
#: Rows whose least scores are found at once.
MINIMA = 8
#: Words in a stretch, which is a cache line of one row.
STRETCH = 16
#: Byte codes are at most this in size, and a row's are stored this much higher, as unsigned. Without VNNI,
#: two products must fit in 16 bits.
BYTE_PEAK = 127 if HAS_VNNI else 90

_PARTS = PANEL // LANES
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_MULTIPLY_SHORTS = {16: "avx512.pmaddw.d.512", 8: "avx2.pmadd.wd", 4: "sse2.pmadd.wd"}[LANES]
_MULTIPLY_BYTES = {16: "avx512.pmaddubs.w.512", 8: "avx2.pmadd.ub.sw"}.get(LANES)
_SHORTS = ir.VectorType(ir.IntType(16), 2 * LANES)
_Sums = list[list[ir.Value]]  # pointers, by row and register of centres


def multiply_add_words(builder: Any, code: Any, total: ir.Value, row: ir.Value, panel: ir.Value) -> ir.Value:
    """Bytes without VNNI are added up in the two halves of each word, modulo 2**16."""
    if code == types.float32:
        return call(builder, f"llvm.fmuladd.v{LANES}f32", total.type, [row, panel, total])
    parts = ir.VectorType(ir.IntType(code.bitwidth), LANES * 32 // code.bitwidth)
    factors = [builder.bitcast(row, parts), builder.bitcast(panel, parts)]
    if HAS_VNNI:
        name = "vpdpbusd" if code == types.int8 else "vpdpwssd"
        return call(builder, f"llvm.x86.avx512.{name}.{LANES * 32}", total.type, [total, *factors])
    if code == types.int16:
        return builder.add(total, call(builder, f"llvm.x86.{_MULTIPLY_SHORTS}", total.type, factors))
    products = call(builder, f"llvm.x86.{_MULTIPLY_BYTES}", _SHORTS, factors)
    return builder.bitcast(builder.add(builder.bitcast(total, _SHORTS), products), total.type)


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


class _Operands(NamedTuple):
    code: Any
    rows: list[ir.Value]  #: pointers to the words of the batch's rows
    coming: ir.Value  #: a pointer to the addresses of the STRETCH rows that follow them
    panel: ir.Value  #: a pointer to registers, as are the biases
    biases: ir.Value
    n_words: ir.Value


def _registers(builder: Any, start: ir.Value, step: ir.Value, count: int) -> list[ir.Value]:
    first = builder.gep(start, [builder.mul(step, _INT64(_PARTS))])
    return [builder.load(builder.gep(first, [_INT64(part)]), align=4) for part in range(count)]


def _emit_words(builder: Any, operands: _Operands, first: ir.Value, last: ir.Value, sums: _Sums) -> None:
    """Add the products of words first..last to the sums."""
    with cgutils.for_range(builder, last, first) as loop:
        # Each step fetches this stretch of one of the rows to come, so that memory and arithmetic overlap.
        coming = builder.load(builder.gep(operands.coming, [builder.and_(loop.index, _INT64(STRETCH - 1))]))
        stretch = builder.and_(loop.index, _INT64(-STRETCH))
        emit_prefetch(builder, builder.gep(builder.inttoptr(coming, operands.rows[0].type), [stretch]))
        columns = _registers(builder, operands.panel, loop.index, len(sums[0]))
        for row, row_sums in zip(operands.rows, sums, strict=True):
            repeated = broadcast(builder, builder.load(builder.gep(row, [loop.index])), LANES)
            for column, total in zip(columns, row_sums, strict=True):
                builder.store(
                    multiply_add_words(builder, operands.code, builder.load(total), repeated, column), total
                )


def _variables(builder: Any, firsts: list[ir.Value]) -> _Sums:
    return [[cgutils.alloca_once_value(builder, first) for first in firsts] for _ in range(BATCH)]


def _emit_bytes_in_halves(builder: Any, operands: _Operands, totals: _Sums) -> None:
    """Without VNNI, each stretch is added up in 16 bits, which doubles the rate, and only then widened."""
    n_words, ones = operands.n_words, _SHORTS([1] * 2 * LANES)
    with cgutils.for_range_slice(builder, _INT64(0), n_words, _INT64(STRETCH)) as (first, stretch):
        last = builder.add(first, _INT64(STRETCH))
        last = builder.select(builder.icmp_signed("<", last, n_words), last, n_words)
        halves = _variables(builder, _registers(builder, operands.biases, stretch, len(totals[0])))
        _emit_words(builder, operands, first, last, halves)
        for total, pair in zip(chain(*totals), chain(*halves), strict=True):
            both = multiply_add_words(builder, types.int16, builder.load(total), builder.load(pair), ones)
            builder.store(both, total)


def _emit_products(builder: Any, operands: _Operands, parts: int) -> list[ir.Value]:
    """Each row's sums against the panel's first `parts` registers of centres, and zeros for the others."""
    zero, is_bytes = operands.panel.type.pointee(None), operands.code == types.int8
    firsts = (
        _registers(builder, operands.biases, _INT64(0), parts) if is_bytes and HAS_VNNI else [zero] * parts
    )
    totals = _variables(builder, firsts)
    if is_bytes and not HAS_VNNI:
        _emit_bytes_in_halves(builder, operands, totals)
    else:
        _emit_words(builder, operands, _INT64(0), operands.n_words, totals)
    return [_join(builder, [*map(builder.load, row), *[zero] * (_PARTS - parts)]) for row in totals]


@primitive
def batch_products(_: Any, codes: Any, listed: Any, at: Any, panel: Any, biases: Any, half_empty: Any) -> Any:
    """The dot products of the rows listed[at : at + BATCH] with a panel, as BATCH float32 vectors.

    `codes` is (n, width), and `panel` is (words, PANEL, codes in a word). Sums of bytes start from the
    panel's `biases`, which take out the rows' offset. A `half_empty` panel takes half the time.
    """
    code = codes.dtype
    word = ir.FloatType() if code == types.float32 else _INT32
    result = types.UniTuple(Vector(types.float32, PANEL), BATCH)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        code_array, list_array, panel_array, bias_array = (
            context.make_array(signature.args[each])(context, builder, values[each]) for each in (0, 1, 3, 4)
        )

        def row_at(place: int) -> ir.Value:
            number = builder.load(builder.gep(list_array.data, [builder.add(values[2], _INT64(place))]))
            offset = builder.mul(builder.zext(number, _INT64), builder.extract_value(code_array.strides, 0))
            return cgutils.pointer_add(builder, code_array.data, offset, word.as_pointer())

        after = builder.gep(list_array.data, [builder.add(values[2], _INT64(BATCH))])
        coming = _row_addresses(
            builder, code_array.data, builder.extract_value(code_array.strides, 0), after, STRETCH
        )
        register = ir.VectorType(word, LANES).as_pointer()
        operands = _Operands(
            code,
            [row_at(each) for each in range(BATCH)],
            builder.bitcast(cgutils.alloca_once_value(builder, coming), _INT64.as_pointer()),
            builder.bitcast(panel_array.data, register),
            builder.bitcast(bias_array.data, register),
            builder.extract_value(panel_array.shape, 0),
        )
        out = cgutils.alloca_once(builder, context.get_value_type(result))
        with builder.if_else(values[5]) as branches:
            for branch, parts in zip(branches, (_PARTS // 2, _PARTS), strict=True):
                with branch:
                    sums = _emit_products(builder, operands, parts)
                    if code != types.float32:
                        sums = [builder.sitofp(each, ir.VectorType(ir.FloatType(), PANEL)) for each in sums]
                    builder.store(context.make_tuple(builder, result, sums), out)
        return builder.load(out)

    return result(codes, listed, types.intp, panel, biases, types.boolean), emit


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
