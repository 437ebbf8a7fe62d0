"""Flag new rows that lie far outside the training data, as a change of units puts them."""

import numpy as np

from centra.clustering import Clustering
from centra.tables.features.gaps import CompleteRows
from centra.tables.features.preparation import Preparation, column_ranges
from centra.tables.remarks import Remarks, counted, data_rows, listed

MARGIN = 0.5  # how far a value may lie beyond the training range, as a share of that range
SHRINKAGE = 20  # a smaller unit hides within the margin, but shows as values this many times too small
MIN_ROWS_FOR_SHRINKAGE = 5
FAR_RADII = 10  # without a range: this many times the training rows' typical distance to their centres


def far_rows(
    rows: CompleteRows,
    distances: np.ndarray,
    clustering: Clustering,
    preparation: Preparation | None,
    remarks: Remarks,
) -> np.ndarray:
    """Return the table positions of the rows that lie far outside, and warn of them."""
    if clustering.metric == "cosine":  # it ignores how far out a row lies
        return rows.used[:0]
    if preparation is None:
        return rows.used[_far_from_centres(rows, distances, clustering, remarks)]
    return rows.used[_far_from_training_range(rows, preparation, remarks)]


def _far_from_training_range(rows: CompleteRows, preparation: Preparation, remarks: Remarks) -> np.ndarray:
    """Return which rows have a value far outside its column's training range."""
    floor, ceiling = _plausible_range(preparation)
    least, greatest = column_ranges(rows.values)
    if len(rows.used) >= MIN_ROWS_FOR_SHRINKAGE:  # amounts that start at 0 shrink unseen, except all together
        shrunk = (least >= 0) & (preparation.low >= 0) & (greatest > 0)
        shrunk &= greatest * SHRINKAGE < preparation.fill
        floor = np.where(shrunk, preparation.fill / SHRINKAGE, floor)
    far = np.zeros(len(rows.used), bool)
    examples = []
    for j in np.flatnonzero((least < floor) | (greatest > ceiling)):
        column = rows.values[:, j]
        outside = (column < floor[j]) | (column > ceiling[j])
        far |= outside
        examples.append(
            f'"{preparation.features[j]}" has {column[outside.argmax()]:g} where training had '
            f"{preparation.low[j]:g} to {preparation.high[j]:g}"
        )
    _warn(rows, far, listed(examples, 3), remarks)
    return far


def _far_from_centres(
    rows: CompleteRows, distances: np.ndarray, clustering: Clustering, remarks: Remarks
) -> np.ndarray:
    """Return which rows are far from every centre, for a model that knows no more of its training data."""
    radius = np.sqrt(clustering.inertia / clustering.sizes.sum())
    far = distances > max(FAR_RADII * radius, np.linalg.norm(np.ptp(clustering.centers, axis=0)))
    _warn(rows, far, f"up to {distances.max():g} from a centre, where {radius:g} was typical", remarks)
    return far


def _plausible_range(preparation: Preparation) -> tuple[np.ndarray, np.ndarray]:
    low, high = preparation.low, preparation.high
    span = high - low
    if preparation.n_unnamed_columns is not None and preparation.scaling.method == "none":
        span = np.full_like(span, span.max())  # coordinates share a unit; an image's dark corner may light up
    floor = low - MARGIN * span
    clear_of_zero = low * SHRINKAGE > span
    return np.where(clear_of_zero, np.maximum(floor, low / SHRINKAGE), floor), high + MARGIN * span


def _warn(rows: CompleteRows, far: np.ndarray, evidence: str, remarks: Remarks) -> None:
    if far.any():
        remarks.warnings.append(
            f"Found {counted(int(far.sum()), 'row')} far outside the training data "
            f"({data_rows(rows.used[far])}): {evidence}. Check the units."
        )
