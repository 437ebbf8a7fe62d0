"""`fit` and `rounds`: options and rows in, clusters out."""

import os
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from centra.algorithms.lloyd import Descent, OnRound, Round, descend, lloyd, until_settled
from centra.algorithms.refining.search import exact_optimum, has_exact_optimum, refined
from centra.clustering import Clustering
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset
from centra.data.threads import run_parallel
from centra.options import (
    DEFAULT_TOL,
    Options,
    RandomState,
    check_enough_rows,
    generator,
)

#: Rows times centres times features, below which restarts on several threads only fight over the GIL.
_SIDE_BY_SIDE_WORK = 1e6


class FewDistinctRowsWarning(UserWarning):
    """There are fewer distinct rows than clusters, so some clusters are empty."""

    @classmethod
    def issue(cls, found: int, n_clusters: int) -> None:
        # These are scikit-learn's words, which programs filter by.
        warnings.warn(
            f"Number of distinct clusters ({found}) found smaller than n_clusters ({n_clusters}). "
            "Possibly due to duplicate points in X.",
            cls,
            stacklevel=4,
        )


def fit(
    X: Any,
    n_clusters: int = 8,
    *,
    sample_weight: Any = None,
    init: Any = "k-means++",
    n_init: int | str = "auto",
    max_iter: int = 300,
    tol: float = DEFAULT_TOL,
    empty: str = "relocate",
    refine: bool | float | str = "auto",
    metric: str = "euclidean",
    size_min: int | None = None,
    size_max: int | None = None,
    random_state: RandomState = None,
    n_threads: int | None = None,
    memory: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    on_round: OnRound = None,
) -> Clustering:
    """Cluster the rows of X.

    Parameters
    ----------
    X : array, memory map or data frame (Dask's too) of shape (n_samples, n_features)
    n_clusters : int
    sample_weight : array of shape (n_samples,), optional
    init : "k-means++", "random", "first", "uniform", an array of centres, or a callable
        The callable takes ``(X, n_clusters, random_state)``.
    n_init : int or "auto"
        Starts to try. "auto" is 10 for "random", "uniform" and a callable, otherwise 1.
    max_iter : int
        The most rounds in a descent. 0 returns the start, with its labels and inertia.
    tol : float
        0 runs to a fixed point. Otherwise a descent also ends once a round relabels at most √tol of
        the rows and its move lowers the inertia by at most tol / 5 of it.
    empty : "relocate" or "keep"
        An empty cluster takes a far row, or keeps its centre.
    refine : "auto", bool or float
        Search for a better optimum once Lloyd has converged. A number scales the effort; True is 1.
        "auto" is True unless you give the start (an array, a callable or "first").
    metric : "euclidean" or "cosine"
    size_min, size_max : int, optional
        Limits on the number of rows in each cluster.
    random_state : int, Generator or RandomState, optional
    n_threads : int, optional
    memory : bytes, or a size such as "2GB", optional
        The most to keep beside X (on each Dask worker). It changes the speed, never the result.
        The default is 256 MB for a memory map, otherwise a quarter of the machine's memory.
    checkpoint : path, optional
        A file for the fit's progress. The same call goes on from it, to the result of an unbroken run.
    on_round : callable, optional
        Called with each `Round` of the first descent from each start.

    Examples
    --------
    >>> fit([[0], [1], [10], [11]], 2, init="first").labels.tolist()
    [0, 0, 1, 1]
    """
    return cluster(X, sample_weight, Options.checked(locals(), X), on_round, FewDistinctRowsWarning)


def rounds(
    X: Any,
    n_clusters: int = 8,
    *,
    sample_weight: Any = None,
    init: Any = "k-means++",
    max_iter: int = 300,
    tol: float = 0.0,
    empty: str = "relocate",
    metric: str = "euclidean",
    random_state: RandomState = None,
    n_threads: int | None = None,
) -> Iterator[Round]:
    """The rounds of one descent, as `fit` runs it; see there for the options.

    By default the run ends with the first round that changes no label.

    Examples
    --------
    >>> [each.inertia_after_move for each in rounds([[0], [2], [8], [10]], 2, init=[[0], [8]])]
    [4.0, 4.0]
    """
    options = Options.checked(locals(), X)
    data = _opened(X, sample_weight, options)
    start = options.starting.choose(data, options.n_clusters, options.rng)
    run = until_settled(data, lloyd(data, start, options.rules), options.tol)
    return (each for each, _ in islice(run, options.max_iter))


def cluster(
    X: Any, sample_weight: Any, options: Options, on_round: OnRound, warning: type[FewDistinctRowsWarning]
) -> Clustering:
    """`fit`, once its options are checked. The estimators bring a `warning` of their own."""
    data, improve = _opened(X, sample_weight, options), refined
    if options.effort and options.max_iter and not options.rules.unit and has_exact_optimum(data):
        options = _from_exact_optimum(options)
    if options.limits_sizes:
        from centra.algorithms.size_limits.search import SizeLimits, checked_limits

        sizes = checked_limits(options.size_min, options.size_max, data.n_samples, options.n_clusters)
        limits = SizeLimits(data, X, sizes, options.rules, options.n_threads)
        data, improve = limits.data, limits.refined
        options = options.starting_with(limits.ignored_by(options.starting.choose))
    if options.checkpoint is not None:
        from centra.checkpoint import journaled

        options = journaled(options.checkpoint, data, options)
    best = _best_descent(data, options, on_round)
    if options.effort and options.max_iter:
        best = improve(data, best, options.rules, options.effort, options.max_iter, options.tol, options.rng)
    ledger = data.assign(best.centers).ledger
    if best.inertia == 0 and (found := int(np.count_nonzero(ledger.weights))) < options.n_clusters:
        warning.issue(found, options.n_clusters)
    outcome = best.centers, data.labels(best.centers), best.inertia, ledger.sizes, best.n_iter, best.converged
    return Clustering(*outcome, options.metric, options.size_min, options.size_max)


def _opened(X: Any, sample_weight: Any, options: Options) -> Dataset:
    data = open_dataset(
        X,
        options.n_clusters,
        sample_weight,
        unit=options.rules.unit,
        n_threads=options.n_threads,
        memory=options.memory,
    )
    check_enough_rows(data.n_samples, options.n_clusters)
    return data


def _from_exact_optimum(options: Options) -> Options:
    """One start is then enough, and only size limits leave anything to refine."""
    options = options.starting_with(partial(exact_optimum, n_threads=options.n_threads))
    return options._replace(restarts=1, effort=options.effort * options.limits_sizes)


def _best_descent(data: Dataset, options: Options, on_round: OnRound) -> Descent:
    def run(data: Dataset, rng: np.random.Generator) -> Descent:
        start = options.starting.choose(data, options.n_clusters, rng)
        return descend(data, start, options.rules, options.max_iter, options.tol, on_round)

    if options.restarts == 1:
        return run(data, options.rng)
    work = data.n_samples * data.n_features * options.n_clusters
    # The caller's callbacks and the journal expect one descent after another.
    in_order = on_round is not None or options.checkpoint is not None or options.starting.is_given
    side_by_side = data.n_threads == 1 and work >= _SIDE_BY_SIDE_WORK and not in_order
    seeds = options.rng.integers(2**63, size=options.restarts).tolist()
    runs = run_parallel(
        lambda seed: run(data.fork(), generator(seed)), seeds, options.n_threads if side_by_side else 1
    )
    return min(runs, key=lambda descent: descent.inertia)
