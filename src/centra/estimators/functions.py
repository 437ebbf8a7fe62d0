"""scikit-learn's two plain functions."""

from typing import Any

from numpy.typing import NDArray

from centra.algorithms.seeding.starts import seed_numbers
from centra.data.opening import open_dataset
from centra.estimators.base import flag
from centra.estimators.kmeans import KMeans
from centra.options import RandomState, check_enough_rows, generator, thread_count, whole_number


def k_means(
    X: Any, n_clusters: int, *, sample_weight: Any = None, return_n_iter: bool = False, **options: Any
) -> tuple[Any, ...]:
    """Fit a `KMeans` with the given options; return its centres, labels, inertia and, if asked, rounds.

    Examples
    --------
    >>> centers, labels, inertia = k_means([[0], [10], [2], [12]], 2, init="first")
    >>> labels.tolist(), inertia
    ([0, 1, 0, 1], 4.0)
    """
    return_n_iter = flag("return_n_iter", return_n_iter)
    model = KMeans(n_clusters, **options).fit(X, sample_weight=sample_weight)
    found = model.cluster_centers_, model.labels_, model.inertia_
    return (*found, model.n_iter_) if return_n_iter else found


def kmeans_plusplus(
    X: Any,
    n_clusters: int,
    *,
    sample_weight: Any = None,
    x_squared_norms: Any = None,
    random_state: RandomState = None,
    n_local_trials: int | None = None,
    n_threads: int | None = None,
) -> tuple[NDArray, NDArray]:
    """Choose rows by greedy k-means++ (Arthur and Vassilvitskii 2007); return them and their numbers.

    Each seed is the best of `n_local_trials` draws, by default 2 + log(n_clusters). `x_squared_norms`
    changes nothing, since distances are taken from differences.

    Examples
    --------
    >>> centers, indices = kmeans_plusplus([[0], [0], [9], [9]], 2)
    >>> sorted(centers.ravel().tolist())
    [0.0, 9.0]
    """
    n_clusters, rng = whole_number("n_clusters", n_clusters, 1), generator(random_state)
    n_trials = None if n_local_trials is None else whole_number("n_local_trials", n_local_trials, 1)
    data = open_dataset(X, n_clusters, sample_weight, n_threads=thread_count(n_threads))
    check_enough_rows(data.n_samples, n_clusters)
    if x_squared_norms is not None and len(x_squared_norms) != data.n_samples:
        raise ValueError(
            f"The length of x_squared_norms {len(x_squared_norms)} should be equal to the length of "
            f"n_samples {data.n_samples}."
        )
    indices = seed_numbers(data, n_clusters, rng, n_trials)
    return data.take(indices), indices
