"""Keys that sort nearby rows into the same tiles. The low ROW_BITS of a key are its row's number."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import kernel
from centra.kernels.rows.frame import Frame, framed, framed_column
from centra.kernels.simd.operations import (
    bits,
    cast,
    fma,
    lane_min,
    lane_numbers,
    lane_sum,
    load,
    load_from,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    store_upto,
)

ROW_BITS = 24
PIVOTS = 32


@kernel
def curve_keys(rows: NDArray, frame: Frame, radius: float, spread: NDArray, keys: NDArray) -> None:
    """By place on a Z-order curve, for very few features.

    `spread[cell]` holds a cell number's bits n_features apart. Rows beyond `radius` share the edge cells.
    """
    cells_per_unit, last = np.float32(len(spread) / (2 * radius)), np.float32(len(spread) - 1)
    for first in range(0, len(rows), 8):
        numbers, key = minimum(lane_numbers(8) + first, len(rows) - 1), splat(0, 8)
        for j in range(rows.shape[1]):
            cells = (framed_column(frame, rows, numbers, j) + radius) * cells_per_unit
            key = key + key + load_from(spread, 0, cast(minimum(maximum(cells, 0), last), np.int32))
        store_upto(keys, first, len(rows) - first, key * (1 << ROW_BITS) + cast(numbers, np.int64))


@kernel
def pivot_keys(rows: NDArray, frame: Frame, pivots: NDArray, point: NDArray, keys: NDArray) -> None:
    """By the nearest of PIVOTS points, given as terms, and then by distance from it.

    `point` is scratch for a row, and 16 more.
    """
    n_features = rows.shape[1]
    for row in range(len(rows)):
        scores, norms = load(pivots, n_features * PIVOTS, PIVOTS), splat(np.float32(0), 16)
        for j in range(0, n_features, 16):
            values = framed(frame, rows, row, j)
            store(point, j, values)
            norms = fma(values, values, norms)
        for j in range(n_features):
            scores = fma(load(pivots, j * PIVOTS, PIVOTS), point[j], scores)
        best = lane_min(scores)
        distance = np.float32(abs(lane_sum(norms) + best + best)).view(np.int32)  # its bits rise with it
        keys[row] = (lowest_bit(bits(scores == best)) << 31 | distance) << ROW_BITS | row
