"""The steps of greedy k-means++ (Arthur and Vassilvitskii 2007).

`closest` holds each row's squared distance from its nearest seed. `weights` is empty when all are 1.
"""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline, kernel
from centra.kernels.seeding.pairs import Pairs


@inline
def weight_of(weights: NDArray, row: int) -> float:
    return weights[np.uint64(row)] if len(weights) else 1.0


@inline
def accumulate(closest: NDArray, weights: NDArray, running: NDArray) -> float:
    total = 0.0
    for row in range(len(closest)):
        total += closest[row] * weight_of(weights, row)
        running[row] = total
    return total


@inline
def row_at(running: NDArray, share: float) -> int:
    """The first row at which the running total passes `share` of the whole: never one that adds nothing."""
    goal, low, high = min(share, 1 - 2.0**-52) * running[-1], 0, len(running) - 1
    while low < high:
        middle = (low + high) >> 1
        if running[middle] > goal:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def draw_rows(closest: NDArray, weights: NDArray, shares: NDArray, running: NDArray, drawn: NDArray) -> float:
    """Draw a row per uniform share, by weight times `closest`, and return the total of those."""
    total = accumulate(closest, weights, running)
    for at in range(len(shares)):
        drawn[at] = row_at(running, shares[at])
    return total


@kernel
def seed_directly(rows: NDArray, weights: NDArray, shares: NDArray, seeds: NDArray, scratch: NDArray) -> None:
    """Choose seeds[1:], each the best of the draws for its row of `shares`. `scratch` is (4, n)."""
    closest, running, trial, best = scratch[0], scratch[1], scratch[2], scratch[3]
    for row in range(len(rows)):
        closest[row] = squared_distance(rows, row, rows, seeds[0])
    for step in range(1, len(seeds)):
        seeds[step], least = seeds[0], np.inf
        if accumulate(closest, weights, running) == 0:
            continue
        for draw in range(shares.shape[1]):
            candidate, total = row_at(running, shares[step, draw]), 0.0
            for row in range(len(rows)):
                trial[row] = min(closest[row], squared_distance(rows, row, rows, candidate))
                total += trial[row] * weight_of(weights, row)
            if total < least:
                seeds[step], least, best, trial = candidate, total, trial, best
        closest, best = best, closest


@inline
def _saving(pairs: Pairs, point: int, closest: NDArray, weights: NDArray, units: float) -> int:
    """What a candidate would save, in whole units, so that the order of the rows does not matter."""
    saving = 0
    for piece in range(len(pairs.starts)):
        for at in range(np.uint64(pairs.starts[piece, point]), np.uint64(pairs.starts[piece, point + 1])):
            row = np.uint32(pairs.rows[at])
            saving += np.int64(max(closest[row] - pairs.distances[at], 0.0) * weight_of(weights, row) * units)
    return saving


@kernel
def seed_from_pool(
    pool: NDArray,
    hurdles: NDArray,
    pairs: Pairs,
    closest: NDArray,
    weights: NDArray,
    total: float,
    n_trials: int,
    seeds: NDArray,
    count: int,
) -> int:
    """Add seeds after the first `count` until the pool of candidates runs out; return the new count.

    The pool was drawn when the total was `total`. A candidate's hurdle is a uniform share of its distance
    at that time; skipping those that have since come closer than that makes the rest exact draws from the
    present distances. `pairs` lists the rows that each candidate could then improve.
    """
    trials, best, most = 0, 0, -1
    for point in range(len(pool)):
        if count == len(seeds):
            break
        if closest[pool[point]] <= hurdles[point]:
            continue
        saving = _saving(pairs, point, closest, weights, 2.0**62 / max(total, 1e-280))
        if saving > most:
            best, most = point, saving
        trials += 1
        if trials == n_trials:
            for piece in range(len(pairs.starts)):
                for at in range(
                    np.uint64(pairs.starts[piece, best]), np.uint64(pairs.starts[piece, best + 1])
                ):
                    row = np.uint32(pairs.rows[at])
                    closest[row] = min(closest[row], pairs.distances[at])
            seeds[count], count, trials, most = pool[best], count + 1, 0, -1
    return count
