"""A block of compressed rows."""

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.checks import LARGEST_VALUE, bad_value
from centra.data.sparse.digest import LatestDigest
from centra.kernels.rows.survey import magnitudes
from centra.kernels.sparse.rows import (
    Rows,
    book_sparse_moves,
    sparse_distances_to_own,
    spread_rows,
)
from centra.kernels.sparse.screen import (
    all_sparse_distances,
)
from centra.kernels.sums import Sums


def bad_entry(rows: Rows, at: int, first_row: int = 0) -> ValueError:
    row = int(np.searchsorted(rows.starts, at, side="right")) - 1
    return bad_value(rows.values[at], first_row + row, rows.columns[at])


class SparseBlock(Block):
    def __init__(
        self, rows: Rows, n_features: int, first: int, weights: NDArray, digests: LatestDigest
    ) -> None:
        super().__init__(first, len(rows.starts) - 1, weights)
        self.rows, self.n_features, self.digests = rows, n_features, digests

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
        digest, out = self.digests.of(centers), np.empty(self.n_samples)
        sparse_distances_to_own(self.rows, digest.outlined, labels, digest.spread(), out)
        return out

    def transform(self, centers: NDArray, out: NDArray) -> None:
        digest, squares = self.digests.of(centers), np.empty(len(centers))
        all_sparse_distances(self.rows, digest.outlined, digest.precise_table, digest.spread(), squares, out)

    def _book_moves(self, booked: NDArray, sums: Sums) -> int:
        return book_sparse_moves(self.rows, self.n_features, self.weights, self.labels, booked, sums)
