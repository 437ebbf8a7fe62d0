"""The distance from every row to every centre, from differences, so that a large offset costs no accuracy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline, kernel
from centra.kernels.simd.operations import bits, cast, fma, load, splat, sqrt, store_upto
from centra.kernels.simd.target import LANES

#: Centres measured at once, against four rows.
WIDTH = 2 * LANES
_ALL = (1 << WIDTH) - 1
_ROWS_IN_CACHE = 64


@inline
def _add_square(total: Any, column: Any, value: float) -> Any:
    gaps = column - value
    return fma(gaps, gaps, total)


@kernel
def all_distances(rows: NDArray, centers: NDArray, columns: NDArray, out: NDArray) -> None:
    """Fill `out`, (n, k). `columns` is the centres in runs of WIDTH, each transposed: (runs, d, WIDTH)."""
    last, n_centers = len(rows) - 1, len(centers)
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        for first in range(0, n_centers, WIDTH):
            run = columns[first // WIDTH]
            for row in range(start, min(start + _ROWS_IN_CACHE, len(rows)), 4):
                r0, r1, r2, r3 = (
                    rows[row],
                    rows[min(row + 1, last)],
                    rows[min(row + 2, last)],
                    rows[min(row + 3, last)],
                )
                t0 = t1 = t2 = t3 = cast(splat(0.0, WIDTH), columns.dtype)
                for j in range(rows.shape[1]):
                    column = load(run, j * WIDTH, WIDTH)
                    t0, t1 = _add_square(t0, column, r0[j]), _add_square(t1, column, r1[j])
                    t2, t3 = _add_square(t2, column, r2[j]), _add_square(t3, column, r3[j])
                for each in range(min(4, len(rows) - row)):
                    squares = (t0, t1, t2, t3)[each]
                    store_upto(out, (row + each) * n_centers + first, n_centers - first, sqrt(squares))
                    if bits((squares > 1e-30) & (squares < np.inf)) != _ALL:  # float32 may have lost them
                        for center in range(first, min(first + WIDTH, n_centers)):
                            out[row + each, center] = np.sqrt(
                                squared_distance(rows, row + each, centers, center)
                            )
