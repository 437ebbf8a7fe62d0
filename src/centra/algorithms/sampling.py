"""A weighted sample that cannot miss a distant group: sensitivity sampling (Feldman and Langberg 2011).

Given some centres, a row's chance is its share of the inertia plus its share of its cluster's weight, and a
drawn row weighs 1 / chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.dataset import Dataset
from centra.kernels.seeding.draws import draw_by_chance


class Sample(NamedTuple):
    numbers: NDArray
    weights: NDArray  #: that each row stands for
    inertia_a_draw: float


class _Odds(NamedTuple):
    inertia_a_draw: float
    weight_a_draw: NDArray  #: by cluster
    key: int


def sensitive_rows(data: Dataset, centers: NDArray, draws: int, rng: np.random.Generator) -> Sample:
    """About `draws` rows by each of the two shares."""
    weights = data.assign(centers).ledger.weights
    odds = _Odds(
        data.costs(centers).inertia / draws,
        np.where(weights > 0, weights * np.count_nonzero(weights) / draws, np.inf),
        int(rng.integers(2**63)),
    )
    drawn = data.map(_draw, centers, odds, labelled_by=centers)
    numbers, weights = map(np.concatenate, zip(*drawn, strict=True))
    return Sample(numbers, weights, odds.inertia_a_draw)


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
