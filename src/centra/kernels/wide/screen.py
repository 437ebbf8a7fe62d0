"""Assignment for many features: group bounds pick the (row, panel) pairs, codes screen them.

Each row keeps a floor for every group of centres, as in Yinyang k-means (Ding et al. 2015). The rows that
a group may still matter to are listed, so that the products run on full batches.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import prefetch_row
from centra.kernels.jit import inline, kernel
from centra.kernels.simd.lists import append_lanes
from centra.kernels.simd.operations import (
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
from centra.kernels.wide.codes import DOWN, UP, Codes, Panels, product_error
from centra.kernels.wide.contest import CROWD, Contest, drop_losers, enter, settle, thin_out
from centra.kernels.wide.panel_scan import CHUNK, Scan, lane_floors, pad, scan_panel
from centra.kernels.wide.products import PANEL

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
def _list_by_home(floors: NDArray, homes: NDArray, first: int, ends: NDArray, listed: NDArray) -> None:
    """List the rows by home, group g's up to ends[g + 1], and reset their floors there."""
    for group in range(len(floors) + 2):
        ends[group] = 0
    for at in range(CHUNK):
        ends[np.uint32(homes[at] + 2)] += 1
    ends[0], ends[1] = CHUNK - ends[1], 0  # the homeless go last, where they serve as padding
    for group in range(len(floors)):
        ends[group + 2] += ends[group + 1]
    for at in range(CHUNK):
        home = np.uint32(homes[at] + 1)
        listed[np.uint32(ends[home])] = first + at
        ends[home] += 1
    ends[0] = 0
    for at in range(ends[len(floors)]):
        place = np.uint32(listed[at] - first)
        floors[np.uint32(homes[place]), place] = np.inf
    pad(listed, ends[len(floors)], first)


@inline
def _list_visitors(floors: NDArray, group: int, homes: NDArray, first: int, scan: Scan) -> int:
    """List the rows of other homes that have `group` within reach, and reset their floors for it."""
    count = 0
    for at in range(0, CHUNK, 16):
        floor = load(floors, group * CHUNK + at, 16)
        wanted = (load(homes, at, 16) != group) & (floor <= load(scan.reach, at, 16))
        store(floors, group * CHUNK + at, where(wanted, np.inf, floor))
        count = append_lanes(scan.listed, count, bits(wanted), first + at)
    pad(scan.listed, count, first)
    return count


@inline
def _lower_floors(floors: NDArray, listed: NDArray, count: int, first: int, scan: Scan) -> int:
    """Record the panel's floor for the rows that it cannot win; list the others as hits."""
    n_hits = np.uint64(0)
    for at in range(count):
        place, floor = np.uint64(listed[at] - first), scan.floors[at]
        hit = floor <= scan.reach[place]
        floors[place] = min(floors[place], np.float32(np.inf) if hit else floor)
        scan.hits[n_hits] = at
        n_hits += np.uint64(hit)
    return np.int64(n_hits)


@inline
def _tighten(
    coded: Codes,
    packed: Panels,
    panel: int,
    listed: NDArray,
    n_hits: int,
    first: int,
    floors: NDArray,
    scan: Scan,
) -> None:
    """Shorten each hit's reach, turn its squares into floors, and record the least that is out of reach."""
    spread = np.float32(2.5) * product_error(coded.codes)
    norms = load(packed.coded.norms, panel * PANEL, PANEL)
    errors = load(packed.coded.errors, panel * PANEL, PANEL)
    for hit in range(n_hits):
        at = np.uint32(scan.hits[hit])
        row, squares = np.uint32(listed[at]), load(scan.squares, at * PANEL, PANEL)
        ceilings = sqrt(maximum(fma(norms + coded.norms[row], spread, squares), 0)) + errors
        place, ceiling = np.uint64(row - first), (lane_min(ceilings) + np.float32(2) * coded.errors[row]) * UP
        scan.reach[place] = min(scan.reach[place], ceiling)
        store(scan.squares, at * PANEL, lane_floors(packed, panel, squares))
    for hit in range(n_hits):
        at = np.uint32(scan.hits[hit])
        place, lanes = np.uint64(listed[at] - first), load(scan.squares, at * PANEL, PANEL)
        floors[place] = min(floors[place], lane_min(where(lanes <= scan.reach[place], np.inf, lanes)))


@inline
def _enter_hits(centers: NDArray, listed: NDArray, n_hits: int, scan: Scan, contest: Contest) -> int:
    """Enter the panel's `centers` that are within each hit's reach; return the most that a row now has."""
    most = np.int32(0)
    for hit in range(n_hits):
        at = np.uint32(scan.hits[hit])
        place = np.uint64(listed[at] - contest.first)
        passed = bits(load(scan.squares, at * PANEL, PANEL) <= scan.reach[place])
        while passed:
            lane = np.uint64(lowest_bit(passed))
            passed &= passed - 1
            enter(contest, place, centers[lane], scan.squares[at, lane])
        most = max(most, contest.counts[place])
    return most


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
        labels[place] = contest.entrants[0, place] if contest.counts[place] else labels[place]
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
    visitors, squares, panel_floors, hits, by_home, ends, homes, counts, entrants, entrant_floors = scratch
    scanned = measured = 0
    for first in range(0, len(rows), CHUNK):
        chunk, own_labels = first // CHUNK % len(bounds.floors), labels[first : first + CHUNK]
        floors, reach = bounds.floors[chunk], bounds.reach[chunk]
        scan = Scan(visitors, squares, panel_floors, hits, reach)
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
            _list_by_home(floors, homes, first, ends, by_home)
        # Homes go first: they shorten the reach that the other groups are tested against.
        for turn in range(len(floors) * afresh, 2 * len(floors)):
            group = turn % len(floors)
            if turn < len(floors):
                listed, count = by_home[ends[group] :], np.int64(ends[group + 1] - ends[group])
            else:
                listed, count = visitors[0:], _list_visitors(floors, group, homes, first, scan)
            if count == 0:
                continue
            for panel in range(group * groups.span, min((group + 1) * groups.span, len(packed.panels))):
                scan_panel(coded, packed, panel, listed, count, scan)
                n_hits = _lower_floors(floors[group], listed, count, first, scan)
                _tighten(coded, packed, panel, listed, n_hits, first, floors[group], scan)
                if _enter_hits(packed.center_in[panel * PANEL :], listed, n_hits, scan, contest) > CROWD:
                    measured += thin_out(contest)
                scanned += count
        measured += _decide(contest, own_labels, hits)
    return scanned, measured
