"""For each pair of clusters, the rows that could go from the one to the other most cheaply.

A row's *extra* for a pair is its cost in the goal cluster less that in its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.simd.operations import (
    bits,
    lane_min,
    lane_numbers,
    load,
    lowest_bit,
    minimum,
    splat,
    store,
    where,
)
from centra.kernels.size_limits.row_costs import Costs, all_costs, extra_cost

#: Arrays with a place for each cluster are padded to a multiple of this.
STEP = 8


class Placing(NamedTuple):
    """Where the rows are."""

    labels: NDArray  #: (n,) int32
    margins: NDArray  #: (n,) how much dearer, at the `opening` prices, a row's next best cluster is
    opening: NDArray  #: (padded,)


class Rosters(NamedTuple):
    """Each cluster's rows, in a run of slots with some to spare."""

    starts: NDArray  #: (k + 1,) int64
    sizes: NDArray  #: (k,) int64
    rows: NDArray  #: (slots,) int32
    margins: NDArray  #: (slots,) those of these rows
    slots: NDArray  #: (n,) int64; where each row is


class Shortlists(NamedTuple):
    """By source and goal. A list is in falling order of extra, and may hold rows that have since left."""

    floors: NDArray  #: (k + 1, padded) no row of the source has a lower extra
    barriers: NDArray  #: (k, padded) nor has any unlisted row a lower one than this
    counts: NDArray  #: (k, k) int32
    extras: NDArray  #: (k, k, length)
    rows: NDArray  #: (k, k, length) int32


@inline
def _lower_floors(floors: NDArray, row_costs: NDArray, source: int) -> None:
    own = row_costs[source]
    for at in range(0, len(row_costs), STEP):
        place = source * len(row_costs) + at
        store(floors, place, minimum(load(row_costs, at, STEP) - own, load(floors, place, STEP)))


@kernel
def place_rows(
    costs: Costs, placing: Placing, floors: NDArray, row_costs: NDArray, first: int, last: int
) -> None:
    """Give rows first..last their cheapest clusters at the opening prices; lower `floors` to their extras.

    `row_costs` is room for a row's costs, padded with infinity.
    """
    n_clusters, padded = len(floors) - 1, len(row_costs)
    for row in range(first, last):
        all_costs(costs, row, row_costs[:n_clusters])
        best = second = splat(np.inf, STEP)
        runs = splat(0.0, STEP)
        for at in range(0, padded, STEP):
            priced = load(row_costs, at, STEP) + load(placing.opening, at, STEP)
            second = minimum(where(priced < best, best, priced), second)
            runs = where(priced < best, np.float64(at), runs)
            best = minimum(priced, best)
        least = lane_min(best)
        lane = lowest_bit(bits(best == least))
        is_winner = lane_numbers(STEP) == lane
        label = int(lane_min(where(is_winner, runs, np.inf))) + lane
        placing.labels[row], placing.margins[row] = label, lane_min(where(is_winner, second, best)) - least
        _lower_floors(floors, row_costs, label)


@inline
def _enrol(rosters: Rosters, row: int, cluster: int, margin: float) -> None:
    slot = rosters.slots[row] = rosters.starts[cluster] + rosters.sizes[cluster]
    rosters.rows[slot], rosters.margins[slot] = row, margin
    rosters.sizes[cluster] += 1


@kernel
def enrol_all(placing: Placing, rosters: Rosters) -> None:
    """Fill rosters whose sizes are zero."""
    for row in range(len(placing.labels)):
        _enrol(rosters, row, placing.labels[row], placing.margins[row])


@subroutine
def _offer(lists: Shortlists, source: int, goal: int, row: int, extra: float) -> None:
    """List a row whose extra is below the barrier. A full list drops its dearest, and so lowers that."""
    extras, rows, at = lists.extras[source, goal], lists.rows[source, goal], lists.counts[source, goal]
    if at < len(rows):
        lists.counts[source, goal] += 1
        while at > 0 and extras[at - 1] < extra:
            extras[at], rows[at] = extras[at - 1], rows[at - 1]
            at -= 1
    else:
        lists.barriers[source, goal] = max(extras[0], extra)
        if extra >= extras[0]:
            return
        at = 0
        while at + 1 < len(rows) and extras[at + 1] > extra:
            extras[at], rows[at] = extras[at + 1], rows[at + 1]
            at += 1
    extras[at], rows[at] = extra, row


@subroutine
def cheapest_row(
    costs: Costs, placing: Placing, rosters: Rosters, lists: Shortlists, source: int, goal: int
) -> tuple[int, int]:
    """The source's row with the least extra, or -1, and how many rows were looked at. Tightens the floor."""
    rows, count, looked_at = lists.rows[source, goal], lists.counts[source, goal], 0
    while count > 0 and placing.labels[rows[count - 1]] != source:
        count -= 1
    lists.counts[source, goal] = count
    if count == 0:
        lists.barriers[source, goal], looked_at = np.inf, rosters.sizes[source]
        shift = placing.opening[source] - placing.opening[goal]
        for slot in range(rosters.starts[source], rosters.starts[source] + looked_at):
            if rosters.margins[slot] + shift < lists.barriers[source, goal]:  # its extra is at least that
                row = np.int64(rosters.rows[slot])
                extra = extra_cost(costs, row, source, goal)
                if extra < lists.barriers[source, goal]:
                    _offer(lists, source, goal, row, extra)
        count = lists.counts[source, goal]
    lists.floors[source, goal] = lists.extras[source, goal, count - 1] if count else np.inf
    return rows[count - 1] if count else -1, looked_at


@subroutine
def renew_floors(costs: Costs, rosters: Rosters, floors: NDArray, row_costs: NDArray, source: int) -> None:
    """Tighten all of a cluster's floors, which the rows that have left it may hold down."""
    n_clusters = len(rosters.sizes)
    for goal in range(n_clusters):
        floors[source, goal] = np.inf
    for slot in range(rosters.starts[source], rosters.starts[source] + rosters.sizes[source]):
        all_costs(costs, np.int64(rosters.rows[slot]), row_costs[:n_clusters])
        _lower_floors(floors, row_costs, source)


@subroutine
def transfer(
    costs: Costs,
    placing: Placing,
    rosters: Rosters,
    lists: Shortlists,
    row_costs: NDArray,
    row: int,
    goal: int,
) -> None:
    """Move a row to a cluster that has a slot to spare."""
    source, padded = placing.labels[row], len(row_costs)
    rosters.sizes[source] -= 1
    freed, last = rosters.slots[row], rosters.starts[source] + rosters.sizes[source]
    rosters.rows[freed], rosters.margins[freed] = rosters.rows[last], rosters.margins[last]
    rosters.slots[rosters.rows[freed]] = freed

    all_costs(costs, row, row_costs[: len(rosters.sizes)])
    own, row_costs[goal], margins = row_costs[goal], np.inf, splat(np.inf, STEP)
    for at in range(0, padded, STEP):
        extras, place = load(row_costs, at, STEP) - own, goal * padded + at
        margins = minimum(extras + load(placing.opening, at, STEP), margins)
        store(lists.floors, place, minimum(extras, load(lists.floors, place, STEP)))
        cheap = bits(extras < load(lists.barriers, place, STEP))
        while cheap:
            other = at + lowest_bit(cheap)
            cheap &= cheap - 1
            _offer(lists, goal, other, row, row_costs[other] - own)
    placing.labels[row], placing.margins[row] = goal, lane_min(margins) - placing.opening[goal]
    _enrol(rosters, row, goal, placing.margins[row])
