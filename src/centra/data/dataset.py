"""An ordered list of blocks, and the questions that the algorithms ask of it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.checks import NO_WEIGHTS, read_only
from centra.data.ledger import Ledger
from centra.kernels.seeding.pairs import Pairs

Result = TypeVar("Result")

#: Blocks start at multiples of this many rows, and inertia is added up in such runs, so that its bits
#: do not depend on how the rows were split among threads.
ROW_RUN = 512


class Totals(NamedTuple):
    ledger: Ledger  #: valid until the next `assign`
    changed: int  #: rows whose label differs from that of the last `assign`


class Costs(NamedTuple):
    inertia: float
    without_worst_row: float


class Dataset(ABC):
    """Rows somewhere. An answer depends only on the centres given, but comes sooner if they moved little."""

    n_samples: int
    n_features: int
    dtype: np.dtype  #: of its centres
    is_weighted: bool
    n_threads: int = 1  #: that one operation keeps busy in this process

    @abstractmethod
    def assign(self, centers: NDArray) -> Totals:
        """Give each row to its nearest centre, and add up the clusters."""

    @abstractmethod
    def map(
        self, operation: Callable[..., Result], *args: Any, labelled_by: NDArray | None = None
    ) -> list[Result]:
        """`operation(block, *args)` for each block in order, with labels set by the given centres, if any."""

    @abstractmethod
    def within(self, points: NDArray, limits: NDArray) -> Pairs:
        """For each point, the rows whose squared distance from it is below their entry in `limits`."""

    @abstractmethod
    def fork(self) -> "Dataset":
        """The same rows and packed copies, free to follow other centres."""

    def labels(self, centers: NDArray) -> NDArray:
        return np.concatenate(self.map(_labels, labelled_by=centers))

    def distances(self, centers: NDArray) -> NDArray:
        """Each row's squared distance from its nearest centre."""
        return np.concatenate(self.map(_distances, centers, labelled_by=centers))

    def nearest(self, centers: NDArray) -> tuple[NDArray, NDArray]:
        """Each row's nearest centre, and its distance (not squared)."""
        labels, distances = zip(*self.map(_nearest, centers, labelled_by=centers), strict=True)
        return np.concatenate(labels), np.concatenate(distances)

    def distances_by(self, centers: NDArray, labels: NDArray) -> NDArray:
        """Each row's squared distance from the centre that `labels` names."""
        return np.concatenate(self.map(_distances, centers, labels))

    def costs(self, centers: NDArray) -> Costs:
        return _added_up(self.map(_costs, centers, labelled_by=centers))

    def inertia_by(self, centers: NDArray, labels: NDArray) -> float:
        return _added_up(self.map(_costs, centers, labels)).inertia

    def transform(self, centers: NDArray) -> NDArray:
        """The distance from each row to each centre."""
        out = np.empty((self.n_samples, len(centers)), self.dtype)
        self.map(lambda block: block.transform(centers, out[block.first :][: block.n_samples]))
        return out

    def weights(self) -> NDArray:
        """Every row's weight, or nothing if all are 1."""
        return read_only(np.concatenate(self.map(_weights))) if self.is_weighted else NO_WEIGHTS

    def take(self, indices: NDArray) -> NDArray:
        """A dense copy of the given rows, in the dtype of the centres."""
        parts = self.map(_take, indices)
        rows = np.empty((len(indices), self.n_features), self.dtype)
        for places, part in parts:
            rows[places] = part
        return rows

    def all_rows(self) -> NDArray:
        """For small data only: all of it as one matrix, which must not be written to."""
        return self.take(np.arange(self.n_samples))

    def box(self) -> tuple[NDArray, NDArray]:
        """Each feature's least and greatest value."""
        corners = np.concatenate(self.map(_box))
        return corners.min(axis=0), corners.max(axis=0)


def joined(pieces: list[Pairs]) -> Pairs:
    if len(pieces) == 1:
        return pieces[0]
    offsets = np.cumsum([0] + [len(piece.rows) for piece in pieces[:-1]])
    starts = np.concatenate([piece.starts + offset for piece, offset in zip(pieces, offsets, strict=True)])
    return Pairs(
        starts, np.concatenate([p.rows for p in pieces]), np.concatenate([p.distances for p in pieces])
    )


def row_costs(block: Block, centers: NDArray, labels: NDArray | None = None) -> NDArray:
    """What each row adds to the inertia, by the block's own labels or those of the whole data set."""
    distances = _distances(block, centers, labels)
    return distances * block.weights if len(block.weights) else distances


def _labels(block: Block) -> NDArray:
    return block.labels


def _distances(block: Block, centers: NDArray, labels: NDArray | None = None) -> NDArray:
    own = block.labels if labels is None else labels[block.first : block.first + block.n_samples]
    return block.distances(centers, own)


def _nearest(block: Block, centers: NDArray) -> tuple[NDArray, NDArray]:
    return block.labels, np.sqrt(_distances(block, centers))


def _costs(block: Block, centers: NDArray, labels: NDArray | None = None) -> tuple[NDArray, float]:
    costs = row_costs(block, centers, labels)
    return np.add.reduceat(costs, np.arange(0, len(costs), ROW_RUN)), float(costs[costs.argmax()])


def _added_up(parts: list[tuple[NDArray, float]]) -> Costs:
    inertia = math.fsum(run for runs, _ in parts for run in runs.tolist())
    return Costs(inertia, inertia - max(worst for _, worst in parts))


def _weights(block: Block) -> NDArray:
    return block.weights


def _take(block: Block, indices: NDArray) -> tuple[NDArray, NDArray]:
    places = ((indices >= block.first) & (indices < block.first + block.n_samples)).nonzero()[0]
    return places, block.take(indices[places] - block.first)


def _box(block: Block) -> NDArray:
    return block.box()
