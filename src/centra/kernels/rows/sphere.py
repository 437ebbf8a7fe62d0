"""Scaling rows to length 1."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import kernel
from centra.kernels.simd.operations import (
    absolute,
    cast,
    lane_max,
    lane_sum,
    load_upto,
    maximum,
    splat,
    store_upto,
)


@kernel
def scale_to_unit(rows: NDArray, out: NDArray) -> int:
    """Fill `out`. Returns the first row that is zero or not finite, or else the number of rows."""
    n_features = rows.shape[1]
    for row in range(len(rows)):
        start, peaks, squares = row * n_features, splat(0.0, 16), splat(0.0, 16)
        for j in range(0, n_features, 16):
            peaks = maximum(absolute(cast(load_upto(rows, start + j, n_features - j, 16), np.float64)), peaks)
        shrink = 1 / max(lane_max(peaks), 1e-300)  # so that no square overflows or vanishes
        for j in range(0, n_features, 16):
            values = cast(load_upto(rows, start + j, n_features - j, 16), np.float64) * shrink
            squares += values * values
        length = np.sqrt(lane_sum(squares))
        if not length > 0:
            return row
        for j in range(0, n_features, 16):
            values = cast(load_upto(rows, start + j, n_features - j, 16), np.float64)
            store_upto(out, start + j, n_features - j, values * shrink * (1 / length))
    return len(rows)
