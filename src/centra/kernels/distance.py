"""The distance that defines "nearest", and the kernels that use it with no screen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.simd.operations import (
    cast,
    fma,
    item_size,
    lane_sum,
    load,
    load_upto,
    pairwise_sum,
    prefetch,
    splat,
)
from centra.kernels.simd.target import LANES

#: The largest relative error of one float32 operation.
ROUNDOFF = 2.0**-24
_CACHE_LINE = 64
_LEAST_QUICK = 1e-30  # a smaller float32 sum may have underflowed
_QUICK_LANES = max(2 * LANES, 16)
QUICK_FROM = 8  # features for each byte of a value; with fewer, the exact sum is as quick


@inline
def squared_distance(rows: NDArray, row: int, centers: NDArray, center: int) -> float:
    """The float64 sum of squared differences, in the documented order and without FMA.

    Feature j goes to partial sum j mod 8 while whole runs of eight remain; the partial sums are added
    pairwise; the last few features follow one by one.
    """
    n_features = rows.shape[1]
    whole = n_features & ~7
    total = 0.0
    if whole:
        partial = splat(0.0, 8)
        for j in range(0, whole, 8):
            gaps = cast(load(rows, row * n_features + j, 8), np.float64)
            gaps -= cast(load(centers, center * n_features + j, 8), np.float64)
            partial += gaps * gaps
        total = pairwise_sum(partial)
    for j in range(whole, n_features):
        gap = np.float64(rows[np.uint64(row), np.uint64(j)]) - centers[np.uint64(center), np.uint64(j)]
        total += gap * gap
    return total


@inline
def sum_error(n_features: int) -> float:
    """A bound on the relative error of a float32 sum of squares that is spread over 16 lanes or more."""
    return (n_features / 16 + 16) * 2 * ROUNDOFF


@inline
def quick_squared_distance(rows: NDArray, row: int, centers: NDArray, center: int) -> float:
    """The same distance in the centres' precision, to a relative error of `sum_error`."""
    n_features = rows.shape[1]
    partial = cast(splat(0.0, 32), centers.dtype)
    for j in range(0, n_features, 32):
        gaps = cast(load_upto(rows, row * n_features + j, n_features - j, 32), centers.dtype)
        gaps -= load_upto(centers, center * n_features + j, n_features - j, 32)
        partial = fma(gaps, gaps, partial)
    total = np.float64(lane_sum(partial))
    if _LEAST_QUICK < total < np.inf:
        return total
    return squared_distance(rows, row, centers, center)


@inline
def prefetch_row(rows: NDArray, row: int) -> None:
    at, end = row * rows.shape[1], (row + 1) * rows.shape[1]
    while at < end:
        prefetch(rows, at)
        at += _CACHE_LINE // item_size(rows)


@inline
def _add_squares(sums: Any, row: NDArray, centers: NDArray, starts: Any, feature: int, count: int) -> Any:
    """Add to four sums the squared differences in `count` features, from the centres at `starts`."""
    values = cast(load_upto(row, feature, count, _QUICK_LANES), centers.dtype)
    a = values - load_upto(centers, starts[0] + feature, count, _QUICK_LANES)
    b = values - load_upto(centers, starts[1] + feature, count, _QUICK_LANES)
    c = values - load_upto(centers, starts[2] + feature, count, _QUICK_LANES)
    d = values - load_upto(centers, starts[3] + feature, count, _QUICK_LANES)
    return fma(a, a, sums[0]), fma(b, b, sums[1]), fma(c, c, sums[2]), fma(d, d, sums[3])


@inline
def _four_quick_distances(row: NDArray, centers: NDArray, first: int) -> tuple[float, ...]:
    """As `quick_squared_distance`, but unchecked. The last centre stands in for any past it."""
    size, zero = len(row), cast(splat(0.0, _QUICK_LANES), centers.dtype)
    start, last, whole = first * size, centers.size - size, size & -_QUICK_LANES
    starts = start, min(start + size, last), min(start + 2 * size, last), min(start + 3 * size, last)
    sums = zero, zero, zero, zero
    for j in range(0, whole, _QUICK_LANES):
        prefetch(row, size + j)
        sums = _add_squares(sums, row, centers, starts, j, _QUICK_LANES)
    if whole < size:
        sums = _add_squares(sums, row, centers, starts, whole, size - whole)
    return lane_sum(sums[0]), lane_sum(sums[1]), lane_sum(sums[2]), lane_sum(sums[3])


@inline
def _clearly_nearest(rows: NDArray, row: int, centers: NDArray) -> tuple[int, float]:
    """The nearest centre by quick distances, or -1 if they cannot tell; and the sum of them all."""
    least, second, total, label = np.inf, np.inf, 0.0, 0
    for first in range(0, len(centers), 4):
        four = _four_quick_distances(rows[row], centers, first)
        for each in range(4):
            distance = np.float64(four[each]) if first + each < len(centers) else np.inf
            label = first + each if distance < least else label
            least, second, total = min(least, distance), min(second, max(least, distance)), total + four[each]
    error = 2 * sum_error(rows.shape[1])
    is_clear = least * (1 + error) + _LEAST_QUICK < second * (1 - error) and total < np.inf
    return label if is_clear else -1, total


@kernel
def nearest_by_brute_force(rows: NDArray, centers: NDArray, labels: NDArray) -> float:
    """Write each row's nearest centre to `labels`. About the sum of all distances is returned, as a check."""
    everything, size = 0.0, item_size(centers)
    is_quick = rows.shape[1] >= QUICK_FROM * size and item_size(rows) <= size  # it must not round the rows
    for row in range(len(rows)):
        label, total = _clearly_nearest(rows, row, centers) if is_quick else (-1, 0.0)
        if label < 0:
            least, total, label = np.inf, 0.0, 0
            for center in range(len(centers)):
                distance = squared_distance(rows, row, centers, center)
                label = center if distance < least else label
                least, total = min(least, distance), total + distance
        labels[row], everything = label, everything + total
    return everything


@kernel
def distances_to_own(rows: NDArray, centers: NDArray, labels: NDArray, out: NDArray) -> None:
    """Write each row's squared distance from the centre that `labels` names."""
    for row in range(len(rows)):
        out[row] = squared_distance(rows, row, centers, np.int64(labels[row]))
