"""Rows in memory, for the algorithms that work on one part of them at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import as_matrix, as_weights, center_dtype, check_shape, is_sparse
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset
from centra.data.threads import default_threads, run_parallel

#: Bytes that one task gathers: enough to repay waking a thread, and soon done after Ctrl-C.
_BYTES_PER_TASK = 1 << 21
#: Rows are picked several times faster from a C-ordered array, but a large one is not worth a copy.
_MOST_BYTES_REORDERED = 1 << 27


class Room:
    """Memory for one copy of rows after another. Fresh pages would cost more than the copying does."""

    def __init__(self) -> None:
        self._rows = np.empty((0, 0))

    def like(self, matrix: NDArray, count: int) -> NDArray:
        if len(self._rows) < count:
            # Pages are only taken once written to, so there is no harm in asking for many.
            self._rows = np.empty((max(count, min(4 * count, len(matrix))), matrix.shape[1]), matrix.dtype)
        return self._rows[:count]


class Selection(NamedTuple):
    matrix: Any  #: a 2-D array, or compressed sparse rows
    weights: NDArray  #: empty if every row weighs 1
    n_threads: int | None

    @classmethod
    def of(cls, X: Any, sample_weight: Any, n_threads: int | None) -> "Selection":
        if is_sparse(X):
            check_shape(X.shape)
            matrix = X.tocsr()
        elif (matrix := as_matrix(X)).nbytes <= _MOST_BYTES_REORDERED:
            matrix = np.ascontiguousarray(matrix)
        return cls(matrix, as_weights(sample_weight, matrix.shape[0]), n_threads)

    @property
    def n_samples(self) -> int:
        return self.matrix.shape[0]

    @property
    def total_weight(self) -> float:
        return float(self.weights.sum()) if len(self.weights) else self.n_samples

    def pick(self, indices: NDArray, room: Room | None = None) -> "Selection":
        """A copy of the given rows, with their weights. It lasts until the `room` is used again."""
        weights = self.weights[indices] if len(self.weights) else self.weights
        return Selection(self._gathered(indices, room or Room()), weights, self.n_threads)

    def open(self, n_clusters: int) -> Dataset:
        """For many rounds: the data set keeps packed copies and bounds."""
        return open_dataset(self.matrix, n_clusters, self._given_weights, n_threads=self.n_threads)

    def open_once(self, n_clusters: int, dtype: np.dtype | None = None) -> Dataset:
        """For a pass or two, with centres at least as precise as `dtype`: the data set keeps no copies."""
        like = np.zeros((1, 1), dtype or center_dtype(self.matrix.dtype))
        return open_dataset(
            self.matrix, n_clusters, self._given_weights, n_threads=self.n_threads, centers=like
        )

    @property
    def _given_weights(self) -> NDArray | None:
        return self.weights if len(self.weights) else None

    def _gathered(self, indices: NDArray, room: Room) -> Any:
        matrix = self.matrix
        if is_sparse(matrix) or not matrix.flags.c_contiguous or not matrix.flags.aligned:
            return matrix[indices]  # `take` would first copy the whole of such an array
        rows = room.like(matrix, len(indices))
        step = max(_BYTES_PER_TASK // matrix[0].nbytes, 1)

        def gather(at: int) -> None:
            matrix.take(indices[at : at + step], axis=0, out=rows[at : at + step], mode="clip")

        n_threads = 1 if len(rows) <= step else self.n_threads or default_threads()
        run_parallel(gather, range(0, len(rows), step), n_threads)
        return rows


class Sampler:
    """Draws rows by weight, with replacement, at a cost that does not grow with their number."""

    def __init__(self, rows: Selection, rng: np.random.Generator) -> None:
        self.rows, self.rng = rows._replace(weights=rows.weights[:0]), rng
        self.running, self.room = np.cumsum(rows.weights), Room()

    def draw(self, count: int) -> Selection:
        """Rows with no weights, which last until the next draw."""
        shares = self.rng.random(count)
        if len(self.running):
            indices = np.searchsorted(self.running, shares * self.running[-1], side="right")
        else:
            indices = (shares * self.rows.n_samples).astype(np.int64)
        return self.rows.pick(indices, self.room)
