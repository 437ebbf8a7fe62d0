"""The screen for few features: rows ride in the lanes and centres are broadcast.

docs/how-it-works.md derives each slack.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.frame import TINY
from centra.kernels.jit import inline, kernel
from centra.kernels.lists import append_lanes
from centra.kernels.pairs import Found, keep_within, note
from centra.kernels.simd import (
    absolute,
    bits,
    fma,
    lane_min,
    lane_numbers,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from centra.kernels.target import LANES
from centra.kernels.tiles import NEVER, TILE, Tiles, score_error

#: Rows scored at once, against four centres: as many as the registers hold.
STRIP = 64 if LANES == 16 else 2 * LANES


@inline
def _four_scores(values: NDArray, lane: int, terms: NDArray, listed: NDArray, at: int) -> tuple[Any, ...]:
    """The scores of a strip of rows against the centres listed[at : at + 4]."""
    n_features = len(terms) - 1
    c0, c1, c2, c3 = (
        np.uint32(listed[at]),
        np.uint32(listed[at + 1]),
        np.uint32(listed[at + 2]),
        np.uint32(listed[at + 3]),
    )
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
def _pad(listed: NDArray, count: int, n_centers: int) -> None:
    store(listed, count, splat(np.int32(n_centers), 4))


@inline
def _list_contenders(box: NDArray, terms: NDArray, n_centers: int, scores: NDArray, listed: NDArray) -> int:
    """List, in order, the centres that may be nearest to some point of a box; return how many.

    With b the best centre at the middle m, and h the half-widths, centre c loses everywhere in the box
    if score(m, c) - score(m, b) > Σ h_j |c_j - b_j| + slack.
    """
    n_features, width = len(terms) - 1, terms.shape[1]
    least, leaders = splat(np.float32(np.inf), 16), lane_numbers(16)
    for first in range(0, n_centers, 16):
        score = load(terms, n_features * width + first, 16)
        for j in range(n_features):
            score = fma(load(terms, j * width + first, 16), box[0, j], score)
        store(scores, first, score)
        leaders = where(score < least, lane_numbers(16) + first, leaders)
        least = minimum(score, least)
    best = lane_min(least)
    leader = np.uint32(lane_min(where(least == best, leaders, n_centers)))

    error = np.float32(9) * score_error(n_features)
    extent = terms[n_features, leader]
    for j in range(n_features):
        extent += box[0, j] * box[0, j] + box[1, j] * box[1, j]
    ceiling = best + error * extent + np.float32(TINY * TINY)
    count = 0
    for first in range(0, n_centers, 16):
        allowed = fma(load(terms, n_features * width + first, 16), error, ceiling)
        for j in range(n_features):
            allowed = fma(absolute(load(terms, j * width + first, 16) - terms[j, leader]), box[1, j], allowed)
        contending = bits(load(scores, first, 16) <= allowed)
        if contending:
            count = append_lanes(listed, count, contending, first)
    _pad(listed, count, n_centers)
    return count


@inline
def _list_all(listed: NDArray, n_centers: int) -> None:
    for center in range(n_centers):
        listed[center] = center
    _pad(listed, n_centers, n_centers)


@inline
def _settle(rows: NDArray, row: int, centers: NDArray, listed: NDArray, count: int) -> int:
    least, label = np.inf, 0
    for at in range(count):
        distance = squared_distance(rows, row, centers, np.int64(listed[at]))
        if distance < least:
            least, label = distance, np.int64(listed[at])
    return label


@kernel
def assign_tiles(
    rows: NDArray,
    centers: NDArray,
    tiles: Tiles,
    terms: NDArray,
    placed: NDArray,
    labels: NDArray,
    scores: NDArray,
    listed: NDArray,
) -> None:
    """Bring `labels`, and `placed`, their copy in tile order, up to date. `scores` and `listed` are scratch.

    The best score wins outright if second - best > g (10 |row|² + 9 best); other rows are measured.
    """
    n_features, count = rows.shape[1], len(centers)
    error = score_error(n_features)
    _list_all(listed, count)
    for tile in range(len(tiles.values)):
        values = tiles.values[tile]
        if len(tiles.boxes):
            count = _list_contenders(tiles.boxes[tile], terms, len(centers), scores, listed)
        for lane in range(0, TILE, STRIP):
            never = splat(np.float32(NEVER), STRIP)
            ranking = never, never, splat(np.int32(0), STRIP)
            for at in range(0, count, 4):
                s0, s1, s2, s3 = _four_scores(values, lane, terms, listed, at)
                ranking = _rank(_rank(ranking, s0, listed[at]), s1, listed[at + 1])
                ranking = _rank(_rank(ranking, s2, listed[at + 2]), s3, listed[at + 3])
            best, second, label = ranking
            slack = fma(load(values, n_features * TILE + lane, STRIP), 10, best * 9) * error + TINY * TINY
            close = bits(second - best <= slack)
            first = tile * TILE + lane
            pending = close | bits(label != load(placed, first, STRIP))
            store(placed, first, label)
            while pending:
                offset = lowest_bit(pending)
                pending &= pending - 1
                place = np.uint64(first + offset)
                row = tiles.order[place]
                if close >> offset & 1:
                    placed[place] = _settle(rows, np.int64(row), centers, listed, count)
                labels[np.uint32(row)] = placed[place]


@inline
def _note_lanes(found: Found, count: int, tiles: Tiles, first: int, passed: int, point: int) -> int:
    while passed:
        count = note(found, count, tiles.order[np.uint64(first + lowest_bit(passed))], point)
        passed &= passed - 1
    return count


@inline
def _list_reachable(box: NDArray, terms: NDArray, n_points: int, limit: float, listed: NDArray) -> int:
    """List the points whose squared distance from a box may be below `limit`; return how many."""
    n_features, width = len(terms) - 1, terms.shape[1]
    count = 0
    for first in range(0, n_points, 16):
        gaps = splat(np.float32(0), 16)
        for j in range(n_features):
            gap = maximum(absolute(load(terms, j * width + first, 16) + box[0, j]) - box[1, j], 0)
            gaps = fma(gap, gap, gaps)
        allowed = fma(load(terms, n_features * width + first, 16), 4 * score_error(n_features), limit)
        reachable = bits((gaps <= allowed) & (lane_numbers(16) < n_points - first))
        if reachable:
            count = append_lanes(listed, count, reachable, first)
    _pad(listed, count, n_points)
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
    _list_all(listed, n_listed)
    while start < len(rows) and count + TILE * len(points) <= len(found.rows):
        values, measured = tiles.values[start // TILE], count
        for lane in range(TILE):
            limit = limits[np.uint32(tiles.order[start + lane])] * scale * scale * (1 + 16.0 * error)
            ceilings[lane] = min(limit + TINY * TINY, NEVER) if start + lane < len(rows) else -NEVER
        if len(tiles.boxes):
            widest = -lane_min(load(ceilings, 0, TILE) * -1)
            n_listed = _list_reachable(tiles.boxes[start // TILE], terms, len(points), widest, listed)
        for lane in range(0, TILE, STRIP):
            norms = load(values, n_features * TILE + lane, STRIP)
            ceiling = fma(norms, 2 * error - 0.5, load(ceilings, lane, STRIP) * 0.5)
            for at in range(0, n_listed, 4):
                s0, s1, s2, s3 = _four_scores(values, lane, terms, listed, at)
                passed = bits(s0 < ceiling), bits(s1 < ceiling), bits(s2 < ceiling), bits(s3 < ceiling)
                for each in range(4):
                    count = _note_lanes(found, count, tiles, start + lane, passed[each], listed[at + each])
        count = keep_within(rows, points, limits, found, measured, count)
        start += TILE
    return start, count
