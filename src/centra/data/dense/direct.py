"""Labels straight from the caller's array, where blocks and packing would cost more than they save."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import FLOAT32, FLOAT64, LARGEST_VALUE, read_only
from centra.data.dense.screens.costs import cheapest_kind, plain_cost
from centra.data.opening import split_rows
from centra.data.threads import run_parallel
from centra.kernels.distance import nearest_by_brute_force

_FEW_ROWS = 16  # splitting these among threads would take longer than labelling them


def direct_labels(X: Any, centers: NDArray, n_threads: int | None) -> NDArray | None:
    """Each row's nearest centre; or None if a screen would be quicker, or if X needs a closer look."""
    if type(X) is not np.ndarray or X.shape[1:] != centers.shape[1:] or not centers.flags.carray:
        return None
    if X.dtype not in (FLOAT32, FLOAT64):
        return None
    (n_samples, n_features), n_clusters = X.shape, len(centers)
    if cheapest_kind(n_samples, n_features, n_clusters, centers.dtype, once=True) != "plain":
        return None
    labels = np.empty(n_samples, np.int32)

    def label(rows: NDArray, out: NDArray) -> bool:
        """Whether the values were all usable, which the sum of the distances shows."""
        return 0 < nearest_by_brute_force(read_only(np.ascontiguousarray(rows)), centers, out) < LARGEST_VALUE

    if n_samples <= _FEW_ROWS:
        return labels if label(X, labels) else None
    work = n_samples * plain_cost(n_features, n_clusters, centers.dtype)
    starts, threads = split_rows(n_samples, work, n_samples, n_threads)
    parts = [slice(first, first + starts.step) for first in starts]
    return labels if all(run_parallel(lambda part: label(X[part], labels[part]), parts, threads)) else None
