"""Many rows as a few weighted means. A search on those is quick, and ranks optima much as the rows would."""

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.sampling import sensitive_rows
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset

#: Means for each centre. More follow the clusters' edges better, but cost more to find and to search.
_MEANS_A_CLUSTER = 24
#: With fewer rows a summary saves little, and with more features its cells are as wide as the clusters.
_FEWEST_ROWS, _FEWEST_ROWS_A_CLUSTER, _MOST_FEATURES = 8000, 128, 64
#: With more, the one pass over so many cells would outlast the descent, and keep Ctrl-C waiting.
_MOST_CLUSTERS = 256


def summary_pays(data: Dataset, n_clusters: int) -> bool:
    fewest_rows = max(_FEWEST_ROWS, _FEWEST_ROWS_A_CLUSTER * n_clusters)
    return (
        data.n_samples >= fewest_rows and data.n_features <= _MOST_FEATURES and n_clusters <= _MOST_CLUSTERS
    )


def summarised(data: Dataset, centers: NDArray, rng: np.random.Generator) -> Dataset:
    """The means of the cells around the centres and around some rows, which are denser where the cost is."""
    sample = sensitive_rows(data, centers, _MEANS_A_CLUSTER * len(centers) // 2, rng)
    sites, cells = np.unique(np.concatenate([centers, data.take(sample.numbers)]), axis=0), data.fork()
    cells.map(_nothing, labelled_by=sites)  # unlike `assign`, this keeps no bounds for later rounds
    ledger = cells.assign(sites).ledger
    weights = ledger.weights / ledger.weights.max()
    return open_dataset(
        ledger.means[weights > 0], len(centers), weights[weights > 0], n_threads=data.n_threads
    )


def _nothing(_: object) -> None:
    pass
