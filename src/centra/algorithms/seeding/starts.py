"""The named ways to choose the first centres."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.seeding.greedy import greedy_seeds
from centra.algorithms.seeding.sampled import sampled_seeds, sampling_pays
from centra.data.dataset import Dataset

Start = Callable[[Dataset, int, np.random.Generator], NDArray]

_MOST_VALUES_AT_ONCE = 1 << 22


def seed_numbers(
    data: Dataset, n_clusters: int, rng: np.random.Generator, n_trials: int | None = None
) -> NDArray:
    """The rows that k-means++ picks. The method follows the data's shape, never where it lies."""
    seeds = sampled_seeds if sampling_pays(data.n_samples, data.n_features, n_clusters) else greedy_seeds
    return seeds(data, n_clusters, rng, n_trials)


def plus_plus(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
    return data.take(seed_numbers(data, n_clusters, rng))


def first_rows(data: Dataset, n_clusters: int, _: np.random.Generator) -> NDArray:
    return data.take(np.arange(n_clusters))


def uniform(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
    low, high = data.box()
    return rng.uniform(low, high, (n_clusters, data.n_features)).astype(data.dtype)


def _draw(data: Dataset, count: int, rng: np.random.Generator) -> NDArray:
    """Up to `count` row numbers, by weight and without replacement."""
    if not data.is_weighted:
        return rng.choice(data.n_samples, min(count, data.n_samples), replace=False)
    weights = data.weights()
    usable = np.flatnonzero(weights)
    return usable[np.argsort(np.log(rng.standard_exponential(len(usable))) - np.log(weights[usable]))[:count]]


def distinct_rows(data: Dataset, n_clusters: int, rng: np.random.Generator) -> NDArray:
    """Random rows, no two equal. If there are too few such rows, they repeat."""
    chosen = np.empty((0, data.n_features), data.dtype)
    count, step = n_clusters, max(_MOST_VALUES_AT_ONCE // data.n_features, n_clusters)
    while True:
        drawn = _draw(data, count, rng)
        for first in range(0, len(drawn), step):
            more = data.take(drawn[first : first + step]) + 0  # which turns -0.0 into 0.0
            rows = np.concatenate([chosen, more])
            _, places = np.unique(rows.view(np.dtype((np.void, rows.strides[0]))), return_index=True)
            chosen = rows[np.sort(places)[:n_clusters]]
            if len(chosen) == n_clusters:
                return chosen
        if len(drawn) < count:
            return np.resize(chosen, (n_clusters, data.n_features))
        count *= 8


STARTS: dict[str, Start] = {
    "k-means++": plus_plus,
    "random": distinct_rows,
    "first": first_rows,
    "uniform": uniform,
}
