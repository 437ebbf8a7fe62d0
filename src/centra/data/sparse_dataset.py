"""Sparse blocks in this process. There may be more values in the centres than in the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.checks import as_weights, center_dtype
from centra.data.compressed import compressed_rows
from centra.data.dataset import Result, Totals
from centra.data.ledger import Ledger
from centra.data.local import LocalDataset
from centra.data.opening import cutters_for, split_rows, survey
from centra.data.sparse import SparseBlock, SparsePlan
from centra.data.threads import run_over_centers
from centra.kernels.sparse import Rows, spread_rows
from centra.kernels.sparse_screen import WIDTH

#: Nanoseconds to multiply one value by WIDTH centres, which is mostly a wait for memory.
_PRODUCT_COST = 3.0


class _OneLaneLedger(Ledger):
    """A lane for each thread would cost more to merge than sparse rows cost to book."""

    n_threads = 1

    def close(self) -> None:
        run_over_centers(self._close, len(self.means), self.means.shape[1], self.n_threads)


class SparseDataset(LocalDataset):
    blocks: Sequence[SparseBlock]
    rows: Rows  #: those of all the blocks

    def assign(self, centers: NDArray) -> Totals:
        self.map(lambda _: None, labelled_by=centers)
        if self._ledger is None or len(self._ledger.means) != len(centers):
            self._ledger = _OneLaneLedger(len(centers), self.n_features, self.dtype, self.cutters)
            self._ledger.n_threads = self.n_threads
            for block in self.blocks:
                block.booked = None
        changed = sum(block.book(self._ledger.sums) for block in self.blocks)
        self._ledger.close()
        return Totals(self._ledger, changed)

    def map(
        self, operation: Callable[..., Result], *args: Any, labelled_by: NDArray | None = None
    ) -> list[Result]:
        try:
            return super().map(operation, *args, labelled_by=labelled_by)
        finally:
            self.blocks[0].plan.latest = None  # the caller may now write to the centres

    def take(self, indices: NDArray) -> NDArray:
        rows = np.zeros((len(indices), self.n_features), self.dtype)
        spread_rows(self.rows, np.array(indices, np.int64), rows)
        return rows


def open_sparse(
    X: Any, n_clusters: int, sample_weight: Any, unit: bool, n_threads: int | None, centers: NDArray | None
) -> SparseDataset:
    """`open_dataset` for a SciPy sparse matrix."""
    rows = compressed_rows(X, unit=unit)
    n_samples, n_features = X.shape
    weights = as_weights(sample_weight, n_samples)
    work = (len(rows.values) + 8 * n_samples) * -(-n_clusters // WIDTH) * _PRODUCT_COST
    starts, threads = split_rows(n_samples, work, n_samples, n_threads)
    plan = SparsePlan(threads)
    blocks: list[Block] = [
        SparseBlock(
            rows._replace(starts=rows.starts[at : at + starts.step + 1]),
            n_features,
            at,
            weights[at : at + starts.step],
            plan,
        )
        for at in starts
    ]
    least, greatest = survey(blocks, threads)
    dtype = center_dtype(X.dtype)
    if centers is not None:
        dtype = np.promote_types(rows.values.dtype, centers.dtype)
        greatest = max(greatest, float(centers.max()), -float(centers.min()))
    cutters = cutters_for(n_samples, least, greatest, rows.values.dtype, weights)
    data = SparseDataset(blocks, n_features, dtype, cutters, plan, threads)
    data.rows = rows
    return data
