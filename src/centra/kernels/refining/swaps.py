"""Local search on small data: move one centre elsewhere, repair around it, and keep that if it helps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.refining.hartigan import MARGIN, Clusters, find_second, sweep, transfer
from centra.kernels.seeding.steps import row_at

#: A repair is given up once this many sweeps as good as the last would not make up for the swap.
_HOPE = 4.0
_MOST_SWEEPS, _MOST_POLISHES = 40, 4
#: After this many failures a cluster, a swap is kept even if it loses a little: more than rounding, but
#: less than a share of an average cluster's inertia. That crosses ridges that no single swap can.
_STUCK_AFTER, _SAME, _BEARABLE = 3, 1e-5, 0.15


class Memory(NamedTuple):
    numbers: NDArray  #: the array behind the clusters' labels and seconds
    reals: NDArray  #: the array behind the rest, which starts with the means
    kept_numbers: NDArray  #: copies, to undo a swap with
    kept_reals: NDArray
    best: NDArray  #: `reals` at the least inertia so far


class Prospects(NamedTuple):
    """What guides the choice of a swap."""

    own: NDArray  #: (n,) each row's squared distance from its mean
    second: NDArray  #: (n,) the same from its second cluster's
    running: NDArray  #: (n,) the running total of weight times `own`
    usefulness: NDArray  #: (k,) what handing a cluster's rows to their second clusters would cost
    errors: NDArray  #: (k,) each cluster's inertia


@subroutine
def _size_up(rows: NDArray, weights: NDArray, clusters: Clusters, prospects: Prospects) -> None:
    total = 0.0
    for cluster in range(len(prospects.errors)):
        prospects.usefulness[cluster] = prospects.errors[cluster] = 0
    for row in range(len(rows)):
        label = np.int64(clusters.labels[row])
        own = prospects.own[row] = squared_distance(rows, row, clusters.means, label)
        second = prospects.second[row] = squared_distance(
            rows, row, clusters.means, np.int64(clusters.seconds[row])
        )
        prospects.usefulness[label] += weights[row] * (second - own)
        prospects.errors[label] += weights[row] * own
        total += weights[row] * own
        prospects.running[row] = total


@inline
def _choose(clusters: Clusters, prospects: Prospects, shares: NDArray) -> tuple[int, int]:
    """A cluster to remove and a row to refound it on: each the likeliest of a few draws."""
    n_clusters, n_draws = len(prospects.errors), (len(shares) - 2) // 2
    removed, site = int(shares[2] * n_clusters), row_at(prospects.running, shares[2 + n_draws])
    for draw in range(1, 1 + int(shares[0] * min(n_draws, n_clusters / 2))):
        rival = int(shares[2 + draw] * n_clusters)
        if prospects.usefulness[rival] < prospects.usefulness[removed]:
            removed = rival
    for draw in range(1, 1 + int(shares[1] * min(n_draws, n_clusters) / 3)):
        rival = row_at(prospects.running, shares[2 + n_draws + draw])
        if prospects.errors[clusters.labels[rival]] > prospects.errors[clusters.labels[site]]:
            site = rival
    return removed, site


@inline
def _swap(
    rows: NDArray,
    weights: NDArray,
    clusters: Clusters,
    prospects: Prospects,
    removed: int,
    site: int,
    stirred: NDArray,
    now: int,
) -> int:
    """Hand a cluster's rows to their seconds and refound it on `site`; return the rows searched for."""
    for row in range(len(rows)):
        if clusters.labels[row] == removed:
            stirred[clusters.seconds[row]] = now
            transfer(rows, row, weights[row], clusters, np.int64(clusters.seconds[row]))
    stirred[removed] = stirred[clusters.labels[site]] = now
    transfer(rows, site, weights[site], clusters, removed)
    searched = 0
    for row in range(len(rows)):
        if row != site and clusters.seconds[row] == removed:
            find_second(rows, row, weights[row], clusters)
            searched += 1
        elif row != site and squared_distance(rows, row, rows, site) < prospects.second[row]:
            clusters.seconds[row] = removed
    return searched


