"""Bisecting k-means as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.bisecting import Halve, Split, bisect, two_means
from centra.algorithms.moving import Rules
from centra.data.dataset import Dataset
from centra.data.selection import Selection
from centra.estimators.base import CentersEstimator, FewClustersWarning, check_idle_options, is_verbose
from centra.estimators.columns import column_names
from centra.options import (
    DEFAULT_TOL,
    RandomState,
    check_enough_rows,
    checked_start,
    generator,
    non_negative,
    one_of,
    thread_count,
    whole_number,
)


class BisectingKMeans(CentersEstimator):
    """Split one cluster in two until there are k, as `sklearn.cluster.BisectingKMeans` does.

    Parameters
    ----------
    n_clusters : int
    init : "random", "k-means++", "first", "uniform" or a callable
        How each split starts. The callable takes ``(rows of the cluster, 2, random_state)``.
    n_init : int
        Starts to try for each split.
    max_iter, tol, random_state, n_threads
        As in `centra.fit`, for each split. With 100 features or more, `tol` counts tenfold.
    verbose : int
        If not 0, print the centres of each split.
    copy_x, algorithm
        Change nothing.
    bisecting_strategy : "biggest_inertia" or "largest_cluster"
        Which cluster is split next.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
        The leaf that each row reaches, which need not have the nearest centre.
    inertia_ : float
    n_features_in_ : int
    feature_names_in_ : array of str, if X had column names

    Examples
    --------
    >>> model = BisectingKMeans(3, init="first").fit([[0], [50], [1], [60]])
    >>> model.cluster_centers_.tolist()
    [[0.5], [50.0], [60.0]]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "random",
        n_init: int = 1,
        random_state: RandomState = None,
        max_iter: int = 300,
        verbose: int = 0,
        tol: float = DEFAULT_TOL,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        bisecting_strategy: str = "biggest_inertia",
        n_threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.random_state = random_state
        self.max_iter = max_iter
        self.verbose = verbose
        self.tol = tol
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.bisecting_strategy = bisecting_strategy
        self.n_threads = n_threads

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        check_idle_options(self.algorithm, self.copy_x)
        n_clusters, halve = whole_number("n_clusters", self.n_clusters, 1), self._halver()
        strategy = one_of(
            "bisecting_strategy", self.bisecting_strategy, ("biggest_inertia", "largest_cluster")
        )
        names, rows = column_names(X), Selection.of(X, sample_weight, thread_count(self.n_threads))
        check_enough_rows(rows.n_samples, n_clusters)
        tree, centers, labels, inertia = bisect(
            rows, n_clusters, halve, by_size=strategy == "largest_cluster"
        )
        if len(centers) < n_clusters:
            FewClustersWarning.issue(len(centers), n_clusters)
        # Spare centres repeat real ones, so that none is invented.
        self._adopt(np.resize(centers, (n_clusters, centers.shape[1])), names)
        self._tree, self.labels_, self.inertia_ = tree, labels, inertia
        return self

    def predict(self, X: Any) -> NDArray:
        """The leaf that each row reaches by always going to the nearer half of a split."""
        _, X = self._centers_and_rows(X)
        rows = Selection.of(X, None, thread_count(self.n_threads))
        data = rows.open_once(len(self._tree.poles), self._tree.poles.dtype)
        return self._tree.predict(data)

    def _halver(self) -> Halve:
        if not isinstance(self.init, str) and not callable(self.init):
            raise ValueError(
                "init must be a name or a callable, not an array: each split needs its own start"
            )
        restarts = checked_start(self.init, None, Rules()).restarts(whole_number("n_init", self.n_init, 1))
        max_iter, tol = whole_number("max_iter", self.max_iter, 1), non_negative("tol", self.tol)
        rng, verbose = generator(self.random_state), is_verbose(self.verbose)

        def halve(part: Selection, data: Dataset) -> Split:
            choose = checked_start(self.init, part.matrix, Rules()).choose
            runs = (two_means(part, data, choose(data, 2, rng), max_iter, tol, rng) for _ in range(restarts))
            split = min(runs, key=lambda run: run.inertias.sum())
            if verbose:
                print(f"New centroids from bisection: {split.means}")
            return split

        return halve
