"""Assignment for many features: group bounds pick the (row, panel) pairs, codes screen them.

Each row keeps a floor for every group of centres, as in Yinyang k-means (Ding et al. 2015). The rows that
a group may still matter to are listed, so that the products run on full batches.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.codes import DOWN, UP, Codes, Panels, product_error
from centra.kernels.contest import ENTRANTS, Contest, drop_losers, enter, settle
from centra.kernels.distance import prefetch_row
from centra.kernels.jit import inline, kernel
from centra.kernels.lists import append_lanes
from centra.kernels.panel_scan import CHUNK, Scan, lane_floors, scan_panel
from centra.kernels.products import PANEL
from centra.kernels.simd import (
    bits,
    fma,
    lane_min,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
    where,
)

_ROWS_AHEAD = 3  # contested rows on their way from memory


class Groups(NamedTuple):
    span: int  #: panels in a group
    of_center: NDArray  #: (k,) int32
    drifts: NDArray  #: (n_groups,) the greatest drift among a group's centres


class Bounds(NamedTuple):
    floors: NDArray  #: (n_chunks or 1, n_groups, CHUNK) for a group's centres other than the row's own
    reach: NDArray  #: (n_chunks or 1, CHUNK)


@inline
def _start_afresh(floors: NDArray, reach: NDArray, homes: NDArray, size: int) -> None:
    for at in range(0, floors.size, 16):
        store(floors, at, splat(np.float32(0), 16))
    for at in range(CHUNK):
        reach[at] = 1e18 if at < size else -np.inf
        homes[at] = -1


@inline
def _loosen(
    floors: NDArray, reach: NDArray, homes: NDArray, labels: NDArray, packed: Panels, groups: Groups
) -> None:
    """Allow for the centres' drifts. A row with a floor now within reach gets its own group as its home."""
    for at in range(len(labels)):
        label = np.uint32(labels[at])
        reach[at] = (reach[at] + packed.drifts[label]) * UP
        homes[at] = groups.of_center[label]
    for at in range(0, CHUNK, 64):
        least = splat(np.float32(np.inf), 64)
        for group in range(len(floors)):
            lowered = (load(floors, group * CHUNK + at, 64) - groups.drifts[group]) * DOWN
            store(floors, group * CHUNK + at, lowered)
            least = minimum(lowered, least)
        store(homes, at, where(least <= load(reach, at, 64), load(homes, at, 64), -1))


@inline
def _list_rows(floors: NDArray, group: int, at_home: bool, homes: NDArray, scan: Scan, first: int) -> int:
    """List the rows whose home is `group`, or else the others that have it in reach; reset their floors."""
    count = 0
    for at in range(0, CHUNK, 16):
        floor, home = load(floors, group * CHUNK + at, 16), load(homes, at, 16)
        wanted = (home == group) if at_home else (home != group) & (floor <= load(scan.reach, at, 16))
        store(floors, group * CHUNK + at, where(wanted, np.inf, floor))
        count = append_lanes(scan.listed, count, bits(wanted), first + at)
    return count


@inline
def _lower_floors(floors: NDArray, scan: Scan, count: int, first: int) -> int:
    """Record the panel's floor for the rows that it cannot win; list the others as hits."""
    n_hits = np.uint64(0)
    for at in range(count):
        row, floor = np.uint64(scan.listed[at] - first), scan.floors[at]
        hit = floor <= scan.reach[row]
        floors[row] = min(floors[row], np.float32(np.inf) if hit else floor)
        scan.hits[n_hits] = at
        n_hits += np.uint64(hit)
    return np.int64(n_hits)