@inline
def _copy(source: NDArray, goal: NDArray) -> None:
    for at in range(len(source)):
        goal[at] = source[at]


@subroutine
def _repair(
    rows: NDArray,
    weights: NDArray,
    clusters: Clusters,
    stirred: NDArray,
    since: int,
    now: int,
    thorough: bool,
) -> tuple[int, float]:
    """Sweep until nothing moves or a swap looks hopeless; return the new time and the work done."""
    work, tally = 0.0, clusters.tally
    for _ in range(_MOST_SWEEPS):
        now, before = now + 1, tally[0] - tally[1]
        visited = sweep(rows, weights, clusters, stirred, since, now, thorough)
        work += len(rows) + visited * _row_work(clusters, thorough)
        since, thorough, loss = now, False, tally[0] - tally[1]
        if loss == before or loss > _HOPE * (before - loss):
            break
    return now, work


@inline
def _row_work(clusters: Clusters, thorough: bool) -> float:
    """In units of about a nanosecond."""
    n_features, width = clusters.columns.shape
    return 8 + n_features * 0.2 + (8 + width * (n_features + 5) * 0.04 if thorough else 0)


@inline
def _polish(
    rows: NDArray, weights: NDArray, clusters: Clusters, stirred: NDArray, since: int, now: int
) -> tuple[int, float]:
    """Repair with fresh second clusters until that moves nothing; return the new time and the work done."""
    work = 0.0
    for _ in range(_MOST_POLISHES):
        clusters.tally[0] = clusters.tally[1] = 0
        began = now + 1
        now, spent = _repair(rows, weights, clusters, stirred, since, now, True)
        since, work = began, work + spent
        if clusters.tally[1] == 0:
            break
    clusters.tally[0] = clusters.tally[1] = 0
    return now, work


@kernel
def search_swaps(
    rows: NDArray,
    weights: NDArray,
    clusters: Clusters,
    memory: Memory,
    prospects: Prospects,
    stirred: NDArray,
    shares: NDArray,
    budget: float,
    patience: int,
    least: float,
) -> tuple[float, float]:
    """Polish `clusters`, then try a swap for each row of uniform `shares`. `stirred` is k zeros.

    Means with an inertia below `least` go to `memory.best`. Returns the new least, and the work done:
    about `budget` at most, or infinity on giving up after `patience` swaps without a new best.
    """
    now = began = last_kept = last_best = 0
    work, keep = 0.0, True
    for trial in range(len(shares)):
        if keep:
            now, spent = _polish(rows, weights, clusters, stirred, began, now)
            _size_up(rows, weights, clusters, prospects)
            work, last_kept = work + spent, trial
            _copy(memory.numbers, memory.kept_numbers)
            _copy(memory.reals, memory.kept_reals)
            if prospects.running[-1] * (1 + MARGIN) < least:
                least, last_best = prospects.running[-1], trial
                _copy(memory.reals, memory.best)
        if trial - last_best >= patience or least == 0:
            return least, np.inf
        if work > budget:
            break
        now = began = now + 1
        removed, site = _choose(clusters, prospects, shares[trial])
        work += _swap(rows, weights, clusters, prospects, removed, site, stirred, now) * _row_work(
            clusters, True
        )
        now, spent = _repair(rows, weights, clusters, stirred, began, now, False)
        work += spent + len(rows) * _row_work(clusters, False) / 2
        loss = (clusters.tally[0] - clusters.tally[1]) * len(stirred) / least
        stuck = trial - last_kept > _STUCK_AFTER * len(stirred)
        keep = clusters.tally[0] * (1 + MARGIN) < clusters.tally[1] or (stuck and _SAME < loss < _BEARABLE)
        if not keep:
            _copy(memory.kept_numbers, memory.numbers)
            _copy(memory.kept_reals, memory.reals)
    return least, work
