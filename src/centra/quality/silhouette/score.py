"""Rousseeuw's silhouette: how much nearer each row is to its own cluster than to the next."""

import math
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import is_sparse
from centra.options import RandomState, thread_count, whole_number
from centra.quality.inputs import checked_rows
from centra.quality.silhouette.distance_sums import distance_sums


def silhouette_score(
    X: Any,
    labels: Any,
    *,
    metric: Any = "euclidean",
    sample_size: int | None = None,
    random_state: RandomState = None,
    n_threads: int | None = None,
    **kwds: Any,
) -> float:
    """The mean silhouette of all rows, from -1 (misplaced) through 0 (overlapping) to 1 (far apart).

    It equals scikit-learn's function of the same name to 1e-6, and keeps that accuracy far from the
    origin. Time grows with the square of the rows, and memory only in step with them.

    Parameters
    ----------
    X : array, sparse matrix or data frame of shape (n_samples, n_features)
        Or all distances, of shape (n_samples, n_samples), with `metric="precomputed"`.
    labels : array of shape (n_samples,)
    metric : str or callable
        "euclidean", "cosine", "manhattan", "precomputed", or any that `scipy.spatial.distance.cdist` takes.
    sample_size : int, optional
        Use only this many rows. A whole-number `random_state` draws the same rows as in scikit-learn.
    n_threads : int, optional
    **kwds
        Go to the metric.
    """
    X = checked_rows(X)
    labels = _checked_labels(labels, X.shape[0])
    if metric == "precomputed":
        _check_distances(X)
    if sample_size is not None:
        drawn = _draw(len(labels), sample_size, random_state)
        X, labels = X[drawn][:, drawn] if metric == "precomputed" else X[drawn], labels[drawn]
    n_labels = len(np.unique(labels))
    if not 1 < n_labels < len(labels):
        raise ValueError(f"Number of labels is {n_labels}. Valid values are 2 to n_samples - 1 (inclusive)")
    return mean_silhouette(X, labels, np.ones(len(labels)), metric, thread_count(n_threads), **kwds)


def mean_silhouette(
    X: Any, labels: np.ndarray, weights: NDArray[np.float64], metric: Any, n_threads: int | None, **kwds: Any
) -> float:
    """The silhouette under positive weights, for checked input; a row alone in its cluster scores 0."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return 0.0
    weights = weights / weights.max()
    own_sums, to_next = distance_sums(X, labels, weights, metric, n_threads, kwds)
    others = np.bincount(labels, weights)[labels] - weights
    to_own = own_sums / np.where(others > 0, others, 1)
    larger = np.maximum(to_own, to_next)
    scores = np.divide(to_next - to_own, larger, out=np.zeros(len(labels)), where=(larger > 0) & (others > 0))
    return float(np.average(scores, weights=weights))


def _checked_labels(given: Any, n_rows: int) -> np.ndarray:
    labels = np.asarray(given)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if labels.shape != (n_rows,):
        raise ValueError(
            f"labels must hold one label for each of the {n_rows} rows; got shape {labels.shape}"
        )
    if labels.dtype.kind in "fO":
        for row, label in enumerate(labels.tolist()):
            if label is None or (isinstance(label, float) and math.isnan(label)):
                raise ValueError(
                    f"labels holds {'None' if label is None else 'NaN'} in row {row}; leave such rows out"
                )
    return labels


def _check_distances(X: Any) -> None:
    if is_sparse(X) or X.shape[0] != X.shape[1]:
        raise ValueError(f"precomputed distances must be a dense square array; got shape {X.shape}")
    if X.min() < 0 or X.diagonal().max() > 100 * np.finfo(np.result_type(X.dtype, np.float32)).eps:
        raise ValueError("precomputed distances must be zero on the diagonal, and nowhere negative")


def _draw(n_rows: int, sample_size: int, random_state: RandomState) -> NDArray[np.intp]:
    source: Any = np.random.RandomState(random_state) if isinstance(random_state, Integral) else random_state
    return (source or np.random).permutation(n_rows)[: whole_number("sample_size", sample_size, 1)]
