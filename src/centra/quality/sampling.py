"""The rows that a sweep or a resampling looks at."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import as_weights, center_dtype, is_sparse
from centra.data.dense.sphere import unit_rows
from centra.quality.inputs import checked_rows

# Enough to see a cluster that holds one row in 500; the silhouette's cost grows with the square of it.
MOST_ROWS = 5000
# Wide data gets fewer rows, down to FEWEST_ROWS, to keep within this many cells.
MOST_CELLS = 1_000_000
FEWEST_ROWS = 1000
ROWS_PER_CLUSTER = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """Dense rows of positive weight that stand for the data."""

    rows: NDArray[np.floating]  # of length 1 under the cosine metric
    weights: NDArray[np.float64]
    positions: NDArray[np.intp]  # in the data, rising
    columns: NDArray[np.intp] | None  # in the data; None where the rows were turned into fewer columns
    n_rows: int  # of the data
    is_random: bool  # False where it holds every row that has weight
    is_verbatim: bool  # True where a fit of these rows is a fit of the data


def draw_sample(X: Any, sample_weight: Any, metric: str, n_clusters: int, rng: np.random.Generator) -> Sample:
    """All rows of small data, else a random sample in which a row's chance follows its weight."""
    X = checked_rows(X)
    n_rows, n_features = X.shape
    given = as_weights(sample_weight, n_rows)
    weights = given if len(given) else np.ones(n_rows)
    limit = max(int(np.clip(MOST_CELLS // n_features, FEWEST_ROWS, MOST_ROWS)), ROWS_PER_CLUSTER * n_clusters)
    positions = np.flatnonzero(weights)
    is_random = len(positions) > limit
    if not is_random:
        weights = weights[positions]
    elif not len(given):
        positions, weights = np.sort(rng.choice(n_rows, limit, replace=False)), np.ones(limit)
    else:
        positions, counts = np.unique(
            rng.choice(n_rows, limit, p=weights / weights.sum()), return_counts=True
        )
        weights = counts.astype(np.float64)
    rows, columns = _dense_equivalent(X[positions])
    if metric == "cosine":
        rows = unit_rows(rows, positions)
    is_verbatim = len(positions) == n_rows and not is_sparse(X) and metric != "cosine"
    return Sample(rows, weights, positions, columns, n_rows, is_random, is_verbatim)


def number_distinct(rows: NDArray[np.floating]) -> NDArray[np.intp]:
    """A number for each row, from 0, which equal rows share."""
    numbers: dict[bytes, int] = {}
    # Adding zero turns -0.0 into 0.0. `np.unique` along an axis is slow on wide rows.
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows + 0.0])


def _dense_equivalent(rows: Any) -> tuple[NDArray[np.floating], NDArray[np.intp] | None]:
    """Dense rows with the same lengths and distances, and their columns. Sparse rows get narrower."""
    if not is_sparse(rows):
        return rows.astype(center_dtype(rows.dtype)), np.arange(rows.shape[1])
    columns = np.unique(np.append(rows.indices, 0))
    rows = rows[:, columns].astype(np.float64)
    if len(columns) <= rows.shape[0]:
        return rows.toarray(), columns
    variances, directions = np.linalg.eigh((rows @ rows.T).toarray())
    return directions * np.sqrt(np.maximum(variances, 0)), None
