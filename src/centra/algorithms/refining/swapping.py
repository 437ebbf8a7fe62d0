"""Single-row moves and swaps of one centre at a time, for data small enough to hold as one matrix."""

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import read_only
from centra.data.dataset import Dataset
from centra.kernels.refining.hartigan import SPAN, Clusters
from centra.kernels.refining.swaps import Memory, Prospects, search_swaps

_DRAWS = 12  # the most clusters, or rows, that compete for a place in one swap
#: Work is counted in units of about a nanosecond. One call does no more than this, so that Ctrl-C gets in.
_WORK_AT_ONCE = 2e8
_MOST_ROWS, _MOST_VALUES, _MOST_SWEEP_WORK = 1 << 17, 1 << 23, 3e9
_WORTHWHILE = 1e-4  # of the inertia, for a third of the budget
_FAILURES_PER_CLUSTER = 40  # swaps without a new best, before giving up


def is_small(data: Dataset, n_clusters: int) -> bool:
    """Whether a float64 copy of the rows, and a sweep over all their distances, come cheap."""
    n_samples, n_features = data.n_samples, data.n_features
    sweep_work = n_samples * n_clusters * (n_features + 5)
    return (
        n_samples <= _MOST_ROWS and n_samples * n_features <= _MOST_VALUES and sweep_work <= _MOST_SWEEP_WORK
    )


def swapped(data: Dataset, centers: NDArray, effort: float, rng: np.random.Generator) -> NDArray:
    """The means of a partition no worse than that of `centers`."""
    ledger = data.assign(centers).ledger
    if not ledger.weights.all():
        return centers
    rows, labels = data.all_rows(), np.asarray(data.labels(centers))
    weights = data.weights() if data.is_weighted else np.ones(len(rows))
    # With each cluster's rows together, the search's branches and reads become predictable.
    order = np.argsort(labels.astype(np.min_scalar_type(len(centers))), kind="stable")
    order = order[weights[order] > 0]
    # Means are updated in place, which is accurate only near the origin.
    origin = centers[ledger.weights.argmax()].astype(np.float64)
    rows, labels, weights = read_only(rows[order] - origin), labels[order], weights[order]
    clusters, memory = _clusters(labels, len(centers), data.n_features)
    firsts = np.searchsorted(labels, np.arange(len(centers)))
    sums = np.add.reduceat(rows * weights[:, None] if data.is_weighted else rows, firsts)
    clusters.means[:], clusters.weights[: len(centers)] = sums / ledger.weights[:, None], ledger.weights
    clusters.columns[:, : len(centers)] = clusters.means.T
    _search(rows, weights, clusters, memory, effort, rng)
    return (memory.best[: centers.size].reshape(centers.shape) + origin).astype(data.dtype)


def _clusters(labels: NDArray, n_clusters: int, n_features: int) -> tuple[Clusters, Memory]:
    """Blank clusters as views of two arrays, so that a failed swap is undone by copying those back."""
    width, size = -(-n_clusters // SPAN) * SPAN, n_clusters * n_features
    numbers, reals = np.concatenate([labels, labels]), np.ones(size + width * n_features + width + 2)
    means, columns = reals[:size].reshape(n_clusters, -1), reals[size : -width - 2].reshape(-1, width)
    columns[:], reals[-2:] = np.inf, 0
    clusters = Clusters._make((*numbers.reshape(2, -1), means, columns, reals[-width - 2 : -2], reals[-2:]))
    return clusters, Memory(numbers, reals, numbers.copy(), reals.copy(), reals.copy())


def _search(
    rows: NDArray,
    weights: NDArray,
    clusters: Clusters,
    memory: Memory,
    effort: float,
    rng: np.random.Generator,
) -> None:
    (n_samples, n_features), n_clusters = rows.shape, len(clusters.means)
    # A few times the cost of a plain fit, and enough more for a tiny problem to reach its optimum. Few
    # centres have few places to be.
    floor = (1.2e6 + 4e6 * min(1, 200 / n_samples) ** 2) * min(1, n_clusters / 10)
    each_row = min(1.6 * n_clusters, n_clusters + 12) * (11 + 0.5 * min(n_features, 64))
    budget = effort * min(floor + n_samples * each_row, 1e9)
    at_once = min(max(budget / 3, effort * floor * 2), _WORK_AT_ONCE)
    patience = int(min(effort * _FAILURES_PER_CLUSTER * (n_clusters + 2), 1e9))
    prospects = Prospects(*np.empty((3, n_samples)), *np.empty((2, n_clusters)))
    least = np.inf
    while budget > 0:
        portion = min(budget, at_once)
        shares = rng.random((min(int(portion / (8 * n_samples)), 3 * patience, 1 << 14) + 2, 2 + 2 * _DRAWS))
        stirred = np.zeros(n_clusters, np.int64)
        before = least
        least, work = search_swaps(
            rows, weights, clusters, memory, prospects, stirred, shares, portion, patience, least
        )
        budget = budget - work if least < before * (1 - _WORTHWHILE / effort) else 0
