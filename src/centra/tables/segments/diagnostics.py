"""Point out the shapes of data that make k-means misleading."""

import numpy as np
import polars as pl

from centra.clustering import Clustering
from centra.data.memory.scratch import tiles
from centra.tables.features.roles import is_small_integers
from centra.tables.features.training import TrainingSet
from centra.tables.reading import Table
from centra.tables.remarks import Remarks, counted, data_rows, listed, quoted
from centra.tables.segments.numbering import has_size_limits

HEAVY_SKEW = 2.0  # that of an exponential distribution; incomes and spending lie well above it
FEW_ROWS = 5  # a cluster is tiny with this many rows or 1% of all, and a tenth of an even share
FAR_RADII = 2.0  # a tiny cluster holds outliers if it lies this many radii of the data from its middle


def check_directions(points: np.ndarray, used: np.ndarray, metric: str) -> None:
    """The engine refuses such rows too, but counts among the used rows and not the file's."""
    if metric != "cosine":
        return
    if len(zero := np.concatenate([used[place][~tile.any(axis=1)] for place, tile in tiles(points)])):
        raise ValueError(f"--metric cosine compares directions, and all zeros have none ({data_rows(zero)})")


def remark_on_fit(table: Table, training: TrainingSet, clustering: Clustering, remarks: Remarks) -> None:
    scale = training.preparation.scaling.method
    if clustering.metric == "cosine":
        remarks.decisions.append("Compared rows by direction (cosine); each centre shown is its rows' mean.")
    if has_size_limits(clustering):
        remarks.decisions.append("Held the clusters to the size limits; predict gives the nearest centre.")
    if clustering.metric == "euclidean":
        if scale != "log" and not table.is_array:
            _warn_of_skew(training.rows.values, training.preparation.features, remarks)
        _warn_of_outlier_clusters(clustering, training.rows.used, scale, remarks)
    if (n_found := int(np.count_nonzero(clustering.sizes))) < len(clustering.sizes):
        remarks.warnings.append(
            f"The rows fill only {counted(n_found, 'distinct cluster')}; the rest are empty. Lower -k."
        )
    if not clustering.converged:
        remarks.warnings.append(
            f"Rows were still changing cluster after {counted(clustering.n_iter, 'round')}."
        )


def _warn_of_skew(values: np.ndarray, features: list[str], remarks: Remarks) -> None:
    columns = (pl.Series(name, column) for name, column in zip(features, values.T, strict=True))
    # A rare yes among noes is skewed too, but no logarithm helps it.
    skewed = [
        each.name for each in columns if (each.skew() or 0) > HEAVY_SKEW and not is_small_integers(each)
    ]
    if skewed:
        remarks.warnings.append(
            f"Heavy skew in {quoted(skewed)}: a few large values decide the clusters. "
            "--scale log evens that out."
        )


def _warn_of_outlier_clusters(clustering: Clustering, used: np.ndarray, scale: str, remarks: Remarks) -> None:
    sizes, centers, n_rows = clustering.sizes, clustering.centers.astype(float), len(used)
    tiny = (sizes > 0) & (sizes <= max(FEW_ROWS, n_rows / 100)) & (sizes * 10 <= n_rows / len(sizes))
    if not tiny.any():
        return
    middle = np.average(centers[~tiny], axis=0, weights=sizes[~tiny])
    squared_offsets = np.square(centers - middle).sum(axis=1)
    squared_radius = np.average(squared_offsets[~tiny], weights=sizes[~tiny]) + clustering.inertia / n_rows
    clusters = np.flatnonzero(tiny & (squared_offsets > FAR_RADII**2 * squared_radius))
    if len(clusters):
        rows = used[np.isin(clustering.labels, clusters)]
        subject = (
            f"Cluster {clusters[0]} holds" if len(clusters) == 1 else f"Clusters {listed(clusters)} hold"
        )
        remedy = "--size-min forbids small clusters" if scale == "log" else "--scale log lessens their pull"
        outliers = f"{counted(len(rows), 'outlier')} ({data_rows(rows)})"
        remarks.warnings.append(f"{subject} only {outliers}. Check the values; {remedy}.")
