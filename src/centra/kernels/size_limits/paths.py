"""Successive shortest paths on the graph of clusters: the cheapest way to bring their sizes within limits.

Each cluster has a price, and each row is always where its cost plus the price is least. Each cluster also
has a quota within the limits. One more node, the pool, trades in quota: a cluster priced above the pool
is at the upper limit, and one priced below it at the lower. Once sizes equal quotas, these conditions
prove the assignment optimal.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.simd.operations import (
    bits,
    lane_min,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from centra.kernels.size_limits.row_costs import Costs
from centra.kernels.size_limits.transfers import (
    STEP,
    Placing,
    Rosters,
    Shortlists,
    cheapest_row,
    renew_floors,
    transfer,
)

#: Why `balance` returned.
BALANCED, PAUSED, OUT_OF_SLOTS = 0, 1, 2
#: A floor and the same row's extra are added up in different orders, so may differ by this much.
_ROUNDING = 2.0**-46
#: With this many clusters for each row of one, renewing its floors costs less than misled searches do.
_CLUSTERS_A_ROW = 16


class Market(NamedTuple):
    """The pool is node k."""

    prices: NDArray  #: (padded,)
    surpluses: NDArray  #: (k + 1,) int64; size less quota, and for the pool, the sum of the quotas less n
    quotas: NDArray  #: (k,) int64
    least: int
    most: int


class Search(NamedTuple):
    """Room for one search, each (padded,)."""

    reach: NDArray  #: the length of the shortest known path to a node; NaN once that is final
    settled: NDArray  #: that final length, or infinity
    row_costs: NDArray  #: padded with infinity
    parents: NDArray  #: int32
    movers: NDArray  #: int32; the row that a path brings into a cluster


@inline
def _open_trade(market: Market, floors: NDArray, cluster: int) -> None:
    pool, quota = len(market.quotas), market.quotas[cluster]
    floors[cluster, pool] = 0.0 if quota < market.most else np.inf
    floors[pool, cluster] = 0.0 if quota > market.least else np.inf


@subroutine
def _nearest_shortage(market: Market, floors: NDArray, search: Search, start: int) -> tuple[int, int]:
    """Dijkstra's search from `start`, which then raises prices so that the path found costs nothing.

    Returns the path's end and the number of nodes visited.
    """
    prices, padded = market.prices, len(market.prices)
    for at in range(0, padded, STEP):
        store(search.reach, at, splat(np.inf, STEP))
        store(search.settled, at, splat(np.inf, STEP))
    node, length, visited = start, 0.0, 1
    while market.surpluses[node] >= 0:
        search.reach[node], search.settled[node] = np.nan, length
        price, shortest = prices[node], splat(np.inf, STEP)
        for at in range(0, padded, STEP):
            steps = load(floors, node * padded + at, STEP) + (load(prices, at, STEP) - price)
            through, reach = maximum(steps, 0.0) + length, load(search.reach, at, STEP)
            store(search.parents, at, where(through < reach, node, load(search.parents, at, STEP)))
            reach = minimum(through, reach)
            store(search.reach, at, reach)
            shortest = minimum(reach, shortest)
        length, node, visited = lane_min(shortest), 0, visited + 1
        while not bits(load(search.reach, node, STEP) == length):
            node += STEP
        node += lowest_bit(bits(load(search.reach, node, STEP) == length))
    for at in range(0, padded, STEP):
        store(prices, at, load(prices, at, STEP) - minimum(load(search.settled, at, STEP) - length, 0.0))
    return node, visited


@kernel
def balance(
    costs: Costs,
    placing: Placing,
    rosters: Rosters,
    lists: Shortlists,
    market: Market,
    search: Search,
    row_work: int,
    work: int,
) -> int:
    """Pass rows from surpluses to shortages until about `work` nanoseconds' worth is done.

    A search runs on the floors. If one on its path proves too low, the new prices hold, but no row moves.
    """
    pool = len(market.quotas)
    for cluster in range(pool):
        _open_trade(market, lists.floors, cluster)
    start = idle = 0
    while idle <= pool:
        start, idle = (start + 1) % (pool + 1), idle + 1
        if market.surpluses[start] <= 0:
            continue
        if work < 0:
            return PAUSED
        end, visited = _nearest_shortage(market, lists.floors, search, start)
        work, idle = work - visited * (20 + pool // 2), 0
        goal, is_free = end, True
        while goal != start:
            source: Any = np.int64(search.parents[goal])
            if source != pool and goal != pool:
                if rosters.starts[goal] + rosters.sizes[goal] == rosters.starts[goal + 1]:
                    return OUT_OF_SLOTS
                floor = lists.floors[source, goal]
                search.movers[goal], looked_at = cheapest_row(costs, placing, rosters, lists, source, goal)
                is_free &= lists.floors[source, goal] <= floor + abs(floor) * _ROUNDING
                work -= (2 * looked_at + pool) * row_work
            goal = source
        if is_free:
            _follow(costs, placing, rosters, lists, market, search, start, end)
    return BALANCED


@inline
def _follow(
    costs: Costs,
    placing: Placing,
    rosters: Rosters,
    lists: Shortlists,
    market: Market,
    search: Search,
    start: int,
    goal: int,
) -> None:
    """Send one unit along the path that was found: a row between clusters, quota to and from the pool."""
    pool = len(market.quotas)
    market.surpluses[start] -= 1
    market.surpluses[goal] += 1
    while goal != start:
        source: Any = np.int64(search.parents[goal])
        if source == pool or goal == pool:
            cluster = min(source, goal)
            market.quotas[cluster] += 1 if goal == pool else -1
            _open_trade(market, lists.floors, cluster)
        else:
            transfer(costs, placing, rosters, lists, search.row_costs, np.int64(search.movers[goal]), goal)
            if rosters.sizes[source] * _CLUSTERS_A_ROW < pool:
                renew_floors(costs, rosters, lists.floors, search.row_costs, source)
        goal = source
