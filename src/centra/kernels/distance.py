"""The distance that defines "nearest", and the kernels that use it with no screen."""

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

#: The largest relative error of one float32 operation.
ROUNDOFF = 2.0**-24
_CACHE_LINE = 64
_QUICK_FROM = 64  # features; with fewer, the exact sum is as quick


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
    if 1e-30 < total < np.inf:  # float32 neither underflowed nor overflowed
        return total
    return squared_distance(rows, row, centers, center)


@inline
def prefetch_row(rows: NDArray, row: int) -> None:
    at, end = row * rows.shape[1], (row + 1) * rows.shape[1]
    while at < end:
        prefetch(rows, at)
        at += _CACHE_LINE // item_size(rows)


@inline
def _nearest_two(rows: NDArray, row: int, centers: NDArray, quick: bool) -> tuple[int, float, float, float]:
    """The nearest centre, its distance, the next least, and the sum of them all."""
    least, second, total, label = np.inf, np.inf, 0.0, 0
    for center in range(len(centers)):
        if quick:
            distance = quick_squared_distance(rows, row, centers, center)
        else:
            distance = squared_distance(rows, row, centers, center)
        label = center if distance < least else label
        least, second, total = min(least, distance), min(second, max(least, distance)), total + distance
    return label, least, second, total


@kernel
def nearest_by_brute_force(rows: NDArray, centers: NDArray, labels: NDArray) -> float:
    """Write each row's nearest centre to `labels`. The sum of all distances is returned, as a check."""
    error, is_wide, everything = 2 * sum_error(rows.shape[1]), rows.shape[1] >= _QUICK_FROM, 0.0
    for row in range(len(rows)):
        label, least, second, total = (
            _nearest_two(rows, row, centers, True) if is_wide else (0, 0.0, 0.0, 0.0)
        )
        if not least * (1 + error) < second * (1 - error):
            label, _, _, total = _nearest_two(rows, row, centers, False)
        labels[row], everything = label, everything + total
    return everything


@kernel
def distances_to_own(rows: NDArray, centers: NDArray, labels: NDArray, out: NDArray) -> None:
    """Write each row's squared distance from the centre that `labels` names."""
    for row in range(len(rows)):
        out[row] = squared_distance(rows, row, centers, np.int64(labels[row]))
