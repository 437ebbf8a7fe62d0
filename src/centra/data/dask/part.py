"""What a Dask worker holds: a run of the rows, and a cache of what it worked out about them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import read_only
from centra.data.dense.screens import DensePlan
from centra.data.dense.shards import Shards
from centra.data.local import LocalDataset
from centra.data.opening import dense_blocks, survey
from centra.kernels.seeding.pairs import Pairs

_FOLLOWERS = 2  # a fit, and whoever looks at one of its rounds; others start afresh


class Layout(NamedTuple):
    n_clusters: int
    unit: bool
    once: bool
    memory_a_row: float


class Surveyed(NamedTuple):
    """What all parts must agree on for their sums to add up exactly."""

    dtype: np.dtype
    greatest: float
    cutters: NDArray


class Asker(NamedTuple):
    name: str  #: of the data set, or the fork of it, that asks
    surveyed: Surveyed


class PartTotals(NamedTuple):
    limbs: NDArray
    sizes: NDArray
    changed: int


def added(*totals: PartTotals) -> PartTotals:
    return PartTotals(*map(sum, zip(*totals, strict=True)))  # type: ignore[arg-type]


def _equal(centers: NDArray | None, others: NDArray) -> bool:
    return centers is not None and centers.dtype == others.dtype and np.array_equal(centers, others)


@dataclass
class _Follower:
    """The part's labels, bounds and sums for one asker."""

    data: LocalDataset
    labelled_by: NDArray | None = None
    booked_by: NDArray | None = None

    def own(self, centers: NDArray) -> NDArray:
        """The very array that the labels came from, if it is equal: that is how `data` knows they hold."""
        if self.labelled_by is None or not _equal(self.labelled_by, centers):
            self.labelled_by = centers
        return self.labelled_by


class Part:
    """Each answer depends only on the question, so Dask may rebuild, copy or spill a part at any time."""

    def __init__(self, pieces: list[NDArray], weights: NDArray, first: int, layout: Layout) -> None:
        self._recipe = pieces, weights, first, layout
        self._rows, self._layout = Shards(pieces), layout
        n_clusters, unit, once, memory_a_row = layout
        weights, memory = read_only(np.array(weights, np.float64)), memory_a_row * len(self._rows)
        self._blocks, _ = dense_blocks(self._rows[:], first, weights, n_clusters, unit, once, 1, memory)
        self._followers: dict[str, _Follower] = {}
        self._plan: DensePlan | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, self._recipe

    def __sizeof__(self) -> int:
        # The scheduler weighs this when it thinks of moving the part.
        return self._rows.size * self._rows.dtype.itemsize

    @contextmanager
    def _following(self, asker: Asker) -> Iterator[_Follower]:
        with self._lock:
            # Out of the table while at work, so that a failed task leaves nothing half done.
            follower = self._followers.pop(asker.name, None) or self._new_follower(asker.surveyed)
            yield follower
            self._followers = dict([*self._followers.items(), (asker.name, follower)][-_FOLLOWERS:])

    def _new_follower(self, surveyed: Surveyed) -> _Follower:
        dtype, greatest, cutters = surveyed
        if self._plan is None:
            self._plan = DensePlan(
                self._blocks, self._layout.n_clusters, dtype, greatest, 1, once=self._layout.once
            )
        blocks = [block.fork() for block in self._blocks]
        return _Follower(LocalDataset(blocks, self._rows.shape[1], dtype, cutters, self._plan, 1))

    def magnitudes(self) -> tuple[float, float]:
        with self._lock:
            return survey(self._blocks, 1)

    def assign(self, asker: Asker, centers: NDArray, previous: NDArray | None) -> PartTotals:
        """`previous` are the centres of the asker's last assignment, which `changed` is counted from."""
        with self._following(asker) as follower:
            continues = previous is not None and len(previous) == len(centers)
            if previous is not None and continues and not _equal(follower.booked_by, previous):
                follower.data.assign(follower.own(previous))
            ledger, changed = follower.data.assign(follower.own(centers))
            follower.booked_by = centers
            changed = changed if continues else len(self._rows)
            return PartTotals(ledger.sums.limbs.copy(), ledger.sizes.copy(), changed)

    def map(
        self, asker: Asker, operation: Callable[..., Any], args: tuple[Any, ...], labelled_by: NDArray | None
    ) -> list[Any]:
        with self._following(asker) as follower:
            centers = None if labelled_by is None else follower.own(labelled_by)
            return follower.data.map(operation, *args, labelled_by=centers)

    def within(self, asker: Asker, points: NDArray, limits: NDArray) -> Pairs:
        """`limits` are those of the part's own rows."""
        with self._following(asker) as follower:
            return follower.data.within(points, limits)
