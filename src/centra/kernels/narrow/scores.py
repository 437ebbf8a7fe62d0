"""Scoring a strip of a tile's rows: they ride in the lanes, and centres are broadcast."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline
from centra.kernels.narrow.tiles import NEVER, TILE, score_error
from centra.kernels.rows.frame import TINY
from centra.kernels.simd.operations import (
    bits,
    fma,
    load,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from centra.kernels.simd.target import LANES

#: Rows scored at once, against four centres: as many as the registers hold.
STRIP = 64 if LANES == 16 else 2 * LANES


@inline
def four_scores(values: NDArray, lane: int, by_row: NDArray, centers: tuple[Any, ...]) -> tuple[Any, ...]:
    """The scores of a strip of rows against four centres."""
    n_features = np.uint64(by_row.shape[1] - 1)
    t0, t1 = by_row[np.uint32(centers[0])], by_row[np.uint32(centers[1])]
    t2, t3 = by_row[np.uint32(centers[2])], by_row[np.uint32(centers[3])]
    s0, s1 = splat(t0[n_features], STRIP), splat(t1[n_features], STRIP)
    s2, s3 = splat(t2[n_features], STRIP), splat(t3[n_features], STRIP)
    for j in range(n_features):
        column = load(values, np.int64(j) * TILE + lane, STRIP)
        s0, s1 = fma(column, t0[j], s0), fma(column, t1[j], s1)
        s2, s3 = fma(column, t2[j], s2), fma(column, t3[j], s3)
    return s0, s1, s2, s3


@inline
def _rank(ranking: tuple[Any, ...], score: Any, center: int) -> tuple[Any, ...]:
    best, second, label = ranking
    return minimum(score, best), minimum(maximum(score, best), second), where(score < best, center, label)


@inline
def squared_norms(values: NDArray, lane: int) -> Any:
    return load(values, (len(values) - 1) * TILE + lane, STRIP)


@inline
def rank_strip(
    values: NDArray, lane: int, by_row: NDArray, listed: NDArray, count: int, kept: NDArray
) -> tuple[Any, ...]:
    """Each row's best centre, the score above which a rival is ruled out, whether one is not, and |row|².

    The best wins outright if second - best > g (10 |row|² + 9 best). Scores go to `kept`, unless it is empty.
    """
    never = splat(np.float32(NEVER), STRIP)
    ranking = never, never, splat(np.int32(0), STRIP)
    for at in range(0, count, 4):
        c0, c1, c2, c3 = centers = listed[at], listed[at + 1], listed[at + 2], listed[at + 3]
        s0, s1, s2, s3 = scores = four_scores(values, lane, by_row, centers)
        ranking = _rank(_rank(_rank(_rank(ranking, s0, c0), s1, c1), s2, c2), s3, c3)
        if len(kept):
            for each in range(4):
                store(kept, (at + each) * TILE + lane, scores[each])
    (best, second, label), norms = ranking, squared_norms(values, lane)
    ceiling = best + (fma(norms, 10, best * 9) * score_error(len(values) - 1) + TINY * TINY)
    return label, ceiling, bits(second <= ceiling), norms
