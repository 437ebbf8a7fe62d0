"""Plain float64 k-means: the independent answers that the engine is tested against."""

from fractions import Fraction

import numpy as np


def squared_distances(X, centers):
    """(n, k), summed in the documented order."""
    squares = (np.asarray(X, np.float64)[:, None, :] - np.asarray(centers, np.float64)[None]) ** 2
    whole = squares.shape[2] // 8 * 8
    partial = np.zeros((*squares.shape[:2], 8))
    for first in range(0, whole, 8):
        partial += squares[..., first : first + 8]
    while partial.shape[2] > 1:
        partial = partial[..., ::2] + partial[..., 1::2]
    total = partial[..., 0]
    for feature in range(whole, squares.shape[2]):
        total = total + squares[..., feature]
    return total


def nearest(X, centers):
    step = max(1, 2_000_000 // np.size(centers))
    return np.concatenate(
        [squared_distances(X[at : at + step], centers).argmin(1) for at in range(0, len(X), step)]
    )


def inertia(X, centers, labels, weights=None):
    costs = ((np.asarray(X, np.float64) - np.asarray(centers, np.float64)[labels]) ** 2).sum(1)
    return costs.sum() if weights is None else costs @ weights


def exact_mean(rows, weights=None):
    """The mean in rational arithmetic, rounded once."""
    weights = [Fraction(float(weight)) for weight in (np.ones(len(rows)) if weights is None else weights)]
    return np.array(
        [
            float(
                sum(Fraction(float(value)) * weight for value, weight in zip(column, weights, strict=True))
                / sum(weights)
            )
            for column in np.transpose(rows)
        ]
    )


def same_partition(labels, others):
    pairs = set(zip(np.asarray(labels).tolist(), np.asarray(others).tolist(), strict=True))
    return len(pairs) == len({label for label, _ in pairs}) == len({other for _, other in pairs})
