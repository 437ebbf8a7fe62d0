"""Blocks of a SciPy sparse matrix, and their screen. The centres are dense."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centra.data.block import Block, Screen
from centra.data.checks import LARGEST_VALUE, bad_value, read_only
from centra.data.memory import aligned
from centra.data.threads import run_over_centers
from centra.kernels.pairs import Found
from centra.kernels.sparse import (
    WORD_COLUMNS,
    Outlined,
    Rows,
    Spread,
    book_sparse_moves,
    outline_centers,
    sparse_distances_to_own,
    spread_rows,
)
from centra.kernels.sparse_screen import (
    WIDTH,
    Table,
    all_sparse_distances,
    assign_sparse,
    transpose_centers,
    within_sparse,
)
from centra.kernels.sums import Sums
from centra.kernels.survey import magnitudes
from centra.kernels.two_centers import assign_sparse_to_two


def bad_entry(rows: Rows, at: int, first_row: int = 0) -> ValueError:
    row = int(np.searchsorted(rows.starts, at, side="right")) - 1
    return bad_value(rows.values[at], first_row + row, rows.columns[at])


class Digest:
    """What is worked out once for a set of centres, since it takes a pass over all their features."""

    def __init__(self, centers: NDArray, n_threads: int) -> None:
        self.centers, self.n_threads = centers, n_threads
        n_clusters, n_features = centers.shape
        self.outlined = Outlined(
            read_only(centers),
            np.full(-(-n_clusters // WIDTH) * WIDTH, np.inf),
            np.empty((n_clusters, -(-n_features // WORD_COLUMNS)), np.int64),
        )
        run_over_centers(partial(outline_centers, self.outlined), n_clusters, n_features, n_threads)

    def blank_columns(self, dtype: DTypeLike) -> NDArray:
        return aligned((self.centers.shape[1], len(self.outlined.norms)), dtype)

    def table(self, columns: NDArray) -> Table:
        """The centres, written by column into `columns`."""
        run_over_centers(
            partial(transpose_centers, self.outlined, columns),
            self.outlined.outlines.shape[1],
            WORD_COLUMNS * len(self.centers),
            self.n_threads,
        )
        lengths = np.sqrt(self.outlined.norms)
        lengths[len(self.centers) :] = 0
        return Table(columns, lengths, float(lengths.max()))

    @cached_property
    def precise_table(self) -> Table:
        return self.table(self.blank_columns(np.float64))

    def spread(self) -> Spread:
        return Spread(np.zeros(self.centers.shape[1]), np.zeros(self.outlined.outlines.shape[1], np.int64))


class SparsePlan:
    """The screens for sparse rows. The plan also lets the blocks of an operation share a digest."""

    def __init__(self, n_threads: int) -> None:
        self.n_threads = n_threads
        self.latest: Digest | None = None

    def digest(self, centers: NDArray) -> Digest:
        if (digest := self.latest) is None or digest.centers is not centers:
            digest = self.latest = Digest(centers, self.n_threads)
        return digest

    def fits(self, centers: NDArray) -> bool:
        return True

    def screen(self, centers: NDArray, *, follow: bool) -> Screen:
        return SparseTwoScreen(centers) if len(centers) == 2 else SparseScreen(centers, self.n_threads)


class SparseBlock(Block):
    def __init__(self, rows: Rows, n_features: int, first: int, weights: NDArray, plan: SparsePlan) -> None:
        super().__init__(first, len(rows.starts) - 1, weights)
        self.rows, self.n_features, self.plan = rows, n_features, plan

    def _own(self, entries: NDArray) -> NDArray:
        return entries[self.rows.starts[0] : self.rows.starts[-1]]

    def magnitudes(self) -> tuple[float, float]:
        values = self._own(self.rows.values)
        least, greatest = magnitudes(values[None])
        if not greatest <= LARGEST_VALUE:
            at = self.rows.starts[0] + np.argmin(np.abs(values, dtype=np.float64) <= LARGEST_VALUE)
            raise bad_entry(self.rows, at, self.first)
        return least, greatest

    def take(self, indices: NDArray) -> NDArray:
        out = np.zeros((len(indices), self.n_features), self.rows.values.dtype)
        spread_rows(self.rows, np.array(indices, np.int64), out)
        return out

    def box(self) -> NDArray:
        columns, values = self._own(self.rows.columns), self._own(self.rows.values)
        is_full = np.bincount(columns, minlength=self.n_features) == self.n_samples
        box = np.where(is_full, [[np.inf], [-np.inf]], 0).astype(values.dtype)
        np.minimum.at(box[0], columns, values)
        np.maximum.at(box[1], columns, values)
        return box

    def distances(self, centers: NDArray, labels: NDArray) -> NDArray:
        digest, out = self.plan.digest(centers), np.empty(self.n_samples)
        sparse_distances_to_own(self.rows, digest.outlined, labels, digest.spread(), out)
        return out

    def transform(self, centers: NDArray, out: NDArray) -> None:
        digest, squares = self.plan.digest(centers), np.empty(len(centers))
        all_sparse_distances(self.rows, digest.outlined, digest.precise_table, digest.spread(), squares, out)

    def _book_moves(self, booked: NDArray, sums: Sums) -> int:
        return book_sparse_moves(self.rows, self.n_features, self.weights, self.labels, booked, sums)


class SparseScreen(Screen):
    """Float32 dot products with all centres rule out nearly every one."""

    def __init__(self, centers: NDArray, n_threads: int) -> None:
        self.centers, self.digest = centers, Digest(centers, n_threads)
        self.table = self.digest.table(self.digest.blank_columns(np.float32))

    def move_to(self, centers: NDArray) -> None:
        self.centers, self.digest = centers, Digest(centers, self.digest.n_threads)
        self.table = self.digest.table(self.table.columns)

    def _search(self, block: SparseBlock) -> tuple[Any, ...]:
        floors = np.empty(len(self.table.lengths))
        return block.rows, self.digest.outlined, self.table, floors, self.digest.spread()

    def assign(self, block: SparseBlock) -> None:
        assign_sparse(*self._search(block), block.labels)

    def within(self, block: SparseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        return within_sparse(*self._search(block), limits, start, found)


class SparseTwoScreen(Screen):
    """For two centres, a table of WIDTH would be mostly padding."""

    def __init__(self, centers: NDArray) -> None:
        self.move_to(centers)

    def move_to(self, centers: NDArray) -> None:
        self.centers, self.digest = centers, Digest(centers, 1)
        self.gap = np.subtract(centers[1], centers[0], dtype=np.float64)

    def assign(self, block: SparseBlock) -> None:
        assign_sparse_to_two(block.rows, self.digest.outlined, self.gap, self.digest.spread(), block.labels)

    def within(self, block: SparseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        return self._general.within(block, limits, start, found)

    @cached_property
    def _general(self) -> SparseScreen:
        return SparseScreen(self.centers, 1)  # a screen that searches within limits is never moved
