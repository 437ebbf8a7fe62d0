"""Limits on cluster size: whether they can be met, and the search for a better optimum within them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.lloyd import Descent, descend
from centra.algorithms.moving import Rules
from centra.algorithms.refining.search import refined
from centra.algorithms.seeding.starts import Start
from centra.algorithms.size_limits.labels import limited
from centra.algorithms.size_limits.transport import Limits
from centra.data.dataset import Dataset
from centra.data.sparse.dataset import SparseDataset
from centra.kernels.refining.hartigan import MARGIN

#: Tables with a place for each pair of clusters take about 32 bytes a place.
MOST_CLUSTERS = 10_000
#: Trials at an effort of 1, and the most work for a round of each, in about tenths of a nanosecond.
_TRIALS, _TRIAL_WORK = 10, 2e9
#: A trial's descent stops early; only the winner's is finished.
_TRIAL_TOL = 1e-2


def checked_limits(size_min: int | None, size_max: int | None, n_samples: int, n_clusters: int) -> Limits:
    least, most = size_min or 0, n_samples if size_max is None else size_max
    if size_max is not None and least > most:
        raise ValueError(f"size_min={least} is more than size_max={most}")
    if least * n_clusters > n_samples:
        raise ValueError(
            f"{n_clusters} clusters of size_min={least} need {least * n_clusters} rows, but there are "
            f"{n_samples}; size_min can be {n_samples // n_clusters} at most"
        )
    if most * n_clusters < n_samples:
        raise ValueError(
            f"{n_clusters} clusters of size_max={most} hold {most * n_clusters} rows, but there are "
            f"{n_samples}; size_max must be at least {-(-n_samples // n_clusters)}"
        )
    if n_clusters > MOST_CLUSTERS:
        raise ValueError(f"size limits work for up to {MOST_CLUSTERS} clusters, not {n_clusters}")
    return Limits(least, min(most, n_samples))


class SizeLimits:
    """`free` labels each row by its nearest centre; `data` is the same rows, labelled within the limits."""

    def __init__(self, free: Dataset, X: Any, limits: Limits, rules: Rules, n_threads: int | None) -> None:
        self.free, self.limits = free, limits
        self.data = limited(free, X, limits, unit=rules.unit, n_threads=n_threads)

    def ignored_by(self, start: Start) -> Start:
        return lambda _, n_clusters, rng: start(self.free.fork(), n_clusters, rng)

    def refined(
        self,
        data: Dataset,
        best: Descent,
        rules: Rules,
        effort: float,
        max_iter: int,
        tol: float,
        rng: np.random.Generator,
    ) -> Descent:
        """As `refined`. It tries the best centres without limits, then moving one centre at a time."""
        if not best.is_refinable:
            return best
        width = len(data.rows.values) / data.n_samples if isinstance(data, SparseDataset) else data.n_features
        k = len(best.centers)
        work = k * (data.n_samples * (width + 16) + 16 * data.n_features + 4 * k * k)
        n_trials, leader = int(effort * min(_TRIALS, _TRIAL_WORK / work)), best

        def tried(centers: NDArray) -> Descent:
            found = descend(data, centers, rules, max_iter, max(tol, _TRIAL_TOL))
            return found if found.inertia < leader.inertia * (1 - MARGIN) else leader

        if n_trials or self.limits.hold_for(self.free.assign(best.centers).ledger.sizes):
            unlimited = descend(self.free, best.centers, rules, max_iter, tol)
            leader = tried(refined(self.free, unlimited, rules, effort, max_iter, tol, rng).centers)
        for _ in range(n_trials):
            leader = tried(_one_moved(data, leader.centers, rng))
        if leader is best:
            return best
        return descend(data, leader.centers, rules, max_iter, tol)._replace(n_iter=best.n_iter)


def _one_moved(data: Dataset, centers: NDArray, rng: np.random.Generator) -> NDArray:
    """The centres, with a random one moved to a row that is drawn by its cost."""
    running = np.cumsum(data.distances(centers) * (data.weights() if data.is_weighted else 1))
    moved = centers.copy()
    moved[rng.integers(len(centers))] = data.take(running.searchsorted(rng.random(1) * running[-1]))[0]
    return moved
