"""Scoring a list of rows against one panel, and picking out the rows that it may matter to.

Bounds here and in `wide` are distances in frame units with the row's own coding error added. A `reach` is
at least the distance to the row's nearest centre, so a centre whose floor is above it cannot be nearest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.seeding.pairs import ROWS_AT_ONCE, Found, keep_within, note
from centra.kernels.simd.operations import bits, fma, lane_max, load, lowest_bit, maximum, splat, sqrt, store
from centra.kernels.wide.codes import DOWN, UP, Codes, Panels
from centra.kernels.wide.products import BATCH, MINIMA, PANEL, batch_minima, batch_products

#: Rows worked on together. More fill the batches better; fewer stay in the cache.
CHUNK = 512
_PADDING = 32


class Scan(NamedTuple):
    """Scratch space. All but `reach` go by position in `listed`."""

    listed: NDArray  #: int32 row numbers
    squares: NDArray  #: (CHUNK + PANEL, PANEL) lower bounds on squared distances between coded points
    floors: NDArray  #: a floor for the whole panel
    hits: NDArray  #: int32 positions whose floor is within reach
    reach: NDArray  #: by row of the chunk


@inline
def scan_panel(coded: Codes, packed: Panels, panel: int, listed: NDArray, count: int, scan: Scan) -> None:
    """Fill `squares` and `floors` for the first `count` listed rows. Valid rows must follow: see `pad`."""
    slot = panel * PANEL
    half_empty = len(packed.center_in) <= slot + PANEL // 2
    steps, norms = load(packed.coded.steps, slot, PANEL) * -2, load(packed.coded.norms, slot, PANEL)
    for at in range(0, count, BATCH):
        products = batch_products(coded.codes, coded.biases, listed, at, packed.panels[panel], half_empty)
        for each in range(BATCH):
            row = np.uint32(listed[np.uint64(at + each)])
            squares = fma(products[each] * steps, coded.steps[row], norms) + coded.norms[row]
            store(scan.squares, (at + each) * PANEL, squares)
    worst_error = lane_max(load(packed.coded.errors, slot, PANEL))
    for at in range(0, count, MINIMA):
        store(scan.floors, at, sqrt(maximum(batch_minima(scan.squares, at * PANEL), 0)) * DOWN - worst_error)


@inline
def pad(listed: NDArray, count: int, row: int) -> None:
    store(listed, count, splat(np.int32(row), _PADDING))


@inline
def lane_floors(packed: Panels, panel: int, squares: Any) -> Any:
    return sqrt(maximum(squares, 0)) * DOWN - load(packed.coded.errors, panel * PANEL, PANEL)


@kernel
def within_panels(
    rows: NDArray,
    points: NDArray,
    limits: NDArray,
    start: int,
    found: Found,
    coded: Codes,
    packed: Panels,
    scale: float,
    scan: Scan,
) -> tuple[int, int]:
    """`within_by_brute_force`, measuring only the pairs that the codes cannot rule out."""
    count = 0
    while start < len(rows) and count + ROWS_AT_ONCE * len(points) <= len(found.rows):
        size, measured = min(ROWS_AT_ONCE, len(rows) - start), count
        for at in range(size):
            scan.listed[at] = start + at
            scan.reach[at] = min(np.sqrt(limits[start + at]) * scale + coded.errors[start + at], 1e18) * UP
        pad(scan.listed, size, start)
        for panel in range(len(packed.panels)):
            scan_panel(coded, packed, panel, scan.listed, size, scan)
            n_hits = 0
            for at in range(size):
                scan.hits[np.uint64(n_hits)] = at
                n_hits += scan.floors[at] <= scan.reach[at]
            for hit in range(n_hits):
                at = np.int64(scan.hits[hit])
                floors = lane_floors(packed, panel, load(scan.squares, at * PANEL, PANEL))
                passed = bits(floors <= scan.reach[at])
                while passed:
                    count = note(
                        found, count, start + at, packed.center_in[panel * PANEL + lowest_bit(passed)]
                    )
                    passed &= passed - 1
        count = keep_within(rows, points, limits, found, measured, count)
        start += size
    return start, count
