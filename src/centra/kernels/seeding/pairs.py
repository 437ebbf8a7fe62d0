"""Lists of the rows that lie within a limit of each of some points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import prefetch_row, squared_distance
from centra.kernels.jit import inline, kernel
from centra.kernels.simd.operations import prefetch

#: A search goes on while there is room for all the pairs of this many rows.
ROWS_AT_ONCE = 64
_PAIRS_AHEAD = np.uint64(12)


class Found(NamedTuple):
    """(row, point) pairs in the order in which a screen let them through."""

    rows: NDArray  #: int32
    points: NDArray  #: int32
    distances: NDArray  #: float64, squared


class Pairs(NamedTuple):
    """The same by point: piece p lists point c's rows at starts[p, c]..starts[p, c + 1]."""

    starts: NDArray  #: (n_pieces, n_points + 1) int64
    rows: NDArray  #: int32
    distances: NDArray  #: float64, squared


@inline
def note(found: Found, count: int, row: int, point: int) -> int:
    found.rows[np.uint64(count)], found.points[np.uint64(count)] = row, point
    return count + 1


@inline
def keep_within(rows: NDArray, points: NDArray, limits: NDArray, found: Found, first: int, last: int) -> int:
    """Measure the pairs first..last, drop those not below their row's limit, and return the new end."""
    kept = np.uint64(first)
    for at in range(np.uint64(first), np.uint64(last)):
        coming = np.int64(found.rows[min(at + _PAIRS_AHEAD, np.uint64(last - 1))])
        prefetch_row(rows, coming)
        prefetch(limits, coming)
        row, point = found.rows[at], found.points[at]
        distance = squared_distance(rows, np.int64(row), points, np.int64(point))
        found.rows[kept], found.points[kept], found.distances[kept] = row, point, distance
        kept += np.uint64(distance < limits[np.uint32(row)])
    return np.int64(kept)


@kernel
def within_by_brute_force(
    rows: NDArray, points: NDArray, limits: NDArray, start: int, found: Found
) -> tuple[int, int]:
    """List pairs from row `start` on while there is room; return the next row and the number of pairs."""
    count = 0
    while start < len(rows) and count + len(points) <= len(found.rows):
        for point in range(len(points)):
            note(found, count + point, start, point)
        count = keep_within(rows, points, limits, found, count, count + len(points))
        start += 1
    return start, count


@kernel
def sort_by_point(found: Found, first_row: int, pairs: Pairs) -> None:
    """Fill a zeroed one-piece `pairs` from as many found pairs, adding `first_row` to the row numbers."""
    starts = pairs.starts[0]
    for at in range(len(pairs.rows)):
        starts[np.uint32(found.points[at])] += 1
    for point in range(1, len(starts)):
        starts[point] += starts[point - 1]
    for at in range(len(pairs.rows)):
        point = np.uint32(found.points[at])
        starts[point] -= 1
        place = np.uint64(starts[point])
        pairs.rows[place], pairs.distances[place] = first_row + found.rows[at], found.distances[at]
