"""Greedy k-means++: each seed is the best of a few rows drawn by their squared distance from the others."""

import math

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import read_only
from centra.data.dataset import Dataset
from centra.kernels.seeding.steps import draw_rows, seed_directly, seed_from_pool

#: Up to this much work (distances, times features plus 4), one kernel beats several passes from Python.
_DIRECT_WORK = 3e6
#: Candidates in a pool for each seed already chosen. Each lists about 1.5 / seeds of the rows, so this
#: trades memory against passes.
_POOL_PER_SEED = 2.5
_LARGEST_POOL = 2048
_SPARE_CANDIDATES = 1.3  # for those that are turned down


def default_trials(n_clusters: int) -> int:
    return 2 + int(math.log(n_clusters))


def greedy_seeds(
    data: Dataset, n_clusters: int, rng: np.random.Generator, n_trials: int | None = None
) -> NDArray:
    """The numbers of the chosen rows. If too few rows are distinct, the first seed repeats."""
    n_trials = n_trials or default_trials(n_clusters)
    weights = data.weights()
    seeds = np.empty(n_clusters, np.int64)
    shares = rng.random((n_clusters, n_trials))
    seeds[0] = _first_seed(data.n_samples, weights, shares[0, 0])
    if (
        data.n_samples * (n_clusters - 1) * n_trials * (data.n_features + 4) <= _DIRECT_WORK
        and n_clusters > 1
    ):
        seed_directly(read_only(data.all_rows()), weights, shares, seeds, np.empty((4, data.n_samples)))
    elif n_clusters > 1:
        _seed_in_pools(data, weights, n_trials, seeds, rng)
    return seeds


def _first_seed(n_samples: int, weights: NDArray, share: float) -> int:
    if not len(weights):
        return int(share * n_samples)
    drawn = np.empty(1, np.int64)
    draw_rows(np.ones(n_samples), weights, np.array([share]), np.empty(n_samples), drawn)
    return drawn[0]


def _seed_in_pools(
    data: Dataset, weights: NDArray, n_trials: int, seeds: NDArray, rng: np.random.Generator
) -> None:
    """Draw the candidates of many steps at once, so that one screened pass over the rows serves them all."""
    closest = data.distances_by(data.take(seeds[:1]), np.zeros(data.n_samples, np.int32))
    running, count = np.empty(data.n_samples), 1
    while count < len(seeds):
        wanted = min(
            _POOL_PER_SEED * count, _LARGEST_POOL, _SPARE_CANDIDATES * (len(seeds) - count) * n_trials
        )
        size = n_trials if wanted < 2 * n_trials else int(wanted)
        pool = np.empty(size, np.int64)
        total = draw_rows(closest, weights, rng.random(size), running, pool)
        if total == 0:
            seeds[count:] = seeds[0]
            return
        hurdles = rng.random(size) * closest[pool]
        pairs = data.within(data.take(pool), closest)
        count = seed_from_pool(pool, hurdles, pairs, closest, weights, total, n_trials, seeds, count)
        del pairs
