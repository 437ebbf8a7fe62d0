"""Each row's distances to whole clusters, without holding all distances at once."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import is_sparse, read_only, row_dtype
from centra.data.threads import run_parallel
from centra.kernels import silhouette as kernels
from centra.quality.inputs import CELLS_AT_ONCE

# The kernel scales the widest distance to here: high, to leave room below, yet its square fits float32.
WIDEST = 2.0**60
# Squares of distances this much smaller than the widest would lose digits in float32.
NARROWEST_SHARE = 2.0**-90
# One cluster's work is cut into at most this many tasks, whatever the threads, so sums keep their order.
MOST_TASKS = 64
# Fewer multiplications than this are not worth a task.
TASK_WORK = 4_000_000
# The kernel pays for each pair of clusters, which outweighs its speed where they are many and tiny.
MANY_CLUSTERS, FEW_MEMBERS = 500, 4
SCIPY_NAMES = {"manhattan": "cityblock", "l1": "cityblock", "l2": "euclidean"}


class DistanceSums(NamedTuple):
    own: NDArray[np.float64]  # each row's weighted sum of distances to its own cluster
    to_next: NDArray[np.float64]  # its weighted mean distance to the nearest other cluster


def distance_sums(
    X: Any,
    labels: np.ndarray,
    weights: np.ndarray,
    metric: Any,
    n_threads: int | None,
    options: dict[str, Any],
) -> DistanceSums:
    """Both results share an arbitrary unit. Labels run from 0 without a gap; weights are at most 1."""
    metric = SCIPY_NAMES.get(metric, metric)
    n_clusters = labels.max() + 1
    is_fragmented = n_clusters > MANY_CLUSTERS and len(labels) < FEW_MEMBERS * n_clusters
    if metric == "euclidean" and not options and not is_sparse(X) and not is_fragmented:
        rows = read_only(np.ascontiguousarray(X, row_dtype(X.dtype)))
        sums = _by_kernel(rows, labels, weights, n_threads)
        if sums is not None:
            return sums
    return _by_strips(X, labels, weights, metric, n_threads, options)


def _by_kernel(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray, n_threads: int | None
) -> DistanceSums | None:
    """Measure each cluster against itself and all larger ones; None where float32 lacks the range.

    Small clusters go first so that a cluster's sums, one for each member and later cluster, number at most n.
    """
    sizes = np.bincount(labels)
    order = np.lexsort((labels, sizes[labels]))
    bounds = np.append(0, np.cumsum(np.sort(sizes)))
    rows = kernels.Rows(X, order, weights[order])
    widest = max(float(X.max()) - float(X.min()), 1e-280) * math.sqrt(X.shape[1])
    scale = math.ldexp(WIDEST, -math.frexp(widest)[1])
    totals = np.add.reduceat(rows.weights, bounds[:-1])
    strips = _strips(bounds)
    own, to_next = np.zeros(len(X)), np.full(len(X), np.inf)
    for cluster, (start, stop) in enumerate(pairwise(bounds)):
        panel = kernels.pack(rows, start, stop, scale)
        if _lacks_range(rows, panel):
            return None
        to_cluster, from_members = _against_later(rows, panel, strips[strips[:, 2] >= cluster], n_threads)
        own[start:stop] = to_cluster[start:stop] + from_members[0]
        np.minimum(to_next[stop:], to_cluster[stop:] / totals[cluster], out=to_next[stop:])
        later = (from_members[1:] / totals[cluster + 1 :, None]).min(axis=0, initial=np.inf)
        np.minimum(to_next[start:stop], later, out=to_next[start:stop])
    original = np.argsort(order)
    return DistanceSums(own[original], to_next[original])


def _strips(bounds: np.ndarray) -> np.ndarray:
    """The start, stop and cluster of runs of rows that stay within one cluster."""
    return np.array(
        [
            (start, min(start + kernels.STRIP, stop), cluster)
            for cluster, (first, stop) in enumerate(pairwise(bounds))
            for start in range(first, stop, kernels.STRIP)
        ]
    )


def _lacks_range(rows: kernels.Rows, panel: kernels.Panel) -> bool:
    if max(panel.tiles.max(), -panel.tiles.min()) > WIDEST * NARROWEST_SHARE:
        return False
    return bool(np.ptp(rows.X[rows.order[panel.start : panel.stop]], axis=0).any())


def _against_later(
    rows: kernels.Rows, panel: kernels.Panel, strips: np.ndarray, n_threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's sum to the panel's cluster, and each member's sum to every cluster in `strips`."""
    n_rows, n_members, first = len(rows.order), panel.stop - panel.start, strips[0, 2]
    work = n_members * (n_rows - panel.start) * (rows.X.shape[1] + 4)
    tasks = np.array_split(strips, np.clip(work // TASK_WORK, 1, min(MOST_TASKS, len(strips))))
    to_cluster = np.zeros(n_rows)

    def measure(task: np.ndarray) -> np.ndarray:
        sums = np.zeros((task[-1, 2] - task[0, 2] + 1, n_members))
        kernels.add_distances(rows, panel, task, kernels.Scratch.empty(rows.X.shape[1]), to_cluster, sums)
        return sums

    from_members = np.zeros((strips[-1, 2] - first + 1, n_members))
    for task, sums in zip(tasks, run_parallel(measure, tasks, n_threads), strict=True):
        from_members[task[0, 2] - first :][: len(sums)] += sums
    return to_cluster, from_members


def _by_strips(
    X: Any,
    labels: np.ndarray,
    weights: np.ndarray,
    metric: Any,
    n_threads: int | None,
    options: dict[str, Any],
) -> DistanceSums:
    """A few rows at a time against all rows, in float64."""
    from scipy.sparse import csr_array

    n_rows, totals = len(labels), np.bincount(labels, weights)
    membership = csr_array((weights, (labels, np.arange(n_rows))))
    if metric == "cosine" and not options:
        sums_of, width = _cosine_sums(X, membership, labels, weights), len(totals)
    else:
        distances_of = _distances(X, metric, options)
        sums_of, width = lambda strip: (membership @ distances_of(strip).T).T, n_rows

    def measure(strip: slice) -> tuple[np.ndarray, np.ndarray]:
        sums = sums_of(strip)
        own = np.arange(len(sums)), labels[strip]
        means = sums / totals
        means[own] = np.inf
        return sums[own], means.min(axis=1)

    step = max(CELLS_AT_ONCE // width, 1)
    strips = [slice(start, start + step) for start in range(0, n_rows, step)]
    return DistanceSums(*map(np.concatenate, zip(*run_parallel(measure, strips, n_threads), strict=True)))


def _cosine_sums(
    X: Any, membership: Any, labels: np.ndarray, weights: np.ndarray
) -> Callable[[slice], np.ndarray]:
    """Cosine distance is linear in either unit row, so a cluster's sum stands for all its members."""
    from scipy.sparse import diags_array

    X = X.astype(np.float64)
    lengths = np.sqrt((X * X).sum(axis=1))
    units = diags_array(1 / np.where(lengths > 0, lengths, 1)) @ X
    cluster_sums, totals = (membership @ units).T, np.bincount(labels, weights)
    to_self = weights * (1 - (units * units).sum(axis=1))  # a row of zeros is 1 away from all but itself

    def sums_of(strip: slice) -> np.ndarray:
        sums = totals - _dense(units[strip] @ cluster_sums)
        sums[np.arange(len(sums)), labels[strip]] -= to_self[strip]
        return np.maximum(sums, 0)

    return sums_of


def _distances(X: Any, metric: Any, options: dict[str, Any]) -> Callable[[slice], np.ndarray]:
    """A function from a strip of rows to its distances to all rows."""
    from scipy.spatial.distance import cdist

    if metric == "precomputed":
        return lambda strip: X[strip]
    X = X.astype(np.float64)
    if is_sparse(X) and metric == "euclidean" and not options:
        squares, transposed = (X * X).sum(axis=1), X.T.tocsr()
        return lambda strip: _without_self(
            np.sqrt(np.maximum(squares[strip, None] + squares - 2 * _dense(X[strip] @ transposed), 0)), strip
        )
    X = _dense(X)
    # Left to itself, cdist would estimate these anew from each strip.
    if metric == "seuclidean" and "V" not in options:
        options = {"V": X.var(axis=0, ddof=1)}
    if metric == "mahalanobis" and "VI" not in options:
        options = {"VI": np.linalg.inv(np.atleast_2d(np.cov(X.T)))}
    return lambda strip: _without_self(cdist(X[strip], X, metric, **options), strip)


def _without_self(distances: np.ndarray, strip: slice) -> np.ndarray:
    np.fill_diagonal(distances[:, strip], 0)
    return distances


def _dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if is_sparse(matrix) else matrix
