"""Whether a clustering comes back when the rows are resampled."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.clustering import Clustering
from centra.fitting import fit
from centra.options import RandomState, whole_number
from centra.quality.inputs import seed_and_generator
from centra.quality.sampling import draw_sample


@dataclass(frozen=True)
class Stability:
    """How well a clustering comes back when the rows are resampled; 1 is perfectly."""

    ari: float  # mean adjusted Rand index between the clustering and each refit
    per_cluster: tuple[float, ...]  # mean Jaccard overlap of each cluster with its best match
    n_resamples: int
    n_rows: int
    n_rows_sampled: int  # fewer than n_rows where the resamples were drawn from a random sample


def stability(
    X: Any,
    clustering: Clustering | int,
    *,
    n_resamples: int = 20,
    sample_weight: Any = None,
    random_state: RandomState = None,
    n_threads: int | None = None,
) -> Stability:
    """Refit from scratch on bootstrap resamples, and compare each refit's labels with the clustering's.

    A cluster that scores under about 0.6 dissolves when the data changes a little; one above 0.85 is
    firm. Large data is resampled from a random sample, which the result states.

    Parameters
    ----------
    X : array, sparse matrix or data frame of shape (n_samples, n_features)
    clustering : Clustering or int
        A fit of X, or the number of clusters to fit.
    n_resamples : int
    sample_weight, random_state, n_threads
        As for `centra.fit`.
    """
    n_resamples = whole_number("n_resamples", n_resamples, 1)
    seed, rng = seed_and_generator(random_state)
    if not isinstance(clustering, Clustering):
        clustering = fit(X, clustering, sample_weight=sample_weight, random_state=seed, n_threads=n_threads)
    k = len(clustering.centers)
    sample = draw_sample(X, sample_weight, clustering.metric, k, rng)
    if len(clustering.labels) != sample.n_rows:
        raise ValueError(f"the clustering labels {len(clustering.labels)} rows, but X has {sample.n_rows}")
    labels = clustering.labels[sample.positions]
    rules, tables = _rules(clustering, len(labels) / sample.n_rows), []
    for _ in range(n_resamples):
        # Rubin's smooth bootstrap weights: no row vanishes, so k clusters are always possible.
        weights = sample.weights / sample.weights.max() * rng.exponential(size=len(labels))
        refit = fit(sample.rows, k, sample_weight=weights, random_state=rng, n_threads=n_threads, **rules)
        tables.append(_overlaps(labels, refit.labels, sample.weights, k))
    return Stability(
        ari=float(np.mean([adjusted_rand_index(table) for table in tables])),
        per_cluster=tuple(np.mean([_best_jaccard(table) for table in tables], axis=0).tolist()),
        n_resamples=n_resamples,
        n_rows=sample.n_rows,
        n_rows_sampled=len(labels) if sample.is_random else sample.n_rows,
    )


def _rules(clustering: Clustering, share: float) -> dict[str, Any]:
    """The clustering's options, for a fit of this share of its rows."""
    return {
        "metric": clustering.metric,
        "size_min": math.floor((clustering.size_min or 0) * share) or None,
        "size_max": clustering.size_max and math.ceil(clustering.size_max * share),
    }


def adjusted_rand_index(table: NDArray[np.float64]) -> float:
    """Agreement of two labellings from their table of counts: 1 if equal, about 0 if unrelated."""

    def pairs(counts: Any) -> float:
        return float(np.sum(counts * (counts - 1)) / 2)

    first, second, total = pairs(table.sum(axis=1)), pairs(table.sum(axis=0)), pairs(table.sum())
    expected = first * second / total if total else 0.0
    room = (first + second) / 2 - expected
    return (pairs(table) - expected) / room if abs(room) > 1e-12 * total else 1.0


def _overlaps(
    first: NDArray[np.integer], second: NDArray[np.integer], weights: NDArray[np.float64], k: int
) -> NDArray[np.float64]:
    """The (k, k) table of counts, in which the lightest row counts once."""
    cells = first.astype(np.int64) * k + second
    return np.bincount(cells, weights / weights.min(), k * k).astype(np.float64).reshape(k, k)


def _best_jaccard(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each first cluster's overlap with its best match; NaN for one that has no row in the table."""
    sizes = table.sum(axis=1)
    unions = sizes[:, None] + table.sum(axis=0) - table
    return np.where(sizes > 0, (table / np.maximum(unions, 1)).max(axis=1), np.nan)
