"""One fit for each number of clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.clustering import Clustering
from centra.fitting import fit


@dataclass(frozen=True)
class Sweeper:
    """Fits data and noise with the same effort, so that their inertias can be compared."""

    metric: str
    seed: int
    n_threads: int | None

    def sweep(
        self, rows: NDArray[np.floating], weights: NDArray[np.float64], ks: Sequence[int]
    ) -> list[Clustering]:
        """A clustering for each of the rising `ks`, none with a higher inertia than the one before."""
        fits: list[Clustering] = []
        for k in ks:
            found = self.fit(rows, weights, k)
            if fits and found.inertia > fits[-1].inertia:
                found = self.fit(rows, weights, k, init=_with_far_rows(fits[-1], rows, k))
            fits.append(found)
        return fits

    def fit(self, X: Any, weights: Any, k: int, init: Any = "k-means++") -> Clustering:
        return fit(
            X,
            k,
            sample_weight=weights,
            init=init,
            metric=self.metric,
            random_state=self.seed,
            n_threads=self.n_threads,
        )


def _with_far_rows(smaller: Clustering, rows: NDArray[np.floating], k: int) -> NDArray[np.floating]:
    """A start of k centres that already beats `smaller`: its centres and the rows that it serves worst."""
    _, distances = smaller.nearest(rows)
    farthest = np.argsort(-distances, kind="stable")[: k - len(smaller.centers)]
    return np.vstack([smaller.centers, rows[farthest]])
