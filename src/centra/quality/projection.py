"""Principal components, to draw many features in two dimensions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Projection:
    """Orthogonal directions through the data's mean, widest first."""

    mean: NDArray[np.float64]  # (n_features,)
    axes: NDArray[np.float64]  # (n_components, n_features), each of length 1
    variance_share: NDArray[np.float64]  # (n_components,), as shares of the total variance

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """Coordinates of the rows of X along the axes."""
        return (np.asarray(X, dtype=np.float64) - self.mean) @ self.axes.T


def principal_components(X: ArrayLike, n_components: int = 2) -> Projection:
    """The directions that keep most of X's variance: at most as many as X has rows or features.

    Each axis points along its heaviest feature, so a picture does not flip between machines.
    X is copied in float64: hand a sample of a very large table.
    """
    rows = np.asarray(X, dtype=np.float64)
    mean = rows.mean(axis=0)
    _, lengths, axes = np.linalg.svd(rows - mean, full_matrices=False)
    axes = axes[:n_components]
    heaviest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    if lengths[0] == 0:
        return Projection(mean, axes * np.sign(heaviest), np.zeros(len(axes)))
    variances = (lengths / lengths[0]) ** 2
    return Projection(mean, axes * np.sign(heaviest), variances[:n_components] / variances.sum())
