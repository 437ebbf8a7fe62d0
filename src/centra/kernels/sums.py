"""Cluster sums without rounding.

A value is cut into limbs: multiples of a falling series of powers of two, each with so few bits that
adding up one limb of every row is exact in float64. Sums can therefore be patched as rows move, and
merged from any blocks in any order, and always hold the same bits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import prefetch_row, squared_distance
from centra.kernels.jit import inline, kernel
from centra.kernels.simd.lists import append_lanes, stack_list
from centra.kernels.simd.operations import (
    add_to,
    bits,
    cast,
    exact_fma,
    lane_numbers,
    lane_sum,
    load,
    load_upto,
    splat,
    store,
    store_upto,
    where,
)

#: Columns are stored in runs of this many.
RUN = 8
_LISTED = 4096  # rows whose moves are listed first, so that the movers can be fetched ahead
_BYTES_AHEAD = 2048  # enough to hide a trip to memory behind the rows in hand


class Sums(NamedTuple):
    limbs: NDArray  #: (k, runs, n_limbs, RUN); the column after the last feature holds the weight
    sizes: NDArray  #: (k,) rows in each cluster
    touched: NDArray  #: (k,) whether a cluster gained or lost a row since its mean was taken
    cutters: NDArray  #: (n_limbs,) adding and then subtracting one of these rounds to that limb's unit


@inline
def deposit(sums: Sums, values: Any, column: int, gains: int, loses: int, n_limbs: int) -> None:
    """Add values, which lie within one run, to cluster `gains`; take them from `loses` unless negative."""
    cluster_size, start = sums.limbs.shape[1] * n_limbs * RUN, (column & -RUN) * n_limbs + column % RUN
    for limb in range(n_limbs):
        part = (values + sums.cutters[limb]) - sums.cutters[limb]
        values -= part
        add_to(sums.limbs, gains * cluster_size + start + limb * RUN, part)
        if loses >= 0:
            add_to(sums.limbs, loses * cluster_size + start + limb * RUN, part * -1)


@inline
def deposit_weighted(sums: Sums, values: Any, weight: float, column: int, gains: int, loses: int) -> None:
    """The products' rounding errors are deposited too, so that equal rows average to themselves."""
    products = values * weight
    deposit(sums, products, column, gains, loses, len(sums.cutters))
    deposit(sums, exact_fma(values, weight, products * -1), column, gains, loses, len(sums.cutters))


@inline
def count_move(sums: Sums, gains: int, loses: int) -> None:
    sums.sizes[gains] += 1
    sums.touched[gains] = True
    if loses >= 0:
        sums.sizes[loses] -= 1
        sums.touched[loses] = True


@inline
def _run_and_count(rows: NDArray, row: int, run: int) -> Any:
    """A run of the row's values, followed by a 1 to count its weight if the row ends here."""
    left = rows.shape[1] - run * RUN
    values = cast(load_upto(rows, row * rows.shape[1] + run * RUN, left, RUN), np.float64)
    return where(lane_numbers(RUN) == left, 1.0, values)


@inline
def _move_row(rows: NDArray, row: int, sums: Sums, gains: int, loses: int, n_limbs: int) -> None:
    last = sums.limbs.shape[1] - 1
    for j in range(0, last * RUN, RUN):
        deposit(sums, cast(load(rows, row * rows.shape[1] + j, RUN), np.float64), j, gains, loses, n_limbs)
    deposit(sums, _run_and_count(rows, row, last), last * RUN, gains, loses, n_limbs)


@inline
def _move(rows: NDArray, weights: NDArray, row: int, sums: Sums, gains: int, loses: int) -> None:
    count_move(sums, gains, loses)
    n_limbs = len(sums.cutters)
    if len(weights):
        for run in range(sums.limbs.shape[1]):
            deposit_weighted(sums, _run_and_count(rows, row, run), weights[row], run * RUN, gains, loses)
    elif n_limbs == 1:  # as a constant, each of the usual counts gets a loop of its own
        _move_row(rows, row, sums, gains, loses, 1)
    elif n_limbs == 2:
        _move_row(rows, row, sums, gains, loses, 2)
    else:
        _move_row(rows, row, sums, gains, loses, n_limbs)


