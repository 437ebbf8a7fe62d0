"""Mini-batch k-means as a scikit-learn estimator."""

import math
import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.minibatch import (
    Schedule,
    Stream,
    best_start,
    first_step,
    improved_start,
    minibatches,
    step,
    with_all_clusters_used,
)
from centra.algorithms.moving import Rules
from centra.data.dataset import Dataset
from centra.data.selection import Sampler, Selection
from centra.estimators.base import CentersEstimator, FewClustersWarning, flag, is_verbose
from centra.estimators.columns import column_names
from centra.options import (
    RandomState,
    check_enough_rows,
    checked_start,
    generator,
    non_negative,
    thread_count,
    whole_number,
)

_SEVERAL_STARTS = 3  # as in scikit-learn


class MiniBatchKMeans(CentersEstimator):
    """k-means from random batches of rows, as `sklearn.cluster.MiniBatchKMeans` does it.

    Parameters
    ----------
    n_clusters, init, random_state, n_threads
        As in `centra.fit`.
    max_iter : int
        `fit` draws at most this many times as many rows as X has.
    batch_size : int
        Rows that `fit` draws for a step, by weight and with replacement.
    verbose : int
        If not 0, print the progress of `fit`.
    compute_labels : bool
        Whether to end with a pass over all the rows, for `labels_` and an exact `inertia_`.
    tol : float
        If not 0, stop once a step's move saves at most this part of its batch's inertia.
    max_no_improvement : int or None
        Stop after this many steps without a new low in the smoothed inertia.
    init_size : int, optional
        Rows that the start is chosen from; by default 3 times the greater of `batch_size` and k.
    n_init : int or "auto"
        Starts to try. "auto" is 3, but 1 for "k-means++" in `fit`.
    reassignment_ratio : float
        A centre with less than this part of the busiest one's rows is moved, unless it lies far off.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,), if `compute_labels`
    inertia_ : float
        Without `compute_labels`, an estimate from the last batches of `fit`.
    n_steps_ : int
    n_iter_ : int
        The passes over X that the steps of `fit` amount to, rounded up.
    n_features_in_ : int
    feature_names_in_ : array of str, if X had column names

    Examples
    --------
    >>> model = MiniBatchKMeans(2, init="first").partial_fit([[0], [10]]).partial_fit([[2], [12]])
    >>> model.cluster_centers_.tolist()
    [[1.0], [11.0]]
    """

    _stream: Stream
    _rng: np.random.Generator

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        max_iter: int = 100,
        batch_size: int = 1024,
        verbose: int = 0,
        compute_labels: bool = True,
        random_state: RandomState = None,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        init_size: int | None = None,
        n_init: int | str = "auto",
        reassignment_ratio: float = 0.01,
        n_threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.verbose = verbose
        self.compute_labels = compute_labels
        self.random_state = random_state
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.init_size = init_size
        self.n_init = n_init
        self.reassignment_ratio = reassignment_ratio
        self.n_threads = n_threads

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        self._warn_of_idle_restarts()
        wants_labels = flag("compute_labels", self.compute_labels)
        names, rows = column_names(X), Selection.of(X, sample_weight, thread_count(self.n_threads))
        schedule, verbose = self._schedule(rows.n_samples), is_verbose(self.verbose)
        sampler = Sampler(rows, generator(self.random_state))
        whole = rows.open_once(whole_number("n_clusters", self.n_clusters, 1))
        start, sample = self._start(rows, sampler, streaming=False)
        for progress in minibatches(first_step(start, sample, whole, schedule), sampler, schedule):
            if verbose:
                at = f"step {progress.stream.n_steps}/{schedule.most_steps}"
                print(f"Minibatch {at}: ewa inertia: {progress.cost}")
                if progress.ending:
                    print(f"Converged ({progress.ending}) at {at}")
        stream = progress.stream
        if wants_labels:
            stream = self._label(stream, whole, use_all=True)
        else:
            self.__dict__.pop("labels_", None)
            self.inertia_ = progress.cost * rows.total_weight
        self.n_iter_ = math.ceil(stream.n_steps * schedule.batch_size / rows.n_samples)
        # The batches had no weights, but those of a later `partial_fit` may.
        counts = stream.counts * (rows.total_weight / rows.n_samples)
        return self._keep(replace(stream, counts=counts), sampler.rng, names)

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Take one step, with all of X as the batch. The first call also chooses the start from it."""
        ratio = non_negative("reassignment_ratio", self.reassignment_ratio)
        rng = self._rng if hasattr(self, "_rng") else generator(self.random_state)
        if is_first := not hasattr(self, "cluster_centers_"):
            self._warn_of_idle_restarts()
            names, rows = column_names(X), Selection.of(X, sample_weight, thread_count(self.n_threads))
            batch = rows.open_once(whole_number("n_clusters", self.n_clusters, 1))
            stream = Stream.at(self._start(rows, Sampler(rows, rng), streaming=True)[0])
        else:
            (centers, X), names = self._centers_and_rows(X), getattr(self, "feature_names_in_", None)
            rows = Selection.of(X, sample_weight, thread_count(self.n_threads))
            batch = rows.open_once(len(centers), centers.dtype)
            stream = self._stream.moved_to(centers) if hasattr(self, "_stream") else Stream.at(centers)
        stream = step(stream, batch, ratio, rng).stream
        if flag("compute_labels", self.compute_labels):
            stream = self._label(stream, batch, use_all=is_first and isinstance(self.init, str))
        return self._keep(stream, rng, names)

    def _schedule(self, n_samples: int) -> Schedule:
        size, patience = (
            min(whole_number("batch_size", self.batch_size, 1), n_samples),
            self.max_no_improvement,
        )
        return Schedule(
            batch_size=size,
            most_steps=whole_number("max_iter", self.max_iter, 1) * n_samples // size,
            tol=non_negative("tol", self.tol),
            patience=math.inf if patience is None else whole_number("max_no_improvement", patience, 0),
            ratio=non_negative("reassignment_ratio", self.reassignment_ratio),
        )

    def _sample_size(self) -> int:
        if self.init_size is None:
            return 3 * max(whole_number("batch_size", self.batch_size, 1), self.n_clusters)
        if whole_number("init_size", self.init_size, 1) >= self.n_clusters:
            return self.init_size
        warnings.warn(
            f"init_size={self.init_size} should be larger than n_clusters={self.n_clusters}. "
            "Setting it to min(3*n_clusters, n_samples)",
            RuntimeWarning,
            stacklevel=4,
        )
        return 3 * self.n_clusters

    def _start(self, rows: Selection, sampler: Sampler, *, streaming: bool) -> tuple[NDArray, Dataset]:
        """The best of the starts, and the sample that they were chosen from."""
        check_enough_rows(rows.n_samples, self.n_clusters)
        size, is_named = self._sample_size(), isinstance(self.init, str)
        if size < rows.n_samples:
            rows = rows.pick(np.arange(size)) if is_named and self.init == "first" else sampler.draw(size)
        starting, sample = checked_start(self.init, rows.matrix, Rules()), rows.open(self.n_clusters)
        if streaming or starting.default_restarts > 1:
            starting = starting._replace(default_restarts=_SEVERAL_STARTS)
        restarts, rng = starting.restarts(self.n_init), sampler.rng
        starts = [starting.choose(sample, self.n_clusters, rng) for _ in range(restarts)]
        start = best_start(starts, sample, as_given=starting.is_given)
        if not streaming and not starting.is_given:
            start = improved_start(start, sample, sampler.rows.n_samples, rng)
        return start, sample

    def _label(self, stream: Stream, data: Dataset, *, use_all: bool) -> Stream:
        centers = stream.centers.astype(data.dtype, copy=False)
        if use_all:
            centers, used = with_all_clusters_used(data, centers)
            if used < len(centers):
                FewClustersWarning.issue(used, len(centers))
            stream = stream.moved_to(centers)
        self.labels_, self.inertia_ = data.labels(centers), data.costs(centers).inertia
        return stream

    def _keep(self, stream: Stream, rng: np.random.Generator, names: NDArray | None) -> Self:
        self._adopt(stream.centers.copy(), names)  # a copy, so that the next step can tell if it was edited
        self._stream, self._rng, self.n_steps_ = stream, rng, stream.n_steps
        return self
