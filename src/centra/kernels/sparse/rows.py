"""Sparse rows: their distances, sums and directions, at a cost that follows the non-zeros."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.simd.operations import (
    bits,
    cast,
    lane_sum,
    load,
    load_upto,
    lowest_bit,
    pairwise_sum,
    splat,
    store,
)
from centra.kernels.sums import Sums, count_move, deposit, deposit_weighted

#: Columns that one word of an outline covers: a bit for each run of 8.
WORD_COLUMNS = 64 * 8
#: A distance is taken as a difference of squared lengths only if it is at least this part of them.
#: That loses five bits at most; a smaller part would spare more rows the slow way, and lose more.
CANCELLATION = 1 / 32


class Rows(NamedTuple):
    """Compressed rows. A row names each column once at most, in any order."""

    starts: NDArray  #: (n + 1,) int64; row i is at starts[i]..starts[i + 1] in the other two
    columns: NDArray  #: int32
    values: NDArray  #: float32 or float64


class Outlined(NamedTuple):
    """Dense centres, with what it takes to measure a sparse row against them."""

    centers: NDArray  #: (k, d)
    norms: NDArray  #: (k or more,) squared lengths
    outlines: NDArray  #: (k, words) int64; a bit is set where a run of 8 columns is not all zero


class Spread(NamedTuple):
    """Room for one row in dense form. It is all zero between uses."""

    values: NDArray  #: (d,) float64
    outline: NDArray  #: (words,) int64


@inline
def entries(rows: Rows, row: int) -> range:
    return range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1]))


@kernel
def has_repeats(rows: Rows, last_seen: NDArray) -> bool:
    """Whether some row names a column twice. `last_seen` is zeroed room for a number for each column."""
    for row in range(len(rows.starts) - 1):
        for at in entries(rows, row):
            if last_seen[rows.columns[at]] > row:
                return True
            last_seen[rows.columns[at]] = row + 1
    return False


@kernel
def outline_centers(outlined: Outlined, first: int, last: int) -> None:
    """Fill the norms and outlines of centres first..last."""
    centers, n_features = outlined.centers, outlined.centers.shape[1]
    for center in range(first, last):
        squares = splat(0.0, 8)
        for word in range(outlined.outlines.shape[1]):
            marks, start, part = 0, word * WORD_COLUMNS, splat(0.0, 8)
            for j in range(start, min(start + WORD_COLUMNS, n_features), 8):
                values = cast(load_upto(centers, center * n_features + j, n_features - j, 8), np.float64)
                part += values * values
                marks |= int(bits(values != 0) != 0) << ((j - start) >> 3)
            outlined.outlines[center, word] = marks
            squares += part
        outlined.norms[center] = lane_sum(squares)


@subroutine
def exact_distance(rows: Rows, row: int, outlined: Outlined, center: int, spread: Spread) -> float:
    """`squared_distance` of the dense row, to the bit. It skips runs of zeros, which add nothing."""
    centers, n_features = outlined.centers, outlined.centers.shape[1]
    for at in entries(rows, row):
        column = np.int64(rows.columns[at])
        spread.values[column] = rows.values[at]
        spread.outline[column // WORD_COLUMNS] |= 1 << (column >> 3 & 63)
    whole, partial = n_features & ~7, splat(0.0, 8)
    for word in range(len(spread.outline)):
        pending = spread.outline[word] | outlined.outlines[center, word]
        spread.outline[word] = 0
        while pending:
            j = word * WORD_COLUMNS + lowest_bit(pending) * 8
            pending &= pending - 1
            if j < whole:
                gaps = load(spread.values, j, 8) - cast(load(centers, center * n_features + j, 8), np.float64)
                partial += gaps * gaps
                store(spread.values, j, splat(0.0, 8))
    total = pairwise_sum(partial)
    for j in range(whole, n_features):
        gap = spread.values[j] - centers[center, j]
        total += gap * gap
        spread.values[j] = 0
    return total


@inline
def estimated_distance(rows: Rows, row: int, outlined: Outlined, center: int) -> float:
    """The squared differences in the row's columns, plus the rest of the centre's squared length."""
    differences = covered = 0.0
    for at in entries(rows, row):
        value = np.float64(outlined.centers[np.uint64(center), np.uint32(rows.columns[at])])
        gap = rows.values[at] - value
        differences += gap * gap
        covered += value * value
    return differences + (outlined.norms[center] - covered)


@inline
def accurate_distance(rows: Rows, row: int, outlined: Outlined, center: int, spread: Spread) -> float:
    """The squared distance, to a small relative error whatever the offset."""
    estimate = estimated_distance(rows, row, outlined, center)
    if estimate > CANCELLATION * outlined.norms[center]:
        return estimate
    return exact_distance(rows, row, outlined, center, spread)


@kernel
def sparse_distances_to_own(
    rows: Rows, outlined: Outlined, labels: NDArray, spread: Spread, out: NDArray
) -> None:
    """Write each row's squared distance from the centre that `labels` names."""
    for row in range(len(out)):
        out[row] = accurate_distance(rows, row, outlined, np.int64(labels[row]), spread)


@kernel
def spread_rows(rows: Rows, numbers: NDArray, out: NDArray) -> None:
    """Write the numbered rows into a zeroed dense matrix."""
    for place in range(len(numbers)):
        for at in entries(rows, numbers[place]):
            out[place, rows.columns[at]] = rows.values[at]


@inline
def _move_value(
    value: float, column: int, weights: NDArray, row: int, sums: Sums, gains: int, loses: int
) -> None:
    if len(weights):
        deposit_weighted(sums, splat(value, 1), weights[row], column, gains, loses)
    else:
        deposit(sums, splat(value, 1), column, gains, loses, len(sums.cutters))


@kernel
def book_sparse_moves(
    rows: Rows, n_features: int, weights: NDArray, labels: NDArray, booked: NDArray, sums: Sums
) -> int:
    """As `book_moves`, and with the same sums, since a zero adds nothing to any limb."""
    moved = 0
    for row in range(len(labels)):
        gains, loses = np.int64(labels[row]), np.int64(booked[row])
        if gains != loses:
            count_move(sums, gains, loses)
            for at in entries(rows, row):
                _move_value(np.float64(rows.values[at]), rows.columns[at], weights, row, sums, gains, loses)
            _move_value(1.0, n_features, weights, row, sums, gains, loses)
            booked[row] = gains
            moved += 1
    return moved


@kernel
def scale_sparse_to_unit(rows: Rows, squares: NDArray, out: NDArray) -> int:
    """As `scale_to_unit`, to the bit if the columns are sorted. `squares` is room for its 16 partial sums."""
    for row in range(len(rows.starts) - 1):
        peak = 1e-300
        for at in entries(rows, row):
            peak = max(peak, abs(rows.values[at]))
        shrink = 1 / peak
        store(squares, 0, splat(0.0, 16))
        for at in entries(rows, row):
            value = rows.values[at] * shrink
            squares[rows.columns[at] & 15] += value * value
        length = np.sqrt(lane_sum(load(squares, 0, 16)))
        if not length > 0:
            return row
        for at in entries(rows, row):
            out[at] = rows.values[at] * shrink * (1 / length)
    return len(rows.starts) - 1