@kernel
def book_moves(rows: NDArray, weights: NDArray, labels: NDArray, booked: NDArray, sums: Sums) -> int:
    """Move each row from its `booked` cluster (-1 for none) to its label's; return how many moved.

    `weights` is empty when every row weighs 1.
    """
    movers, moved = stack_list(_LISTED), 0
    ahead = 1 + _BYTES_AHEAD // max(rows.shape[1] * rows.itemsize, 64)
    for first in range(0, len(rows), _LISTED - 16):
        count = 0
        for at in range(first, min(first + _LISTED - 16, len(rows)), 16):
            differ = load_upto(labels, at, len(rows) - at, 16) != load_upto(booked, at, len(rows) - at, 16)
            count = append_lanes(movers, count, bits(differ), at)
        for at in range(-ahead, count):
            if at + ahead < count:
                prefetch_row(rows, np.int64(movers[np.uint64(at + ahead)]))
            if at >= 0:
                row = np.uint32(movers[np.uint64(at)])
                _move(rows, weights, np.int64(row), sums, np.int64(labels[row]), np.int64(booked[row]))
                booked[row] = labels[row]
        moved += count
    return moved


@kernel
def drain(source: Sums, into: Sums, first: int, last: int) -> None:
    """Add the touched clusters among first..last of `source` to `into`, and clear them."""
    size = source.limbs.size // len(source.limbs)
    for cluster in range(first, last):
        if source.touched[cluster]:
            for at in range(cluster * size, (cluster + 1) * size, RUN):
                add_to(into.limbs, at, load(source.limbs, at, RUN))
                store(source.limbs, at, splat(0.0, RUN))
            into.sizes[cluster] += source.sizes[cluster]
            into.touched[cluster] = True
            source.sizes[cluster] = 0
            source.touched[cluster] = False


@inline
def _run_total(sums: Sums, cluster: int, run: int) -> tuple[Any, Any]:
    """A run's sums to twice float64's precision: rounded values, and what the rounding lost."""
    _, n_runs, n_limbs, _ = sums.limbs.shape
    total = lost = splat(0.0, RUN)
    for limb in range(n_limbs):
        part = load(sums.limbs, ((cluster * n_runs + run) * n_limbs + limb) * RUN, RUN)
        grown = total + part
        absorbed = grown - total
        lost += (total - (grown - absorbed)) + (part - absorbed)
        total = grown
    rounded = total + lost
    return rounded, lost - (rounded - total)


@kernel
def take_means(sums: Sums, means: NDArray, weights: NDArray, first: int, last: int) -> None:
    """Refresh the weight and mean of the touched clusters among first..last.

    A cluster of weight 0 keeps a stale mean.
    """
    n_features = means.shape[1]
    is_weight = lane_numbers(RUN) == n_features % RUN
    for cluster in range(first, last):
        if not sums.touched[cluster]:
            continue
        sums.touched[cluster] = False
        total, lost = _run_total(sums, cluster, n_features // RUN)
        weight, weight_lost = lane_sum(where(is_weight, total, 0.0)), lane_sum(where(is_weight, lost, 0.0))
        weights[cluster] = weight
        if weight == 0:
            continue
        for j in range(0, n_features, RUN):
            total, lost = _run_total(sums, cluster, j // RUN)
            guess = total * (1 / weight)
            remainder = exact_fma(guess, -weight, total) + (lost - guess * weight_lost)
            store_upto(means, cluster * n_features + j, n_features - j, guess + remainder * (1 / weight))


@kernel
def measure_shifts(before: NDArray, after: NDArray, weights: NDArray) -> tuple[float, float]:
    """The summed distance that the centres moved, and by how much that move lowers the inertia."""
    shift = saving = 0.0
    for center in range(len(before)):
        squared = squared_distance(before, center, after, center)
        shift += np.sqrt(squared)
        saving += weights[center] * squared
    return shift, saving
