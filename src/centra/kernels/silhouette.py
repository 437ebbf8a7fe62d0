"""Sums of Euclidean distances between the members of one cluster and other rows.

Distances are taken in float32, after both rows have had the cluster's mean
subtracted in float64. A row's rounding error is then a few 2**-24 of its distance to that mean, which
is at most its mean distance to the members: the quantity that the silhouette divides by. So no offset
and no ratio between clusters' sizes costs accuracy. Each distance is computed once, for both its rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.simd.operations import (
    bits,
    cast,
    fma,
    lane_sum,
    load,
    load_upto,
    splat,
    sqrt,
    store,
    store_upto,
)
from centra.kernels.simd.target import LANES

#: Members side by side in the panel: two registers, which with GROUP rows makes eight running sums.
TILE = 2 * LANES
GROUP = 4
#: Rows and members that meet at a time: enough to stay in cache, few enough for float32 partial sums.
STRIP = 128
#: Features summed in one run: float32 drifts when it adds hundreds of equal terms one by one.
RUN = 48
#: From this many features, |x|² + |y|² - 2x·y pays: it takes half the operations of (x - y)².
WIDE = 48
#: That form counts only where it keeps this share of |x|² + |y|², and so loses at most two bits.
LEAST_KEPT = 0.25


class Rows(NamedTuple):
    """The data in cluster order: position p stands for `X[order[p]]`, of weight `weights[p]`."""

    X: NDArray
    order: NDArray
    weights: NDArray


class Panel(NamedTuple):
    """The members of one cluster, at positions `start` to `stop`, as (row - origin) * scale."""

    tiles: NDArray  # (n_tiles, n_features, TILE) float32, padded with zeros
    weights: NDArray  # (n_tiles * TILE,) float32, padded with zeros
    norms: NDArray  # likewise: the squared lengths
    origin: NDArray
    scale: float
    start: int
    stop: int


class Scratch(NamedTuple):
    rows: NDArray  # (STRIP, n_features) float32
    weights: NDArray  # (STRIP,) float32
    norms: NDArray  # (STRIP,) float32, squared lengths
    member_sums: NDArray  # (STRIP,) float32

    @classmethod
    def empty(cls, n_features: int) -> "Scratch":
        return cls(*(np.zeros(shape, np.float32) for shape in [(STRIP, n_features), STRIP, STRIP, STRIP]))


def pack(rows: Rows, start: int, stop: int, scale: float) -> Panel:
    """The panel of the cluster at these positions."""
    n_members, n_features = stop - start, rows.X.shape[1]
    n_tiles = -(-n_members // TILE)
    tiles, weights = np.zeros((n_tiles, n_features, TILE), np.float32), np.zeros(n_tiles * TILE, np.float32)
    panel = Panel(
        tiles, weights, np.zeros_like(weights), np.zeros(n_features), float(scale), int(start), int(stop)
    )
    _fill(rows, panel)
    return panel


@kernel
def _fill(rows: Rows, panel: Panel) -> None:
    first, total = rows.order[panel.start], 0.0
    for position in range(panel.start, panel.stop):
        total += rows.weights[position]
        for j in range(len(panel.origin)):
            gap = np.float64(rows.X[rows.order[position], j]) - rows.X[first, j]
            panel.origin[j] += rows.weights[position] * gap
    for j in range(len(panel.origin)):
        panel.origin[j] = rows.X[first, j] + panel.origin[j] / total
    for member in range(panel.stop - panel.start):
        row = rows.order[panel.start + member]
        panel.weights[member] = rows.weights[panel.start + member]
        norm = 0.0
        for j in range(len(panel.origin)):
            value = (rows.X[row, j] - panel.origin[j]) * panel.scale
            panel.tiles[member // TILE, j, member % TILE] = value
            norm += value * value
        panel.norms[member] = norm


@kernel
def add_distances(
    rows: Rows, panel: Panel, strips: NDArray, scratch: Scratch, to_panel: NDArray, from_members: NDArray
) -> None:
    """Measure strips of rows against the panel, and add each weighted distance to the sums of both ends.

    `strips` is (n_strips, 3): start, stop and cluster, by rising cluster. `to_panel` is (n_rows,), by
    position; `from_members` is (clusters in `strips`, n_members). A strip of the panel's own cluster
    meets only itself and later members, as the earlier ones have met it.
    """
    n_members = panel.stop - panel.start
    for strip in range(len(strips)):
        start, stop, cluster = strips[strip, 0], strips[strip, 1], strips[strip, 2] - strips[0, 2]
        _take_strip(rows, panel, start, stop, scratch)
        for first in range(start - panel.start if start < panel.stop else 0, n_members, STRIP):
            count = min(STRIP, n_members - first)
            for member in range(STRIP):
                scratch.member_sums[member] = 0
            for row in range(0, stop - start, GROUP):
                sums = _group_sums(panel, first, count, scratch, row)
                for offset in range(min(GROUP, stop - start - row)):
                    to_panel[start + row + offset] += sums[offset]
            if panel.start + first != start:
                for member in range(count):
                    from_members[cluster, np.uint64(first + member)] += scratch.member_sums[member]


@inline
def _take_strip(rows: Rows, panel: Panel, start: int, stop: int, scratch: Scratch) -> None:
    """Copy rows into the panel's frame. Rows of the scratch past them are stale, and get no weight."""
    n_features = len(panel.origin)
    for row in range(STRIP):
        scratch.weights[row] = rows.weights[start + row] if row < stop - start else 0
    for row in range(stop - start):
        source, norm = rows.order[start + row] * n_features, splat(0.0, LANES)
        for j in range(0, n_features, LANES):
            values = cast(load_upto(rows.X, source + j, n_features - j, LANES), np.float64)
            values = (values - load_upto(panel.origin, j, n_features - j, LANES)) * panel.scale
            store_upto(scratch.rows, row * n_features + j, n_features - j, values)
            norm = fma(values, values, norm)
        scratch.norms[row] = lane_sum(norm)


