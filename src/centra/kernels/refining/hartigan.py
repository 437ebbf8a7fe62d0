"""Single-row moves (Hartigan and Wong 1979), which get out of many of Lloyd's fixed points.

Moving a row of weight w from cluster a to b changes the inertia by
w (W_b / (W_b + w) |x - m_b|² - W_a / (W_a - w) |x - m_a|²), since both means follow.
Nothing here is fused or reordered, so every processor makes the same moves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline, subroutine
from centra.kernels.simd.operations import lane_min, lane_numbers, load, splat, where

#: A move counts only if it saves this share of what it adds, so that rounding never decides.
MARGIN = 1e-9
#: Centres compared at once.
SPAN = 16


class Clusters(NamedTuple):
    """A partition of rows that all weigh more than 0."""

    labels: NDArray
    seconds: NDArray  #: each row's best other cluster, when it was last looked for
    means: NDArray  #: (k, n_features)
    columns: NDArray  #: (n_features, k padded to SPAN): the means again, and infinity
    weights: NDArray  #: (k padded to SPAN,)
    tally: NDArray  #: what the moves so far have added to the inertia, and what they have saved


@inline
def cost_to_join(rows: NDArray, row: int, weight: float, clusters: Clusters, cluster: int) -> float:
    total = clusters.weights[cluster]
    return squared_distance(rows, row, clusters.means, cluster) * total / (total + weight)


@inline
def gain_by_leaving(rows: NDArray, row: int, weight: float, clusters: Clusters) -> float:
    cluster = np.int64(clusters.labels[row])
    total = clusters.weights[cluster]
    if total - weight <= MARGIN * total:
        return 0.0
    return squared_distance(rows, row, clusters.means, cluster) * total / (total - weight)


@subroutine
def transfer(rows: NDArray, row: int, weight: float, clusters: Clusters, goal: int) -> None:
    source = np.int64(clusters.labels[row])
    clusters.tally[0] += weight * cost_to_join(rows, row, weight, clusters, goal)
    clusters.tally[1] += weight * gain_by_leaving(rows, row, weight, clusters)
    clusters.labels[row], clusters.seconds[row] = goal, source
    for cluster, change in ((source, -weight), (goal, weight)):
        total = clusters.weights[cluster] + change
        total = total if total > MARGIN * weight else 0.0
        clusters.weights[cluster] = total
        share = change / total if total else 0.0
        for j in range(rows.shape[1]):
            mean = clusters.means[cluster, j]
            clusters.means[cluster, j] = clusters.columns[j, cluster] = mean + (rows[row, j] - mean) * share


@subroutine
def find_second(rows: NDArray, row: int, weight: float, clusters: Clusters) -> None:
    """Set the row's second cluster: of all but its own, the cheapest to join."""
    width = clusters.columns.shape[1]
    least, leaders = splat(np.inf, SPAN), lane_numbers(SPAN)
    for first in range(0, width, SPAN):
        squares = splat(0.0, SPAN)
        for j in range(rows.shape[1]):
            gaps = load(clusters.columns, j * width + first, SPAN) - rows[row, j]
            squares += gaps * gaps
        totals, numbers = load(clusters.weights, first, SPAN), lane_numbers(SPAN) + first
        costs = squares * totals / (totals + weight)
        better = (costs < least) & (numbers != clusters.labels[row])
        least, leaders = where(better, costs, least), where(better, numbers, leaders)
    clusters.seconds[row] = lane_min(where(least == lane_min(least), leaders, width))


@subroutine
def sweep(
    rows: NDArray,
    weights: NDArray,
    clusters: Clusters,
    stirred: NDArray,
    since: int,
    now: int,
    thorough: bool,
) -> int:
    """Offer a move to each row whose own or second cluster was `stirred` at time `since` or later.

    A `thorough` sweep first looks for their second clusters again. Returns the rows that it visited.
    """
    visited = 0
    for row in range(len(rows)):
        label = np.uint32(clusters.labels[row])
        if max(stirred[label], stirred[np.uint32(clusters.seconds[row])]) < since:
            continue
        visited += 1
        if thorough:
            find_second(rows, row, weights[row], clusters)
        second = np.int64(clusters.seconds[row])
        cost = cost_to_join(rows, row, weights[row], clusters, second)
        if cost * (1 + MARGIN) < gain_by_leaving(rows, row, weights[row], clusters):
            transfer(rows, row, weights[row], clusters, second)
            stirred[label] = stirred[second] = now
    return visited
