"""Sparse blocks in this process. There may be more values in the centres than in the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.dataset import Result
from centra.data.ledger import Ledger
from centra.data.local import LocalDataset
from centra.data.sparse.block import SparseBlock
from centra.data.sparse.screens import SparsePlan
from centra.kernels.sparse.rows import Rows, spread_rows


class SparseDataset(LocalDataset):
    """`rows` are those of all the blocks."""

    def __init__(
        self, rows: Rows, blocks: Sequence[SparseBlock], dtype: np.dtype, cutters: NDArray, n_threads: int
    ) -> None:
        super().__init__(blocks, blocks[0].n_features, dtype, cutters, SparsePlan(n_threads), n_threads)
        self.rows, self._digests = rows, blocks[0].digests

    @property
    def _n_lanes(self) -> int:
        return 1  # a lane for each thread would cost more to merge than sparse rows cost to book

    def _label_and_book(self, screen: Screen | None, ledger: Ledger) -> int:
        if screen is not None:
            self._visit(lambda block, _: screen.assign(block))
        return sum(block.book(ledger.sums) for block in self.blocks)

    def map(
        self, operation: Callable[..., Result], *args: Any, labelled_by: NDArray | None = None
    ) -> list[Result]:
        try:
            return super().map(operation, *args, labelled_by=labelled_by)
        finally:
            self._digests.forget()  # the caller may now write to the centres

    def take(self, indices: NDArray) -> NDArray:
        rows = np.zeros((len(indices), self.n_features), self.dtype)
        spread_rows(self.rows, np.array(indices, np.int64), rows)
        return rows