@inline
def _group_sums(panel: Panel, first: int, count: int, scratch: Scratch, row: int) -> Any:
    """The sums of GROUP rows to `count` members; adds the members' sums to these rows to the scratch."""
    total_a = total_b = total_c = total_d = splat(np.float32(0), TILE)
    for member in range(0, count, TILE):
        a, b, c, d = _group_distances(panel, (first + member) // TILE, scratch, row)
        weights = load(panel.weights, first + member, TILE)
        total_a, total_b = fma(a, weights, total_a), fma(b, weights, total_b)
        total_c, total_d = fma(c, weights, total_c), fma(d, weights, total_d)
        sums = fma(a, scratch.weights[row], b * scratch.weights[row + 1])
        sums += fma(c, scratch.weights[row + 2], d * scratch.weights[row + 3])
        store(scratch.member_sums, member, load(scratch.member_sums, member, TILE) + sums)
    return lane_sum(total_a), lane_sum(total_b), lane_sum(total_c), lane_sum(total_d)


@inline
def _group_distances(panel: Panel, tile: int, scratch: Scratch, row: int) -> Any:
    """Distances from four rows to the members of one tile."""
    if len(panel.origin) >= WIDE:
        a, b, c, d = _over_features(panel.tiles, tile, scratch.rows, row, True)
        norms = load(panel.norms, tile * TILE, TILE)
        norms_a, norms_b = norms + scratch.norms[row], norms + scratch.norms[row + 1]
        norms_c, norms_d = norms + scratch.norms[row + 2], norms + scratch.norms[row + 3]
        a, b, c, d = fma(a, -2, norms_a), fma(b, -2, norms_b), fma(c, -2, norms_c), fma(d, -2, norms_d)
        cancelled = bits(a < norms_a * LEAST_KEPT) | bits(b < norms_b * LEAST_KEPT)
        if not cancelled | bits(c < norms_c * LEAST_KEPT) | bits(d < norms_d * LEAST_KEPT):
            return sqrt(a), sqrt(b), sqrt(c), sqrt(d)
    a, b, c, d = _over_features(panel.tiles, tile, scratch.rows, row, False)
    return sqrt(a), sqrt(b), sqrt(c), sqrt(d)


@inline
def _over_features(tiles: NDArray, tile: int, rows: NDArray, row: int, products: bool) -> Any:
    """For four rows against a tile, the sums of products or else of squared differences."""
    n_features = rows.shape[1]
    sum_a = sum_b = sum_c = sum_d = zero = splat(np.float32(0), TILE)
    for first in range(0, n_features, RUN):
        a = b = c = d = zero
        for j in range(first, min(first + RUN, n_features)):
            members, column = load(tiles, (tile * n_features + j) * TILE, TILE), np.uint64(j)
            a = _add_term(a, members, rows[np.uint64(row), column], products)
            b = _add_term(b, members, rows[np.uint64(row + 1), column], products)
            c = _add_term(c, members, rows[np.uint64(row + 2), column], products)
            d = _add_term(d, members, rows[np.uint64(row + 3), column], products)
        sum_a, sum_b, sum_c, sum_d = sum_a + a, sum_b + b, sum_c + c, sum_d + d
    return sum_a, sum_b, sum_c, sum_d


@inline
def _add_term(total: Any, members: Any, value: float, products: bool) -> Any:
    return fma(members, value, total) if products else fma(members - value, members - value, total)
