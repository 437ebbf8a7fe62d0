"""One fit for each number of clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.clustering import Clustering
from centra.data.threads import run_parallel
from centra.fitting import fit
from centra.quality.choosing.splitting import split_clusters


@dataclass(frozen=True)
class Sweeper:
    """Fits data and noise with the same effort, so that their inertias can be compared."""

    metric: str
    seed: int
    n_threads: int | None
    memory: float | str | None = None

    def sweep(
        self, rows: NDArray[np.floating], weights: NDArray[np.float64], ks: Sequence[int]
    ) -> list[Clustering]:
        """A clustering for each of the rising `ks`, none with a higher inertia than the one before."""
        alone = replace(self, n_threads=1)  # a sample is too small to split, so the fits run side by side
        fits = run_parallel(lambda k: alone.fit(rows, weights, k), ks, self.n_threads)
        for index, k in enumerate(ks[1:], start=1):
            # A fresh fit can miss what one cut of the fit before would find, and so hide a cluster.
            start, gain = split_clusters(rows, weights, fits[index - 1].labels, k)
            if len(start) == k and fits[index - 1].inertia - gain < fits[index].inertia:
                grown = self.fit(rows, weights, k, init=start)
                fits[index] = min(fits[index], grown, key=lambda found: found.inertia)
        return fits

    def fit(self, X: Any, weights: Any, k: int, init: Any = "k-means++", refine: bool = True) -> Clustering:
        return fit(
            X,
            k,
            sample_weight=weights,
            init=init,
            refine=refine,
            metric=self.metric,
            random_state=self.seed,
            n_threads=self.n_threads,
            memory=self.memory,
        )
