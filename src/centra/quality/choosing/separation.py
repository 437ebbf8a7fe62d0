"""How much empty space lies between clusters."""

import numpy as np
from numpy.typing import NDArray

# Cutting a bell curve in two gives halves 1.3 spreads apart, and cutting a uniform block 1.7.
MORE_THAN_A_BELL = 1.4
DISTINCT = 1.55  # the rows thin out between the clusters, though these may overlap
APART = 2.0  # empty space, if noise does not match it
CONVINCING = 2.5  # more than a lucky split of one cluster reaches
FAR_APART = 4.0  # empty space even among a handful of rows, which are too few for a test against noise
# A cluster of m rows may look 1 + LUCK / sqrt(m) times better separated than it is, by chance alone.
LUCK = 0.5
# Clusters without any spread are infinitely far apart; this is far enough, and can be averaged.
FULLY_APART = 100.0
# A column with at least this many rows for each of its values is discrete or rounded.
FEWEST_ROWS_PER_VALUE = 5


def rounding_variances(rows: NDArray[np.floating]) -> NDArray[np.float64]:
    """For each column of much repeated values, the variance of a uniform blur one step wide; else 0."""
    steps = np.diff(np.sort(rows, axis=0).astype(np.float64), axis=0)
    n_values = 1 + np.count_nonzero(steps, axis=0)
    is_coarse = (n_values > 1) & (n_values * FEWEST_ROWS_PER_VALUE <= len(rows))
    return np.where(is_coarse, steps.min(axis=0, where=steps > 0, initial=np.inf), 0) ** 2 / 12


def separation(
    rows: NDArray[np.floating],
    labels: NDArray[np.integer],
    weights: NDArray[np.float64],
    rounding: NDArray[np.float64] | float = 0.0,
) -> float:
    """The distance between the two worst-separated clusters, in units of their summed spreads.

    Spreads are standard deviations along the line between the two means, so that neither a wide
    cluster elsewhere nor a hundred noisy features hide a gap. The distance is corrected for the
    error of the means, and the ratio for the luck of small clusters. 0 for a single cluster.

    Each column's `rounding` variance adds to the spreads: the space between 3 and 4 is not empty.
    """
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    if len(members) < 2:
        return 0.0
    sizes, variances, distances, spreads = _moments(rows, members, weights, rounding)
    a, b = np.triu_indices(len(members), 1)
    pooled = (sizes[a] * variances[a] + sizes[b] * variances[b]) / np.maximum(sizes[a] + sizes[b] - 2, 1)
    thinness = 1 / sizes[a] + 1 / sizes[b]
    # A few rows span few directions, however wide they are.
    n_directions = np.clip(np.count_nonzero(np.ptp(rows, axis=0)), 1, len(rows) - 1)
    # The second term is what k-means adds to the error, by picking the luckiest of all splits.
    error = pooled * (thinness + 2 * np.sqrt(thinness / n_directions))
    apart = np.sqrt(np.maximum(distances[a, b] ** 2 - error, 0))
    # A few rows say little about their own spread: lean on that of the cluster that they face.
    widths = spreads[a, b] + spreads[b, a]
    widths += np.abs(spreads[a, b] - spreads[b, a]) / np.minimum(sizes[a], sizes[b])
    ratios = np.divide(apart, np.maximum(widths, apart / FULLY_APART), out=np.zeros(len(a)), where=apart > 0)
    return float(np.min(ratios / (1 + LUCK / np.sqrt(np.minimum(sizes[a], sizes[b])))))


def _moments(
    rows: np.ndarray, members: list[np.ndarray], weights: np.ndarray, rounding: np.ndarray | float
) -> tuple[np.ndarray, ...]:
    """Each cluster's effective size and variance, and its distance to and spread towards each other one."""
    shares = [weights[own] / weights[own].sum() for own in members]
    means = np.array([share @ rows[own] for own, share in zip(members, shares, strict=True)])
    distances, spreads = np.zeros((2, len(members), len(members)))
    variances = np.zeros(len(members))
    for cluster, (own, share) in enumerate(zip(members, shares, strict=True)):
        offsets, lines = rows[own] - means[cluster], means - means[cluster]
        distances[cluster] = np.linalg.norm(lines, axis=1)
        directions = lines / np.where(distances[cluster] > 0, distances[cluster], 1)[:, None]
        # A cluster of equal rows is exact, not rounded.
        blur = (directions**2 * rounding).sum(axis=1) if np.ptp(rows[own], axis=0).any() else 0
        spreads[cluster] = np.sqrt(share @ (offsets @ directions.T) ** 2 + blur)
        variances[cluster] = share @ (offsets**2).sum(axis=1)
    return np.array([1 / (share @ share) for share in shares]), variances, distances, spreads