@inline
def _enter_hits(
    coded: Codes, packed: Panels, panel: int, group: int, scan: Scan, n_hits: int, contest: Contest
) -> int:
    """Tighten each hit's reach, and enter the centres within it; return the distances measured meanwhile."""
    spread = np.float32(2.5) * product_error(coded.codes)
    norms, errors = (
        load(packed.coded.norms, panel * PANEL, PANEL),
        load(packed.coded.errors, panel * PANEL, PANEL),
    )
    measured = 0
    for hit in range(n_hits):
        at = np.uint32(scan.hits[hit])
        row = np.uint32(scan.listed[at])
        place = np.uint64(row - contest.first)
        squares = load(scan.squares, at * PANEL, PANEL)
        ceilings = sqrt(maximum(fma(norms + coded.norms[row], spread, squares), 0)) + errors
        reach = min(scan.reach[place], (lane_min(ceilings) + np.float32(2) * coded.errors[row]) * UP)
        scan.reach[place] = reach
        floors = lane_floors(packed, panel, squares)
        in_reach = floors <= reach
        contest.floors[group, place] = min(
            contest.floors[group, place], lane_min(where(in_reach, np.inf, floors))
        )
        store(scan.squares, at * PANEL, floors)
        passed = bits(in_reach)
        while passed:
            lane = np.uint64(lowest_bit(passed))
            passed &= passed - 1
            if contest.counts[place] == ENTRANTS:
                measured += settle(contest, np.int64(place))
            enter(contest, place, packed.center_in[np.uint64(panel * PANEL) + lane], scan.squares[at, lane])
    return measured


@inline
def _decide(contest: Contest, labels: NDArray, contested: NDArray) -> int:
    """Label each row that has entrants; return the distances measured."""
    n_contested = measured = 0
    for place in range(len(labels)):
        if contest.counts[place] > 1:
            drop_losers(contest, place)
        contested[n_contested] = place
        n_contested += contest.counts[place] > 1
    for at in range(-_ROWS_AHEAD, n_contested):
        if at + _ROWS_AHEAD < n_contested:
            prefetch_row(contest.rows, contest.first + contested[at + _ROWS_AHEAD])
        if at >= 0:
            measured += settle(contest, np.int64(contested[at]))
    for place in range(len(labels)):
        labels[place] = contest.entrants[place, 0] if contest.counts[place] else labels[place]
        contest.counts[place] = 0
    return measured


@kernel
def assign_panels(
    rows: NDArray,
    centers: NDArray,
    scale: float,
    coded: Codes,
    packed: Panels,
    groups: Groups,
    bounds: Bounds,
    afresh: bool,
    labels: NDArray,
    scratch: tuple[NDArray, ...],
) -> tuple[int, int]:
    """Update `labels` and `bounds`, which unless `afresh` hold for the centres before their drifts.

    Returns the (row, panel) pairs scanned and the distances measured.
    """
    listed, squares, panel_floors, hits, homes, counts, entrants, entrant_floors = scratch
    scanned = measured = 0
    for first in range(0, len(rows), CHUNK):
        chunk, own_labels = first // CHUNK % len(bounds.floors), labels[first : first + CHUNK]
        floors, reach = bounds.floors[chunk], bounds.reach[chunk]
        scan = Scan(listed, squares, panel_floors, hits, reach)
        contest = Contest(
            rows,
            centers,
            scale,
            first,
            coded.errors,
            groups.of_center,
            floors,
            reach,
            counts,
            entrants,
            entrant_floors,
        )
        if afresh:
            _start_afresh(floors, reach, homes, len(own_labels))
        else:
            _loosen(floors, reach, homes, own_labels, packed, groups)
        # Homes go first: they shorten the reach that the other groups are tested against.
        for turn in range(len(floors) * afresh, 2 * len(floors)):
            at_home, group = turn < len(floors), turn % len(floors)
            count = _list_rows(floors, group, at_home, homes, scan, first)
            if count == 0:
                continue
            for panel in range(group * groups.span, min((group + 1) * groups.span, len(packed.panels))):
                cold = panel == group * groups.span if at_home else afresh and panel == 0
                scan_panel(coded, packed, panel, scan, count, cold)
                n_hits = _lower_floors(floors[group], scan, count, first)
                measured += _enter_hits(coded, packed, panel, group, scan, n_hits, contest)
                scanned += count
        measured += _decide(contest, own_labels, hits)
    return scanned, measured
