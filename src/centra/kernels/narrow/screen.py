"""The screen for few features: rows ride in the lanes and centres are broadcast.

docs/how-it-works.md derives each slack.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import prefetch_row, squared_distance
from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.narrow.boxes import gather, list_all, list_contenders, list_reachable, point_scores
from centra.kernels.narrow.tiles import NEVER, REGION, TILE, Terms, Tiles, score_error
from centra.kernels.rows.frame import TINY
from centra.kernels.seeding.pairs import Found, keep_within, note
from centra.kernels.simd.lists import stack_list
from centra.kernels.simd.operations import (
    bits,
    fma,
    lane_max,
    load,
    lowest_bit,
    maximum,
    minimum,
    prefetch,
    splat,
    store,
    where,
)
from centra.kernels.simd.target import LANES

#: Rows scored at once, against four centres: as many as the registers hold.
STRIP = 64 if LANES == 16 else 2 * LANES
_REGION_ROWS = REGION * TILE


@inline
def _four_columns(listed: NDArray, at: int) -> tuple[Any, ...]:
    return (
        np.uint32(listed[at]),
        np.uint32(listed[at + 1]),
        np.uint32(listed[at + 2]),
        np.uint32(listed[at + 3]),
    )


@inline
def _four_scores(values: NDArray, lane: int, terms: NDArray, columns: tuple[Any, ...]) -> tuple[Any, ...]:
    """The scores of a strip of rows against four centres."""
    n_features, (c0, c1, c2, c3) = len(terms) - 1, columns
    constant = terms[n_features]
    s0, s1 = splat(constant[c0], STRIP), splat(constant[c1], STRIP)
    s2, s3 = splat(constant[c2], STRIP), splat(constant[c3], STRIP)
    for j in range(n_features):
        column = load(values, j * TILE + lane, STRIP)
        s0, s1 = fma(column, terms[j, c0], s0), fma(column, terms[j, c1], s1)
        s2, s3 = fma(column, terms[j, c2], s2), fma(column, terms[j, c3], s3)
    return s0, s1, s2, s3


@inline
def _rank(ranking: tuple[Any, ...], score: Any, center: int) -> tuple[Any, ...]:
    best, second, label = ranking
    return minimum(score, best), minimum(maximum(score, best), second), where(score < best, center, label)


@inline
def _squared_norms(values: NDArray, lane: int) -> Any:
    norms = splat(np.float32(0), STRIP)
    for j in range(len(values)):
        column = load(values, j * TILE + lane, STRIP)
        norms = fma(column, column, norms)
    return norms


@inline
def _prefetch_tile(tiles: Tiles, placed: NDArray, tile: int) -> None:
    for line in range(0, TILE, 16):
        prefetch(tiles.order, tile * TILE + line)
        prefetch(placed, tile * TILE + line)
        for j in range(tiles.values.shape[1]):
            prefetch(tiles.values, (tile * tiles.values.shape[1] + j) * TILE + line)


@subroutine
def _settle(
    rows: NDArray, row: int, centers: NDArray, point: NDArray, near: Terms, count: int, ceiling: float
) -> int:
    """The nearest of the centres whose score for the row, packed as `point`, is at most `ceiling`."""
    least, label = np.inf, 0
    for first in range(0, count, 16):
        passed = bits(point_scores(near.terms, first, point) <= ceiling)
        while passed:
            center = np.int64(near.centers[first + lowest_bit(passed)])
            passed &= passed - 1
            distance = squared_distance(rows, row, centers, center)
            if distance < least:
                least, label = distance, center
    return label


@inline
def _rank_strip(values: NDArray, lane: int, near: Terms, listed: NDArray, count: int) -> tuple[Any, ...]:
    """Each row's best centre, the score above which a rival is ruled out, and whether one is not."""
    never = splat(np.float32(NEVER), STRIP)
    ranking = never, never, splat(np.int32(0), STRIP)
    for at in range(0, count, 4):
        c0, c1, c2, c3 = columns = _four_columns(listed, at)
        s0, s1, s2, s3 = _four_scores(values, lane, near.terms, columns)
        ranking = _rank(_rank(ranking, s0, near.centers[c0]), s1, near.centers[c1])
        ranking = _rank(_rank(ranking, s2, near.centers[c2]), s3, near.centers[c3])
    best, second, label = ranking
    slack = fma(_squared_norms(values, lane), 10, best * 9) * score_error(len(values)) + TINY * TINY
    return label, best + slack, bits(second <= best + slack)


@kernel
def assign_tiles(
    rows: NDArray,
    centers: NDArray,
    tiles: Tiles,
    everyone: Terms,
    placed: NDArray,
    labels: NDArray,
    near: Terms,
    scores: NDArray,
    listed: NDArray,
    ceilings: NDArray,
) -> None:
    """Bring `labels`, and `placed`, their copy in tile order, up to date.

    The best score wins outright if second - best > g (10 |row|² + 9 best); other rows are measured. The last
    four are scratch, but for unsorted rows `near` is `everyone`.
    """
    n_near = count = len(centers)
    close_calls = stack_list(_REGION_ROWS)
    list_all(listed, count)
    for start in range(0, len(tiles.order), _REGION_ROWS):
        if len(tiles.boxes):
            region = tiles.regions[start // _REGION_ROWS]
            n_near = list_contenders(region, everyone.terms, len(centers), scores, listed)
            gather(everyone, listed, n_near, near)
        n_close = 0
        for first in range(start, min(start + _REGION_ROWS, len(tiles.order)), STRIP):
            tile, lane = first // TILE, first % TILE
            if lane == 0:
                _prefetch_tile(tiles, placed, min(tile + 2, len(tiles.values) - 1))
                if len(tiles.boxes):
                    count = list_contenders(tiles.boxes[tile], near.terms, n_near, scores, listed)
            label, ceiling, close = _rank_strip(tiles.values[tile], lane, near, listed, count)
            changed = bits(label != load(placed, first, STRIP)) & ~close
            store(placed, first, label)
            store(ceilings, first - start, ceiling)
            while changed:
                place = np.uint64(first + lowest_bit(changed))
                changed &= changed - 1
                labels[np.uint32(tiles.order[place])] = placed[place]
            while close:
                close_calls[n_close] = first + lowest_bit(close)
                prefetch_row(rows, np.int64(tiles.order[close_calls[n_close]]))
                close, n_close = close & (close - 1), n_close + 1
        for each in range(n_close):
            at = np.int64(close_calls[each])
            row, point = np.int64(tiles.order[at]), tiles.values[at // TILE, :, at % TILE]
            placed[at] = labels[row] = _settle(rows, row, centers, point, near, n_near, ceilings[at - start])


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
            ceiling = fma(_squared_norms(values, lane), 2 * error - 0.5, load(ceilings, lane, STRIP) * 0.5)
            for at in range(0, n_listed, 4):
                s0, s1, s2, s3 = _four_scores(values, lane, terms, _four_columns(listed, at))
                passed = bits(s0 < ceiling), bits(s1 < ceiling), bits(s2 < ceiling), bits(s3 < ceiling)
                for each in range(4):
                    count = _note_lanes(found, count, tiles, start + lane, passed[each], listed[at + each])
        start += TILE
    return start, keep_within(rows, points, limits, found, 0, count)
