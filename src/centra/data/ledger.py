"""Exact cluster sums, and the means that follow from them."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import read_only
from centra.data.memory.alignment import aligned
from centra.data.threads import run_in_parts
from centra.kernels.sums import RUN, Sums, book_moves, drain, take_means

_LOWEST_UNIT = -1000  # of a limb, as a power of two; keeps the cutters clear of subnormal numbers


class Bits(NamedTuple):
    """Some values are all multiples of 2**low, and at most 2**high in size."""

    low: int
    high: int

    @classmethod
    def of(cls, least: float, greatest: float, precision: int) -> "Bits":
        """For values of `precision` bits with these least non-zero and greatest sizes, and for 1."""
        low = math.frexp(least)[1] - precision if math.isfinite(least) else 0
        return cls(min(low, 0), max(math.frexp(greatest)[1], 0))


@lru_cache(maxsize=64)
def limb_cutters(n_samples: int, values: Bits, weights: Bits | None) -> NDArray:
    """The cutters for sums of up to `n_samples` values, or products of a value and a weight."""
    low, high = values if weights is None else (values.low + weights.low, values.high + weights.high)
    width = min(53 - (n_samples * (1 if weights is None else 2)).bit_length(), 50)
    units = [high - width]
    while units[-1] > max(low, _LOWEST_UNIT):
        units.append(units[-1] - width - 1)
    return read_only(np.ldexp(1.5, np.array(units) + 52))


class Ledger:
    """The sums of k clusters. Each thread books moves to its own lane, and `close` merges the lanes."""

    def __init__(self, shape: tuple[int, ...], dtype: np.dtype, cutters: NDArray, n_lanes: int = 1) -> None:
        n_clusters, n_features = shape
        self.lanes = [
            Sums(
                aligned((n_clusters, n_features // RUN + 1, len(cutters), RUN), np.float64, np.zeros),
                np.zeros(n_clusters, np.int64),
                np.zeros(n_clusters, bool),
                cutters,
            )
            for _ in range(n_lanes)
        ]
        self.sums = self.lanes[0]
        self.means = np.zeros(shape, dtype)  #: stale where the weight is 0
        self.weights = np.zeros(n_clusters)

    @property
    def sizes(self) -> NDArray:
        return self.sums.sizes

    def close(self, n_threads: int = 1) -> None:
        """Bring `means`, `weights` and `sizes` up to date with all that was booked."""
        run_in_parts(self._close, len(self.means), self.means.shape[1], n_threads)

    def _close(self, first: int, last: int) -> None:
        for lane in self.lanes[1:]:
            drain(lane, self.sums, first, last)
        take_means(self.sums, self.means, self.weights, first, last)

    def add(self, limbs: NDArray, sizes: NDArray) -> None:
        """Book the sums of other rows, cut by the same cutters."""
        self.sums.limbs[...] += limbs
        self.sums.sizes[...] += sizes
        self.sums.touched[...] = True

    def after_moving(self, rows: NDArray, weights: NDArray, sources: NDArray, goals: NDArray) -> "Ledger":
        """A closed copy in which the given rows have left their source clusters for their goals."""
        copy = Ledger(self.means.shape, self.means.dtype, self.sums.cutters)
        copy.add(self.sums.limbs, self.sizes)
        book_moves(
            read_only(rows), read_only(weights), goals.astype(np.int32), sources.astype(np.int32), copy.sums
        )
        copy.close()
        return copy
