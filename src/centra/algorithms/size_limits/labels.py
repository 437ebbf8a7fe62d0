"""A data set whose labels keep size limits, so that Lloyd's loop and the ledger serve as they are."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.size_limits.transport import Limits, Problem, cheapest_assignment
from centra.data.block import Block, Screen
from centra.data.checks import read_only
from centra.data.dataset import Dataset
from centra.data.local import LocalDataset
from centra.data.memory.alignment import in_columns
from centra.data.sparse.dataset import SparseDataset
from centra.data.sparse.digest import Digest
from centra.data.threads import default_threads
from centra.kernels.seeding.pairs import Found
from centra.kernels.size_limits.row_costs import DenseCosts, SparseCosts
from centra.kernels.sparse.rows import Rows
from centra.kernels.sparse.screen import WIDTH

#: Old prices beyond this many times the inertia, as a far centre leaves them, round the costs too coarsely.
_DEAREST_PRICE = 4


def limited(data: Dataset, X: Any, limits: Limits, *, unit: bool, n_threads: int | None) -> Dataset:
    """The same rows, which were opened from X, labelled by the cheapest assignment within the limits."""
    if not isinstance(data, LocalDataset):
        raise ValueError("size_min and size_max need all rows in one process; compute the Dask input first")
    n_threads = n_threads or default_threads()
    if isinstance(data, SparseDataset):
        problem_for = partial(_sparse_problem, data.rows, data.weights(), n_threads)
    else:
        is_usable = isinstance(X, np.ndarray) and X.dtype == data.dtype and X.flags.c_contiguous
        rows = np.asarray(X) if is_usable and X.flags.aligned and not unit else data.all_rows()
        problem_for = partial(_dense_problem, read_only(rows), data.weights())
    twin = data.fork()
    twin.plan = _LimitedPlan(data, problem_for, limits, n_threads)
    return twin


def _dense_problem(rows: NDArray, weights: NDArray, centers: NDArray) -> Problem:
    costs = DenseCosts(rows, weights, centers, in_columns(centers, WIDTH, np.float64))
    return Problem(lambda: costs, len(rows), len(centers), 2 + centers.shape[1] // 6)


def _sparse_problem(rows: Rows, weights: NDArray, n_threads: int, centers: NDArray) -> Problem:
    digest, n_samples = Digest(centers, n_threads), len(rows.starts) - 1
    table = digest.precise_table
    return Problem(
        lambda: SparseCosts(rows, weights, digest.outlined, table, digest.spread()),
        n_samples,
        len(centers),
        4 + 2 * len(rows.values) // n_samples,
    )


class _LimitedPlan:
    def __init__(
        self, data: Dataset, problem_for: Callable[[NDArray], Problem], limits: Limits, n_threads: int
    ) -> None:
        self.data, self.problem_for, self.limits, self.n_threads = data, problem_for, limits, n_threads
        self.weights = data.weights()

    def fits(self, centers: NDArray) -> bool:
        return True

    def screen(self, centers: NDArray, *, follow: bool) -> Screen:
        return _LimitedScreen(self, centers)


class _LimitedScreen(Screen):
    """Solves for all rows at once, from the last round's prices, and hands each block its part."""

    def __init__(self, plan: _LimitedPlan, centers: NDArray) -> None:
        self.plan, self.centers = plan, centers
        self.labels, self.prices = self._solve(np.zeros(len(centers) + 1))

    def _solve(self, prices: NDArray) -> tuple[NDArray, NDArray]:
        plan = self.plan
        return cheapest_assignment(plan.problem_for(self.centers), plan.limits, prices, plan.n_threads)

    def _costs(self, labels: NDArray) -> NDArray:
        distances, weights = self.plan.data.distances_by(self.centers, labels), self.plan.weights
        return distances * weights if len(weights) else distances

    def move_to(self, centers: NDArray) -> None:
        self.centers = centers
        before = self._costs(self.labels)
        labels, prices = self._solve(self.prices)
        after = self._costs(labels)
        if np.abs(self.prices).max() > _DEAREST_PRICE * after.sum():
            labels, prices = self._solve(np.zeros_like(prices))
            after = self._costs(labels)
        self.prices = prices
        if (after - before).sum() < 0:  # otherwise ties and rounding could move rows about for ever
            self.labels = labels

    def assign(self, block: Block) -> None:
        block.labels[:] = self.labels[block.first : block.first + block.n_samples]

    def within(self, block: Block, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        raise TypeError("seeds are chosen on the rows without limits")
