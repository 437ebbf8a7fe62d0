"""`centra.fit` as a scikit-learn estimator."""

import os
from typing import Any, Self

from centra.algorithms.lloyd import Round
from centra.estimators.base import CentersEstimator, FewClustersWarning, check_idle_options, is_verbose
from centra.estimators.columns import column_names
from centra.fitting import cluster
from centra.options import DEFAULT_TOL, Options, RandomState


class KMeans(CentersEstimator):
    """Exact k-means, with the parameters and attributes of `sklearn.cluster.KMeans`.

    Parameters
    ----------
    n_clusters, init, n_init, max_iter, tol, random_state
        As in `centra.fit`.
    verbose : int
        If not 0, print each round's inertia, which takes an extra pass over the rows.
    copy_x : bool
        Changes nothing: X is never written to.
    algorithm : "lloyd" or "elkan"
        Changes nothing: a cost model picks the kernels, and all give the same labels.
    empty, refine, metric, size_min, size_max, n_threads, memory, checkpoint
        As in `centra.fit`.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
    inertia_ : float
        The weighted sum of squared distances from the rows to their centres.
    n_iter_ : int
        Rounds in the first descent.
    converged_ : bool
        Whether the run ended by itself, rather than at `max_iter`.
    n_features_in_ : int
    feature_names_in_ : array of str, if X had column names

    Examples
    --------
    >>> model = KMeans(2, init="first").fit([[0, 0], [10, 0], [0, 2], [10, 2]])
    >>> model.cluster_centers_.tolist()
    [[0.0, 1.0], [10.0, 1.0]]
    >>> model.predict([[9, 9]]).tolist()
    [1]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = DEFAULT_TOL,
        verbose: int = 0,
        random_state: RandomState = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        empty: str = "relocate",
        refine: bool | float | str = "auto",
        metric: str = "euclidean",
        size_min: int | None = None,
        size_max: int | None = None,
        n_threads: int | None = None,
        memory: float | str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.empty = empty
        self.refine = refine
        self.metric = metric
        self.size_min = size_min
        self.size_max = size_max
        self.n_threads = n_threads
        self.memory = memory
        self.checkpoint = checkpoint

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        check_idle_options(self.algorithm, self.copy_x)
        self._warn_of_idle_restarts()
        names, log = column_names(X), _RoundLog() if is_verbose(self.verbose) else None
        result = cluster(X, sample_weight, Options.checked(vars(self), X), log, FewClustersWarning)
        if log is not None:
            log.close(self.max_iter, self.tol, result.inertia)
        self._adopt(result.centers, names)
        self.labels_, self.inertia_ = result.labels, result.inertia
        self.n_iter_, self.converged_ = result.n_iter, result.converged
        return self


class _RoundLog:
    """Prints in scikit-learn's words, for the scripts that read its output."""

    def __init__(self) -> None:
        self.last: Round | None = None

    def __call__(self, each: Round) -> None:
        if each.number == 1:
            print("Initialization complete")
        print(f"Iteration {each.number - 1}, inertia {each.inertia_after_assign}.")
        self.last = each

    def close(self, max_iter: int, tol: float, inertia: float) -> None:
        if (last := self.last) is not None and (last.is_last or last.number < max_iter):
            why = (
                "strict convergence" if last.is_last else f"center shift {last.shift} within tolerance {tol}"
            )
            print(f"Converged at iteration {last.number - 1}: {why}.")
        print(f"Final inertia {inertia}.")
