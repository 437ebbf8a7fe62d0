"""Seeds for large inputs: greedy k-means++ on a weighted sample that cannot miss a distant group.

It takes three passes, and three more each time that the seeds are so much better than the rough centres
behind the sample that a smaller group may have been hidden behind a larger one.
"""

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.sampling import sensitive_rows
from centra.algorithms.seeding.greedy import greedy_seeds
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset

_MOST_ROWS, _MOST_VALUES = 1 << 20, 1 << 28  # for greedy k-means++ on every row
_MOST_FEATURES = 1 << 13  # the sample is dense, and wider rows are mostly sparse
#: Rows drawn by each of the two shares: at least so many a centre, and more where rows are short.
_DRAWS_A_CENTER, _SHORT_DRAWS, _SHORT_VALUES = 16, 1 << 15, 1 << 22
_ROWS_A_DRAW = 8  # with fewer, the sample would be much of the data
#: A group that adds a cluster's worth of inertia is missed with probability e to the minus this.
_ENOUGH_HITS = 8
_MOST_SAMPLES = 8  # each uncovers groups hundreds of times nearer than the last


def _draws(n_features: int, n_clusters: int) -> int:
    return max(_DRAWS_A_CENTER * n_clusters, min(_SHORT_DRAWS, _SHORT_VALUES // n_features))


def sampling_pays(n_samples: int, n_features: int, n_clusters: int) -> bool:
    return (
        (n_samples > _MOST_ROWS or n_samples * n_features > _MOST_VALUES)
        and n_features <= _MOST_FEATURES
        and n_samples >= _ROWS_A_DRAW * _draws(n_features, n_clusters)
    )


def sampled_seeds(
    data: Dataset, n_clusters: int, rng: np.random.Generator, n_trials: int | None = None
) -> NDArray:
    """The numbers of the chosen rows."""
    draws = _draws(data.n_features, n_clusters)
    numbers = np.unique(rng.integers(data.n_samples, size=draws // 2))
    seeds, _ = _seeds_among(data, numbers, None, n_clusters, rng, n_trials=2)
    for _ in range(_MOST_SAMPLES):
        # A fork, because the bounds of the descent would otherwise group its centres by these.
        numbers, weights, inertia_a_draw = sensitive_rows(data.fork(), data.take(seeds), draws, rng)
        seeds, inertia = _seeds_among(data, numbers, weights, n_clusters, rng, n_trials)
        if inertia / n_clusters >= _ENOUGH_HITS * inertia_a_draw:
            break
    return seeds


def _seeds_among(
    data: Dataset,
    numbers: NDArray,
    weights: NDArray | None,
    n_clusters: int,
    rng: np.random.Generator,
    n_trials: int | None,
) -> tuple[NDArray, float]:
    """Seeds from the rows with these numbers, and the sample's estimate of their inertia."""
    scale = 1.0 if weights is None else float(weights.max())
    weights = None if weights is None else weights / scale
    rows, step = np.empty((len(numbers), data.n_features), data.dtype), _SHORT_VALUES // data.n_features
    for first in range(0, len(rows), step):  # `take` holds its rows twice
        rows[first : first + step] = data.take(numbers[first : first + step])
    sample = open_dataset(rows, n_clusters, weights, n_threads=data.n_threads)
    seeds = greedy_seeds(sample, n_clusters, rng, n_trials)
    return numbers[seeds], sample.costs(sample.take(seeds)).inertia * scale
