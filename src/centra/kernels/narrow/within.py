"""The rows of few features that lie within their limits of some points."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.narrow.boxes import list_all, list_reachable
from centra.kernels.narrow.scores import STRIP, four_scores, squared_norms
from centra.kernels.narrow.tiles import NEVER, TILE, Tiles, score_error
from centra.kernels.rows.frame import TINY
from centra.kernels.seeding.pairs import Found, keep_within, note
from centra.kernels.simd.operations import (
    bits,
    fma,
    lane_max,
    load,
    lowest_bit,
    prefetch,
)


@inline
def _note_lanes(found: Found, count: int, tiles: Tiles, first: int, passed: int, point: int) -> int:
    while passed:
        count = note(found, count, tiles.order[np.uint64(first + lowest_bit(passed))], point)
        passed &= passed - 1
    return count


@kernel
def within_tiles(
    rows: NDArray,
    points: NDArray,
    limits: NDArray,
    start: int,
    found: Found,
    tiles: Tiles,
    terms: NDArray,
    by_row: NDArray,
    scale: float,
    ceilings: NDArray,
    listed: NDArray,
) -> tuple[int, int]:
    """`within_by_brute_force`, with `start` counting places in tile order. The last two are scratch."""
    n_features, n_listed, count = rows.shape[1], len(points), 0
    error = score_error(n_features)
    list_all(listed, n_listed)
    while start < len(rows) and count + TILE * len(points) <= len(found.rows):
        values = tiles.values[start // TILE]
        for lane in range(TILE):
            prefetch(limits, tiles.order[min(start + TILE + lane, len(rows) - 1)])
            limit = limits[np.uint32(tiles.order[start + lane])] * scale * scale * (1 + 16.0 * error)
            ceilings[lane] = min(limit + TINY * TINY, NEVER) if start + lane < len(rows) else -NEVER
        if len(tiles.boxes):
            widest = lane_max(load(ceilings, 0, TILE))
            n_listed = list_reachable(tiles.boxes[start // TILE], terms, len(points), widest, listed)
        for lane in range(0, TILE, STRIP):
            ceiling = fma(squared_norms(values, lane), 2 * error - 0.5, load(ceilings, lane, STRIP) * 0.5)
            for at in range(0, n_listed, 4):
                four = listed[at], listed[at + 1], listed[at + 2], listed[at + 3]
                s0, s1, s2, s3 = four_scores(values, lane, by_row, four)
                passed = bits(s0 < ceiling), bits(s1 < ceiling), bits(s2 < ceiling), bits(s3 < ceiling)
                for each in range(4):
                    count = _note_lanes(found, count, tiles, start + lane, passed[each], listed[at + each])
        start += TILE
    return start, keep_within(rows, points, limits, found, 0, count)
