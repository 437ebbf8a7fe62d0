"""An order of the centres in which neighbours come together, so that one bound serves a run of them."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.wide.grouping import along_principal_axes


def neighbours_together(centers: NDArray, run: int) -> NDArray:
    """Split along the principal axis, again and again, into runs of `run` centres; only the last is short."""
    n_clusters, n_features = centers.shape
    gaps = centers - centers.mean(axis=0, dtype=np.float64)
    points = np.zeros((n_clusters, -(-n_features // 16) * 16), np.float32)
    points[:, :n_features] = gaps / (np.abs(gaps).max() or 1)
    order, positions = np.arange(n_clusters, dtype=np.int32), np.empty(n_clusters)
    n_runs = -(-n_clusters // run)
    for level in range((n_runs - 1).bit_length()):
        cuts = np.minimum((np.arange(2**level + 1) * n_runs >> level) * run, n_clusters)
        along_principal_axes(points, order, cuts, np.empty_like(points[0]), positions)
        order = order[np.lexsort((positions, np.arange(2**level).repeat(np.diff(cuts))))]
    return order
