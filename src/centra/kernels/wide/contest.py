"""Deciding among the few centres that the codes could not rule out for a row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import quick_squared_distance, squared_distance, sum_error
from centra.kernels.jit import inline, subroutine
from centra.kernels.rows.frame import TINY
from centra.kernels.wide.codes import DOWN, UP
from centra.kernels.wide.products import PANEL

#: A row with more entrants than this after a panel has them settled early, which leaves room for the next.
CROWD = 8
ENTRANTS = CROWD + PANEL


class Contest(NamedTuple):
    """One chunk of rows. From `floors` on, arrays go by a row's place in the chunk."""

    rows: NDArray
    centers: NDArray
    scale: float
    first: int  #: the chunk's first row
    errors: NDArray  #: each row's coding error
    group_of: NDArray
    floors: NDArray  #: (n_groups, CHUNK); a centre that loses leaves its floor here
    reach: NDArray
    counts: NDArray
    entrants: NDArray  #: (ENTRANTS, CHUNK) centres
    entrant_floors: NDArray


@inline
def enter(contest: Contest, place: int, center: int, floor: float) -> None:
    at = np.uint32(contest.counts[place])
    contest.entrants[at, place], contest.entrant_floors[at, place] = center, floor
    contest.counts[place] += 1


@inline
def _demote(contest: Contest, place: int, center: int, floor: float) -> None:
    group = np.uint32(contest.group_of[np.uint32(center)])
    contest.floors[group, place] = min(contest.floors[group, place], floor)


@inline
def drop_losers(contest: Contest, row_place: int) -> None:
    """Remove the entrants that are now out of reach."""
    place, kept = np.uint64(row_place), np.uint64(0)
    for at in range(contest.counts[place]):
        center, floor = contest.entrants[at, place], contest.entrant_floors[at, place]
        stays = floor <= contest.reach[place]
        _demote(contest, place, center, np.float32(np.inf) if stays else floor)
        contest.entrants[kept, place], contest.entrant_floors[kept, place] = center, floor
        kept += np.uint64(stays)
    contest.counts[place] = kept


@subroutine
def _break_tie(contest: Contest, row_place: int) -> None:
    place, least, best = np.uint64(row_place), np.inf, 0
    entrants, floors = contest.entrants[:, place], contest.entrant_floors[:, place]
    for at in range(contest.counts[place]):
        distance = squared_distance(
            contest.rows, contest.first + row_place, contest.centers, np.int64(entrants[at])
        )
        if distance < least or (distance == least and entrants[at] < entrants[best]):
            least, best = distance, at
    for at in range(contest.counts[place]):
        if at != best:
            _demote(contest, place, entrants[at], floors[at])
    entrants[0], floors[0], contest.counts[place] = entrants[best], floors[best], 1


@inline
def settle(contest: Contest, row_place: int) -> int:
    """Leave a row at most one entrant, the nearest; return how many were measured."""
    place, row = np.uint64(row_place), contest.first + row_place
    count, error = np.int64(contest.counts[place]), sum_error(contest.rows.shape[1])
    for at in range(count):
        square = quick_squared_distance(
            contest.rows, row, contest.centers, np.int64(contest.entrants[at, place])
        )
        distance = np.sqrt(square) * contest.scale
        contest.entrant_floors[at, place] = (distance * (1 - error) + contest.errors[row]) * DOWN
        contest.reach[place] = min(
            contest.reach[place], (distance * (1 + error) + contest.errors[row] + TINY) * UP
        )
    drop_losers(contest, row_place)
    if contest.counts[place] > 1:
        _break_tie(contest, row_place)
    return count


@subroutine
def thin_out(contest: Contest) -> int:
    """Leave no row more than CROWD entrants, measuring only if too few have dropped out of reach."""
    measured = 0
    for place in range(contest.entrants.shape[1]):
        if contest.counts[place] > CROWD:
            drop_losers(contest, place)
        if contest.counts[place] > CROWD:
            measured += settle(contest, place)
    return measured
