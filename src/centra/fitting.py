"""`fit` and `rounds`: options and rows in, clusters out."""

import os
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from centra.algorithms.lloyd import Descent, Round, descend, lloyd, until_settled
from centra.algorithms.refine import exact_optimum, has_exact_optimum, refined
from centra.clustering import Clustering
from centra.data.budget import checked_memory
from centra.data.dataset import Dataset
from centra.data.opening import open_dataset
from centra.data.threads import run_parallel
from centra.options import (
    DEFAULT_TOL,
    RandomState,
    check_enough_rows,
    checked_rules,
    checked_start,
    generator,
    non_negative,
    thread_count,
    whole_number,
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
    on_round: Callable[[Round], object] | None = None,
    _warning: type[FewDistinctRowsWarning] = FewDistinctRowsWarning,  # the estimators have their own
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
    n_clusters, max_iter = whole_number("n_clusters", n_clusters, 1), whole_number("max_iter", max_iter, 0)
    tol, rules, n_threads = non_negative("tol", tol), checked_rules(empty, metric), thread_count(n_threads)
    starting, rng = checked_start(init, X, rules), generator(random_state)
    restarts, effort = starting.restarts(n_init), starting.effort(refine)
    memory = checked_memory(memory)
    data = open_dataset(X, n_clusters, sample_weight, unit=rules.unit, n_threads=n_threads, memory=memory)
    check_enough_rows(data.n_samples, n_clusters)
    is_limited = size_min is not None or size_max is not None
    if effort and max_iter and not rules.unit and has_exact_optimum(data):
        starting, restarts = starting._replace(choose=exact_optimum), 1
        effort *= is_limited  # without limits, nothing is left to refine
    improve: Callable[..., Descent] = refined
    if is_limited:
        from centra.algorithms.size_limits import SizeLimits, checked_limits

        size_min = None if size_min is None else whole_number("size_min", size_min, 0)
        size_max = None if size_max is None else whole_number("size_max", size_max, 1)
        limits = SizeLimits(
            data, X, checked_limits(size_min, size_max, data.n_samples, n_clusters), rules, n_threads
        )
        data, improve = limits.data, limits.refined
        starting = starting._replace(choose=limits.ignored_by(starting.choose))
    if checkpoint is not None:
        from centra.checkpoint import Journal

        start = str(init) if isinstance(init, str) else "a callable"
        options = {
            "init": start if starting.is_random else starting.choose(data, n_clusters, rng),
            **{"n_clusters": n_clusters, "n_init": restarts, "max_iter": max_iter, "tol": tol},
            **{"empty": empty, "refine": effort, "metric": metric, "size limits": [size_min, size_max]},
        }
        journal = Journal(checkpoint, data, options, rng, is_seeded=random_state is not None)
        rules = rules._replace(journal=journal)
        starting = starting._replace(choose=journal.starts_of(starting.choose))

    def run(data: Dataset, rng: np.random.Generator) -> Descent:
        return descend(data, starting.choose(data, n_clusters, rng), rules, max_iter, tol, on_round)

    if restarts == 1:
        best = run(data, rng)
    else:
        small = data.n_threads == 1 and data.n_samples * data.n_features * n_clusters >= _SIDE_BY_SIDE_WORK
        side_by_side = small and on_round is checkpoint is None and not starting.is_given
        seeds = rng.integers(2**63, size=restarts).tolist()
        runs = run_parallel(
            lambda seed: run(data.fork(), generator(seed)), seeds, n_threads if side_by_side else 1
        )
        best = min(runs, key=lambda descent: descent.inertia)
    if effort and max_iter:
        best = improve(data, best, rules, effort, max_iter, tol, rng)
    return _result(data, best, metric, (size_min, size_max), _warning)


def _result(
    data: Dataset,
    best: Descent,
    metric: str,
    limits: tuple[int | None, int | None],
    warning: type[FewDistinctRowsWarning],
) -> Clustering:
    ledger = data.assign(best.centers).ledger
    if best.inertia == 0 and (found := int(np.count_nonzero(ledger.weights))) < len(best.centers):
        warning.issue(found, len(best.centers))
    labels = data.labels(best.centers)
    return Clustering(
        best.centers, labels, best.inertia, ledger.sizes, best.n_iter, best.converged, metric, *limits
    )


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
    n_clusters, max_iter = whole_number("n_clusters", n_clusters, 1), whole_number("max_iter", max_iter, 0)
    tol, rules = non_negative("tol", tol), checked_rules(empty, metric)
    starting, rng = checked_start(init, X, rules), generator(random_state)
    data = open_dataset(X, n_clusters, sample_weight, unit=rules.unit, n_threads=thread_count(n_threads))
    check_enough_rows(data.n_samples, n_clusters)
    run = until_settled(data, lloyd(data, starting.choose(data, n_clusters, rng), rules), tol)
    return (each for each, _ in islice(run, max_iter))
