"""One sparse row against all centres, which ride in the vector lanes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF
from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.seeding.pairs import Found, note
from centra.kernels.simd.operations import (
    bits,
    cast,
    fma,
    lane_min,
    load,
    lowest_bit,
    minimum,
    splat,
    store,
    store_upto,
)
from centra.kernels.sparse.rows import (
    CANCELLATION,
    WORD_COLUMNS,
    Outlined,
    Rows,
    Spread,
    accurate_distance,
    entries,
    estimated_distance,
    exact_distance,
)

#: Centres multiplied at once.
WIDTH = 32
#: Past these, float32 products could overflow, and their error bound fails.
_LONGEST, _MOST_ENTRIES = 1e18, 1 << 22
#: More than a float64 sum of squares can lose to underflow.
_UNDERFLOW = 1e-300


class Table(NamedTuple):
    """The centres by column, padded to a multiple of WIDTH with centres of length 0 and infinite norm."""

    columns: NDArray  #: (d, padded k)
    lengths: NDArray  #: (padded k,)
    longest: float


@kernel
def transpose_centers(outlined: Outlined, columns: NDArray, first: int, last: int) -> None:
    """Fill the part of a table's `columns` that words first..last of the outlines cover."""
    centers, (n_features, padded) = outlined.centers, columns.shape
    for word in range(first, last):
        start = word * WORD_COLUMNS
        for at in range(start * padded, min(start + WORD_COLUMNS, n_features) * padded, WIDTH):
            store(columns, at, splat(0.0, WIDTH))
        for center in range(len(centers)):
            pending = outlined.outlines[center, word]
            while pending:
                run = start + lowest_bit(pending) * 8
                pending &= pending - 1
                for j in range(np.uint64(run), np.uint64(min(run + 8, n_features))):
                    columns[j, np.uint64(center)] = centers[np.uint64(center), j]


@inline
def _products(rows: Rows, row: int, columns: NDArray, first: int) -> Any:
    """The row's dot products with WIDTH centres, added up in the table's precision."""
    total = cast(splat(0.0, WIDTH), columns.dtype)
    for at in entries(rows, row):
        total = fma(load(columns, rows.columns[at] * columns.shape[1] + first, WIDTH), rows.values[at], total)
    return cast(total, np.float64)


@inline
def _norm(rows: Rows, row: int) -> float:
    total = 0.0
    for at in entries(rows, row):
        value = np.float64(rows.values[at])
        total += value * value
    return total


@inline
def _float64_error(n_features: int) -> float:
    """Times |x|² + |c|², it exceeds the rounding of an estimate plus that of `squared_distance`.

    Each adds at most d + 8 roundings of 2**-53 to terms that total 2 (|x|² + |c|²) or less, and an estimate
    has three such sums.
    """
    return (n_features + 8) * 2.0**-49


@subroutine
def _bracket(rows: Rows, row: int, outlined: Outlined, table: Table, floors: NDArray) -> float:
    """Write a lower bound on the squared distance to each centre; return an upper bound on the least.

    Rounding both factors and m running sums to float32 moves a dot product by less than
    2 (m + 2) ROUNDOFF |x| |c|, and underflow by less than m 2**-148 (1 + |x| + |c|).
    """
    norm, count = _norm(rows, row), rows.starts[row + 1] - rows.starts[row]
    length, fine = np.sqrt(norm), _float64_error(len(table.columns))
    if max(length, table.longest) > _LONGEST or count > _MOST_ENTRIES:
        for center in range(len(floors)):
            floors[center] = -np.inf if center < len(outlined.centers) else np.inf
        return np.finfo(np.float64).max
    per_length = 4 * (count + 2) * ROUNDOFF * length
    fixed = fine * norm + (count + 1) * 2.0**-147 * (1 + length + table.longest)
    ceilings = splat(np.inf, WIDTH)
    for first in range(0, len(floors), WIDTH):
        lengths = load(table.lengths, first, WIDTH)
        errors = lengths * (lengths * fine + per_length) + fixed
        squares = load(outlined.norms, first, WIDTH) + norm - _products(rows, row, table.columns, first) * 2
        store(floors, first, squares - errors)
        ceilings = minimum(squares + errors, ceilings)
    return lane_min(ceilings)


