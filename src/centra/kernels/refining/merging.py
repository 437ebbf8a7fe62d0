"""Which clusters would cost least to merge."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import kernel


@kernel
def cheapest_partners(
    centers: NDArray, weights: NDArray, partners: NDArray, costs: NDArray, first: int, last: int
) -> None:
    """For clusters first..last, the other that it costs least to merge with (Ward's cost), and that cost."""
    for center in range(first, last):
        costs[center] = np.inf
        for other in range(len(centers)):
            harmonic = weights[center] / (weights[center] + weights[other]) * weights[other]
            cost = squared_distance(centers, center, centers, other) * harmonic
            if cost < costs[center] and other != center:
                costs[center], partners[center] = cost, other
