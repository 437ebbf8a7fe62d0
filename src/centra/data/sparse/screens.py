"""The ways to search centres for sparse rows."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.sparse.block import SparseBlock
from centra.data.sparse.digest import Digest
from centra.kernels.seeding.pairs import Found
from centra.kernels.sparse.screen import (
    assign_sparse,
    assign_sparse_to_two,
    within_sparse,
)


class SparsePlan:
    def __init__(self, n_threads: int) -> None:
        self.n_threads = n_threads

    def fits(self, centers: NDArray) -> bool:
        return True

    def screen(self, centers: NDArray, *, follow: bool) -> Screen:
        return SparseTwoScreen(centers) if len(centers) == 2 else SparseScreen(centers, self.n_threads)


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
