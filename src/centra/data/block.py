"""The seam between the algorithms and the rows."""

import copy
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from centra.kernels.seeding.pairs import ROWS_AT_ONCE, Found, Pairs, sort_by_point
from centra.kernels.sums import Sums

#: Pairs found before they are sorted: few enough to stay in the cache.
_PAIRS_AT_ONCE = 1 << 16


class Block(ABC):
    """A run of rows, and the labels that they were last given.

    All else that a block remembers is a cache: one that loses it gives the same answers.
    """

    def __init__(self, first: int, n_samples: int, weights: NDArray) -> None:
        self.first = first  #: the number of its first row in the whole data set
        self.n_samples = n_samples
        self.weights = weights  #: empty if every row weighs 1
        self.forget()

    def forget(self) -> None:
        self.labels = np.zeros(self.n_samples, np.int32)
        self.booked: NDArray | None = None  #: the labels as a ledger knows them
        self.notes: Any = None  #: what a screen noted for the next round

    def fork(self) -> Self:
        """The same rows and packed copies, with labels of its own."""
        twin = copy.copy(self)
        twin.forget()
        return twin

    def rest(self) -> None:  # noqa: B027
        """Called after each operation, to let go of what may not be kept."""

    def make_room(self) -> None:  # noqa: B027
        """Where memory is short, let go of all that it keeps."""

    @abstractmethod
    def magnitudes(self) -> tuple[float, float]:
        """The least non-zero and the greatest absolute value. Raises ValueError for an unusable one."""

    @abstractmethod
    def take(self, indices: NDArray) -> NDArray:
        """Some of its rows, as a dense float matrix."""

    @abstractmethod
    def box(self) -> NDArray:
        """Each feature's least and greatest value, (2, n_features)."""

    @abstractmethod
    def distances(self, centers: NDArray, labels: NDArray) -> NDArray:
        """Each row's squared distance from the centre that `labels` names."""

    @abstractmethod
    def transform(self, centers: NDArray, out: NDArray) -> None:
        """Write the distance from each row to each centre."""

    @abstractmethod
    def _book_moves(self, booked: NDArray, sums: Sums) -> int: ...

    def book(self, sums: Sums) -> int:
        """Patch the sums with the rows whose labels changed since the last booking; return how many."""
        if self.booked is None:
            self.booked = np.full(self.n_samples, -1, np.int32)
        return self._book_moves(self.booked, sums)

    def within(self, screen: "Screen", limits: NDArray) -> list[Pairs]:
        """For each of the screen's centres, the rows whose squared distance from it is below their limit."""
        n_points = len(screen.centers)
        room = min(_PAIRS_AT_ONCE, self.n_samples * n_points) + ROWS_AT_ONCE * n_points
        found = Found(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room))
        pieces, start = [], 0
        while start < self.n_samples:
            start, count = screen.within(self, limits, start, found)
            pieces.append(
                Pairs(np.zeros((1, n_points + 1), np.int64), np.empty(count, np.int32), np.empty(count))
            )
            sort_by_point(found, self.first, pieces[-1])
        return pieces


class Screen(ABC):
    """Centres, packed so that one kind of block can search them quickly. All give the same labels."""

    def __init__(self, centers: NDArray) -> None:
        self.centers = centers

    def move_to(self, centers: NDArray) -> None:
        """Follow the same number of centres to new places."""
        self.centers = centers

    @property
    def outgrown(self) -> bool:
        """Whether a fresh screen would now serve better."""
        return False

    @abstractmethod
    def assign(self, block: Any) -> None:
        """Set `block.labels` to each row's nearest centre."""

    @abstractmethod
    def within(self, block: Any, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        """Resume `Block.within` at `start` until `found` is full; return where to go on, and the count."""
