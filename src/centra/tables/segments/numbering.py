"""Number clusters by falling size."""

from dataclasses import replace

import numpy as np

from centra.clustering import Clustering


def number_by_size(
    clustering: Clustering, points: np.ndarray, n_threads: int | None = None
) -> tuple[Clustering, np.ndarray]:
    """Return the clustering with its largest cluster first, and each point's distance to its centre.

    A tie goes to the lowest number, so renumbering can move a point. Points are therefore assigned again
    until the order holds. That ends, because a tie only ever moves a point to a larger cluster.
    """
    clustering = _sorted_by_size(clustering, clustering.labels)
    if has_size_limits(clustering):  # these labels need not be the nearest centres
        return clustering, _distances_to_own_centres(clustering, points)
    while True:
        labels, distances = clustering.nearest(points, n_threads=n_threads)
        if np.array_equal(labels, clustering.labels):
            return clustering, distances
        clustering = _sorted_by_size(clustering, labels)


def has_size_limits(clustering: Clustering) -> bool:
    return clustering.size_min is not None or clustering.size_max is not None


def _sorted_by_size(clustering: Clustering, labels: np.ndarray) -> Clustering:
    sizes = np.bincount(labels, minlength=len(clustering.centers))
    order = np.argsort(-sizes, kind="stable")
    new_number = np.argsort(order).astype(labels.dtype)
    return replace(
        clustering, centers=clustering.centers[order], labels=new_number[labels], sizes=sizes[order]
    )


def _distances_to_own_centres(clustering: Clustering, points: np.ndarray) -> np.ndarray:
    distances = np.empty(len(points))
    for cluster in np.flatnonzero(clustering.sizes):
        members = clustering.labels == cluster
        alone = replace(clustering, centers=clustering.centers[[cluster]])
        distances[members] = alone.nearest(points[members], n_threads=1)[1]
    return distances
