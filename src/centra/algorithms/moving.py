"""The update step: centres go to their clusters' means, and empty clusters are dealt with."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.dataset import Dataset
from centra.data.dense.sphere import unit_rows
from centra.data.ledger import Ledger

_NONE = np.empty(0, np.int64)


class Rules(NamedTuple):
    relocate: bool = True  #: whether an empty cluster takes a far row, or keeps its centre
    unit: bool = False  #: whether centres are scaled to length 1
    journal: Any = None  #: a checkpoint's, through which each descent then runs


class Move(NamedTuple):
    centers: NDArray
    sizes: NDArray
    relocated_rows: NDArray = _NONE
    refilled_clusters: NDArray = _NONE


class _FarRows(NamedTuple):
    numbers: NDArray
    distances: NDArray
    labels: NDArray
    weights: NDArray  #: 1 where the rows have none

    def pick(self, places: NDArray) -> "_FarRows":
        return _FarRows(*(column[places] for column in self))


def move(data: Dataset, centers: NDArray, ledger: Ledger, rules: Rules) -> Move:
    """Where the centres go, once `ledger` holds the sums of the rows nearest to each."""
    if np.count_nonzero(ledger.weights) == len(centers):
        moved = Move(ledger.means.copy(), ledger.sizes.copy())
    elif rules.relocate:
        moved = _relocate(data, centers, ledger)
    else:
        moved = Move(np.where(ledger.weights[:, None] > 0, ledger.means, centers), ledger.sizes.copy())
    return moved._replace(centers=on_sphere(moved.centers, centers)) if rules.unit else moved


def on_sphere(points: NDArray, before: NDArray) -> NDArray:
    """Each point scaled to length 1. One that is zero, or has not moved, stays as it was `before`."""
    directed = (points.any(axis=1) & (points != before).any(axis=1)).nonzero()[0]
    units = before.copy()
    units[directed] = unit_rows(points[directed], directed)
    return units


def _farthest(rows: _FarRows, count: int) -> _FarRows:
    """The `count` farthest rows, and the first at each of the `count` greatest distances.

    The second kind gets past a crowd of duplicates. Picking from each block first changes neither.
    """
    order = np.lexsort((rows.numbers, -rows.distances))
    steps = np.flatnonzero(np.diff(rows.distances[order], prepend=np.inf))
    return rows.pick(order[np.union1d(np.arange(min(count, len(order))), steps[:count])])


def _far_rows(block: Block, centers: NDArray, count: int) -> _FarRows:
    distances = block.distances(centers, block.labels)
    if len(block.weights):
        distances[block.weights == 0] = 0
    levels = np.unique(distances)
    places = np.flatnonzero((distances >= levels[-min(count, len(levels))]) & (distances > 0))
    weights = block.weights[places] if len(block.weights) else np.ones(len(places))
    return _farthest(_FarRows(block.first + places, distances[places], block.labels[places], weights), count)


def _relocate(data: Dataset, centers: NDArray, ledger: Ledger) -> Move:
    """Give each empty cluster a far row of its own, as long as that empties no other."""
    empty = np.flatnonzero(ledger.weights == 0)
    # Some of the far rows will be duplicates, or alone in their clusters.
    count = len(empty) + min(len(centers), 4 * len(empty))
    parts = data.map(_far_rows, centers, count, labelled_by=centers)
    far = _farthest(_FarRows(*map(np.concatenate, zip(*parts, strict=True))), count)
    rows = data.take(far.numbers)
    remaining = ledger.weights.copy()
    chosen: dict[bytes, int] = {}
    for place, row in enumerate(rows):
        label, weight = far.labels[place], far.weights[place]
        if (
            len(chosen) < len(empty)
            and row.tobytes() not in chosen
            and remaining[label] > weight * (1 + 1e-9)
        ):
            remaining[label] -= weight
            chosen[row.tobytes()] = place
    places = np.array(list(chosen.values()), np.int64)
    far, refilled = far.pick(places), empty[: len(places)]
    ledger = ledger.after_moving(
        rows[places], far.weights if data.is_weighted else far.weights[:0], far.labels, refilled
    )
    # With no row to spare, a copy of a live centre keeps the cluster on the data.
    live, means = ledger.weights > 0, ledger.means
    if not live.all():
        taken, stand_in = {mean.tobytes() for mean in means[live]}, means[live.argmax()]
        for spare in np.flatnonzero(~live):
            means[spare] = centers[spare] if centers[spare].tobytes() in taken else stand_in
    return Move(means, ledger.sizes, far.numbers, refilled)
