"""Which centres can matter to the rows in a box. Each list of columns is padded to a multiple of four."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, subroutine
from centra.kernels.narrow.tiles import NEVER, Terms, score_error
from centra.kernels.rows.frame import TINY
from centra.kernels.simd.lists import append_lanes
from centra.kernels.simd.operations import (
    absolute,
    bits,
    fma,
    lane_min,
    lane_numbers,
    load,
    maximum,
    minimum,
    splat,
    store,
    where,
)


@inline
def point_scores(terms: NDArray, first: int, point: NDArray) -> Any:
    """A point's scores against the 16 columns from `first`."""
    n_features, width = len(terms) - 1, terms.shape[1]
    scores = load(terms, n_features * width + first, 16)
    for j in range(n_features):
        scores = fma(load(terms, j * width + first, 16), point[j], scores)
    return scores


@inline
def _pad(listed: NDArray, count: int, n_centers: int) -> None:
    store(listed, count, splat(np.int32(n_centers), 4))


@subroutine
def list_contenders(box: NDArray, terms: NDArray, n_centers: int, scores: NDArray, listed: NDArray) -> int:
    """List, in order, the centres that may be nearest to some point of a box; return how many.

    With b the best centre at the middle m, and h the half-widths, centre c loses everywhere in the box
    if score(m, c) - score(m, b) > Σ h_j |c_j - b_j| + slack.
    """
    n_features, width = len(terms) - 1, terms.shape[1]
    least, leaders = splat(np.float32(np.inf), 16), lane_numbers(16)
    for first in range(0, n_centers, 16):
        score = point_scores(terms, first, box[0])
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
        count = append_lanes(listed, count, bits(load(scores, first, 16) <= allowed), first)
    _pad(listed, count, n_centers)
    return count


@inline
def list_all(listed: NDArray, n_centers: int) -> None:
    for center in range(n_centers):
        listed[center] = center
    _pad(listed, n_centers, n_centers)


@inline
def list_reachable(box: NDArray, terms: NDArray, n_points: int, limit: float, listed: NDArray) -> int:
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
        count = append_lanes(listed, count, reachable, first)
    _pad(listed, count, n_points)
    return count


@inline
def gather(source: Terms, listed: NDArray, count: int, goal: Terms) -> None:
    """Copy the listed columns to the start of `goal`."""
    for j in range(len(source.terms)):
        for at in range(count):
            goal.terms[j, at] = source.terms[j, np.uint32(listed[at])]
    for at in range(count):
        goal.centers[at] = source.centers[np.uint32(listed[at])]
    store(goal.terms[len(source.terms) - 1], count, splat(np.float32(NEVER), 16))
