"""Seeds for large inputs: greedy k-means++ on a weighted sample that cannot miss a distant group.

This is sensitivity sampling (Feldman and Langberg 2011). Given rough centres, a row's chance is its share
of the inertia plus its share of its cluster's weight, and a drawn row weighs 1 / chance. It takes three
passes, and three more each time that the seeds are so much better than the rough centres that a smaller
group may have been hidden behind a larger one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.seeding.greedy import greedy_seeds
from centra.data.block import Block
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset
from centra.kernels.seeding.draws import draw_by_chance

_MOST_ROWS, _MOST_VALUES = 1 << 20, 1 << 28  # for greedy k-means++ on every row
_MOST_FEATURES = 1 << 13  # the sample is dense, and wider rows are mostly sparse
#: Rows drawn by each of the two shares: at least so many a centre, and more where rows are short.
_DRAWS_A_CENTER, _SHORT_DRAWS, _SHORT_VALUES = 16, 1 << 15, 1 << 22
_ROWS_A_DRAW = 8  # with fewer, the sample would be much of the data
#: A group that adds a cluster's worth of inertia is missed with probability e to the minus this.
_ENOUGH_HITS = 8
_MOST_SAMPLES = 8  # each uncovers groups hundreds of times nearer than the last


class _Odds(NamedTuple):
    inertia_a_draw: float
    weight_a_draw: NDArray  #: by cluster
    key: int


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
        rough, centers = data.fork(), data.take(seeds)
        weights = rough.assign(centers).ledger.weights
        odds = _Odds(
            rough.costs(centers).inertia / draws,
            np.where(weights > 0, weights * np.count_nonzero(weights) / draws, np.inf),
            int(rng.integers(2**63)),
        )
        drawn = rough.map(_draw, centers, odds, labelled_by=centers)
        del rough
        numbers, weights = map(np.concatenate, zip(*drawn, strict=True))
        seeds, inertia = _seeds_among(data, numbers, weights, n_clusters, rng, n_trials)
        if inertia / n_clusters >= _ENOUGH_HITS * odds.inertia_a_draw:
            break
    return seeds


def _draw(block: Block, centers: NDArray, odds: _Odds) -> tuple[NDArray, NDArray]:
    """The numbers of the block's rows in the sample, and the weight that each stands for."""
    chances = block.distances(centers, block.labels)
    block.make_room()  # for the sample
    with np.errstate(over="ignore"):
        weights = block.weights if len(block.weights) else 1.0
        chances = chances * weights / (odds.inertia_a_draw or np.inf)
        chances += weights / odds.weight_a_draw[block.labels]
    places = np.empty(block.n_samples, np.int64)
    places = places[: draw_by_chance(chances, block.first, odds.key, places)]
    own = block.weights[places] if len(block.weights) else 1.0
    return block.first + places, own / np.minimum(chances[places], 1)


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
