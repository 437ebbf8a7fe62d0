"""The cheapest assignment of rows to given centres that keeps every cluster's size within limits."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.threads import run_in_lanes
from centra.kernels.size_limits.paths import BALANCED, OUT_OF_SLOTS, Market, Search, balance
from centra.kernels.size_limits.row_costs import Costs
from centra.kernels.size_limits.transfers import STEP, Placing, Rosters, Shortlists, enrol_all, place_rows

#: Nanoseconds of work between two chances for Ctrl-C, and the least that repays waking a thread.
_WORK_AT_ONCE, _WORK_PER_THREAD = 100_000_000, 300_000
#: Entries in all the shortlists, and in all the threads' tables of floors.
_MOST_ENTRIES = 1 << 23
#: A sample takes one row in so many, from clusters of so many rows on average.
_STRIDE, _SAMPLED = 5, 60
#: Times √(n k), about twice the rows that a sample's prices leave misplaced.
_SAMPLING_NOISE = 2.0


class Limits(NamedTuple):
    least: int
    most: int

    def hold_for(self, sizes: NDArray) -> bool:
        return bool(self.least <= sizes.min() and sizes.max() <= self.most)


class Problem(NamedTuple):
    all_costs: Callable[[], Costs]  #: each call gives scratch space of its own
    n_samples: int
    n_clusters: int
    row_work: int  #: roughly, nanoseconds for one distance
    stride: int = 1

    def costs(self) -> Costs:
        return self.all_costs()._replace(stride=self.stride)


def cheapest_assignment(
    problem: Problem, limits: Limits, prices: NDArray, n_threads: int
) -> tuple[NDArray, NDArray]:
    """The labels, and the prices of the clusters and the pool.

    Any `prices` will do to start from; those of nearby centres are quickest.
    """
    n_samples, n_clusters = problem.n_samples, problem.n_clusters
    placing, floors, market = _open_market(problem, limits, prices, n_threads)
    # Rows move one at a time. If many must, a sample finds prices that put most in place at once.
    misplaced = market.surpluses.clip(0).sum()
    if misplaced > _SAMPLING_NOISE * math.sqrt(n_samples * n_clusters) and n_samples > _SAMPLED * n_clusters:
        size = n_samples // _STRIDE
        sample = problem._replace(n_samples=size, stride=problem.stride * _STRIDE)
        scaled = Limits(limits.least * size // n_samples, -(-limits.most * size // n_samples))
        _, prices = cheapest_assignment(sample, scaled, prices, n_threads)
        placing, floors, market = _open_market(problem, limits, prices, n_threads)
    if market.surpluses.any():
        _balance(problem, placing, floors, market)
    return placing.labels, _closing_prices(market)


def _open_market(
    problem: Problem, limits: Limits, prices: NDArray, n_threads: int
) -> tuple[Placing, NDArray, Market]:
    opening = np.zeros(-(-len(prices) // STEP) * STEP)
    opening[: len(prices)] = prices
    placing = Placing(np.empty(problem.n_samples, np.int32), np.empty(problem.n_samples), opening)
    floors = _place(problem, placing, n_threads)
    sizes, premiums = np.bincount(placing.labels, minlength=problem.n_clusters), prices[:-1] - prices[-1]
    quotas = np.where(premiums == 0, sizes.clip(*limits), np.where(premiums > 0, limits.most, limits.least))
    surpluses = np.append(sizes - quotas, quotas.sum() - problem.n_samples)
    return placing, floors, Market(opening.copy(), surpluses, quotas, *limits)


def _closing_prices(market: Market) -> NDArray:
    """Counted from the median, so that a far cluster's vast price does not round off the others."""
    pool = len(market.quotas)
    prices = market.prices[: pool + 1] - np.sort(market.prices[:pool])[pool // 2]
    if market.least == market.most:
        prices[pool] = 0  # the pool never trades
    # Rounding must not set a cluster's price apart from the pool's unless a limit holds it there.
    lowest = np.where(market.quotas == market.least, -np.inf, prices[pool])
    prices[:pool] = prices[:pool].clip(lowest, np.where(market.quotas == market.most, np.inf, prices[pool]))
    return prices


def _place(problem: Problem, placing: Placing, n_threads: int) -> NDArray:
    """Fill `placing`, and return the floors."""
    shape = problem.n_clusters + 1, len(placing.opening)
    work = problem.n_samples * (problem.n_clusters + 32) * problem.row_work // 4
    n_lanes = max(min(n_threads, work // _WORK_PER_THREAD, _MOST_ENTRIES // math.prod(shape)), 1)
    step = -(-problem.n_samples // (n_lanes * (4 * work // _WORK_AT_ONCE + 1)))
    floors = np.full((n_lanes, *shape), np.inf)

    def place(first: int, lane: int) -> None:
        last = min(first + step, problem.n_samples)
        place_rows(problem.costs(), placing, floors[lane], np.full(shape[1], np.inf), first, last)

    run_in_lanes(place, range(0, problem.n_samples, step), n_lanes)
    return floors.min(axis=0) if n_lanes > 1 else floors[0]


def _rosters(placing: Placing, sizes: NDArray) -> Rosters:
    n_samples = len(placing.labels)
    starts = np.append(0, np.cumsum(sizes + n_samples // len(sizes) // 2 + 8))
    rows, margins = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    rosters = Rosters(starts, np.zeros_like(sizes), rows, margins, np.empty(n_samples, np.int64))
    enrol_all(placing, rosters)
    return rosters


def _balance(problem: Problem, placing: Placing, floors: NDArray, market: Market) -> None:
    k, padded = problem.n_clusters, len(placing.opening)
    # A longer list is refilled less often, but is slower to keep in order.
    length = max(min(math.isqrt(problem.n_samples // k), _MOST_ENTRIES // k**2), 1)
    lists = Shortlists(
        floors,
        np.full((k, padded), -np.inf),
        np.zeros((k, k), np.int32),
        np.empty((k, k, length)),
        np.empty((k, k, length), np.int32),
    )
    search = Search(*np.full((3, padded), np.inf), *np.zeros((2, padded), np.int32))
    costs, rosters = problem.costs(), _rosters(placing, market.quotas + market.surpluses[:k])
    while (
        state := balance(costs, placing, rosters, lists, market, search, problem.row_work, _WORK_AT_ONCE)
    ) != BALANCED:
        if state == OUT_OF_SLOTS:
            rosters = _rosters(placing, rosters.sizes)