@subroutine
def _settle(rows: Rows, row: int, outlined: Outlined, floors: NDArray, ceiling: float, spread: Spread) -> int:
    """The nearest of the centres whose floors reach the ceiling: by float64 estimates, then exactly."""
    norm, fine = _norm(rows, row), _float64_error(len(spread.values))
    n_centers, label = len(outlined.centers), 0
    for center in range(n_centers):
        if floors[center] <= ceiling:
            estimate = estimated_distance(rows, row, outlined, center)
            error = fine * (norm + outlined.norms[center]) + _UNDERFLOW
            floors[center] = estimate - error
            if estimate + error < ceiling:
                ceiling = estimate + error
    rivals = 0
    for center in range(n_centers):
        if floors[center] <= ceiling:
            rivals, label = rivals + 1, center
    least = np.inf
    for center in range(n_centers if rivals > 1 else 0):
        if floors[center] <= ceiling:
            distance = exact_distance(rows, row, outlined, center, spread)
            if distance < least:
                least, label = distance, center
    return label


@kernel
def assign_sparse(
    rows: Rows, outlined: Outlined, table: Table, floors: NDArray, spread: Spread, labels: NDArray
) -> None:
    """Write each row's nearest centre. `floors` is room for a value for each padded centre."""
    for row in range(len(labels)):
        ceiling = _bracket(rows, row, outlined, table, floors)
        label, is_tied = -1, False
        for first in range(0, len(floors), WIDTH):
            rivals = bits(load(floors, first, WIDTH) <= ceiling)
            if rivals:
                is_tied |= label >= 0 or rivals & (rivals - 1) != 0
                label = first + lowest_bit(rivals)
        labels[row] = _settle(rows, row, outlined, floors, ceiling, spread) if is_tied else label


@kernel
def assign_sparse_to_two(
    rows: Rows, outlined: Outlined, gap: NDArray, spread: Spread, labels: NDArray
) -> None:
    """Label sparse rows by one product each, with `gap`, the second centre less the first.

    The two squared distances differ by |a|² - |b|² + 2 x·gap. Rounding moves that and both exact sums by
    less than (d + 8) 2**-50 (|x|² + |a|² + |b|²) in all, so a greater difference has the right sign.
    """
    first, second, slack = outlined.norms[0], outlined.norms[1], (len(gap) + 8) * 2.0**-48
    for row in range(len(labels)):
        product = norm = 0.0
        for at in entries(rows, row):
            value = np.float64(rows.values[at])
            product += value * gap[np.uint32(rows.columns[at])]
            norm += value * value
        difference = first - second + 2 * product
        if abs(difference) <= slack * (norm + first + second) + _UNDERFLOW:
            difference = exact_distance(rows, row, outlined, 0, spread)
            difference -= exact_distance(rows, row, outlined, 1, spread)
        labels[row] = difference > 0


@kernel
def within_sparse(
    rows: Rows,
    outlined: Outlined,
    table: Table,
    floors: NDArray,
    spread: Spread,
    limits: NDArray,
    start: int,
    found: Found,
) -> tuple[int, int]:
    """List pairs from row `start` on while there is room; return the next row and the number of pairs."""
    count = 0
    while start < len(limits) and count + len(outlined.centers) <= len(found.rows):
        _bracket(rows, start, outlined, table, floors)
        for point in range(len(outlined.centers)):
            if floors[point] < limits[start]:
                found.distances[count] = accurate_distance(rows, start, outlined, point, spread)
                if found.distances[count] < limits[start]:
                    count = note(found, count, start, point)
        start += 1
    return start, count


@subroutine
def all_squares(rows: Rows, row: int, outlined: Outlined, table: Table, spread: Spread, out: NDArray) -> None:
    """Write the row's squared distance from each centre. The table is float64."""
    n_centers, norm = len(outlined.centers), _norm(rows, row)
    for first in range(0, n_centers, WIDTH):
        norms = load(outlined.norms, first, WIDTH) + norm
        squares = norms - _products(rows, row, table.columns, first) * 2
        store_upto(out, first, n_centers - first, squares)
        cancelled = bits(squares < norms * CANCELLATION)
        while cancelled:
            center = first + lowest_bit(cancelled)
            cancelled &= cancelled - 1
            out[center] = exact_distance(rows, row, outlined, center, spread)


@kernel
def all_sparse_distances(
    rows: Rows, outlined: Outlined, table: Table, spread: Spread, squares: NDArray, out: NDArray
) -> None:
    """Fill `out`, (n, k), with distances. `squares` is room for one row of them."""
    for row in range(len(out)):
        all_squares(rows, row, outlined, table, spread, squares)
        for center in range(len(squares)):
            out[row, center] = np.sqrt(squares[center])
