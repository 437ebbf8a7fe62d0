"""Choose the number of clusters."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from centra.clustering import Clustering
from centra.options import RandomState, thread_count
from centra.quality.choosing.contest import Outcome, contest
from centra.quality.choosing.evidence import KChoice, KEvidence
from centra.quality.choosing.random_columns import random_columns
from centra.quality.choosing.sweep import Sweeper
from centra.quality.choosing.verdict import best_entry, reason, runners_up
from centra.quality.inputs import seed_and_generator
from centra.quality.sampling import Sample, draw_sample, number_distinct
from centra.quality.silhouette.score import mean_silhouette


def choose_k(
    X: Any,
    candidates: Iterable[int] = range(1, 11),
    *,
    sample_weight: Any = None,
    random_state: RandomState = None,
    metric: str = "euclidean",
    n_threads: int | None = None,
    memory: float | str | None = None,
) -> KChoice:
    """Fit each candidate number of clusters, and choose the one that the data supports best.

    Each fit is compared with fits of noise that has the data's size and covariance. Where none beats
    the noise the answer is 1, if 1 is a candidate. Large data is judged on a random sample, which
    the result states; the chosen clustering is always fitted on all rows. Discrete columns that are
    unrelated to all others, such as random yes/no answers, have no say in the choice.

    Parameters
    ----------
    X : array, sparse matrix or data frame of shape (n_samples, n_features)
    candidates : iterable of int
        Those above the number of distinct rows are not tried.
    sample_weight, random_state, metric, n_threads, memory
        As for `centra.fit`.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.standard_normal((300, 2)) + 20 * rng.integers(3, size=(300, 1))
    >>> choose_k(X, random_state=0).k
    3
    """
    wanted = _checked_candidates(candidates)
    seed, rng = seed_and_generator(random_state)
    sweeper = Sweeper(metric, seed, thread_count(n_threads), memory)
    sample = draw_sample(X, sample_weight, metric, wanted[-1], rng)
    ignored = random_columns(sample, sweeper)
    judged = _without(sample, ignored)
    is_all_random = bool(ignored) and _n_distinct(judged) == 1
    if is_all_random or _n_distinct(judged) < wanted[0]:
        judged, ignored = sample, []  # too little would be left to cut
    tried = _possible(wanted, judged)
    ks = sorted({1, *tried})
    fits = sweeper.sweep(judged.rows, judged.weights, ks)
    outcome = Outcome.tie(len(ks)) if is_all_random else contest(judged, fits, sweeper, rng)
    evidence = [entry for entry in _evidence(judged, fits, outcome, sweeper) if entry.k in tried]
    best = best_entry(evidence)
    clustering = fits[ks.index(best.k)]
    if not judged.is_verbatim:
        # A search for a lower inertia would cut along the ignored columns after all.
        clustering = sweeper.fit(X, sample_weight, best.k, _start(X, judged, clustering), refine=not ignored)
    return KChoice(
        k=best.k,
        runners_up=runners_up(evidence, best),
        clustering=clustering,
        evidence=tuple(evidence),
        has_structure=best.beats_noise,
        reason=reason(best, evidence, sample, len(ignored)),
        n_rows=sample.n_rows,
        n_rows_swept=len(sample.rows) if sample.is_random else sample.n_rows,
        ignored_columns=() if sample.columns is None else tuple(sample.columns[ignored].tolist()),
    )


def _checked_candidates(candidates: Iterable[int]) -> list[int]:
    try:
        wanted = sorted({operator.index(k) for k in candidates})
    except TypeError:
        raise TypeError(
            f"candidates must be whole numbers, such as range(1, 11); got {candidates!r}"
        ) from None
    if not wanted or wanted[0] < 1:
        raise ValueError(f"candidates must be one or more numbers of at least 1; got {candidates!r}")
    return wanted


def _without(sample: Sample, columns: list[int]) -> Sample:
    """The sample with these columns set to their means, so that its centres still fit the data."""
    if not columns:
        return sample
    rows = sample.rows.copy()
    rows[:, columns] = np.average(rows[:, columns], axis=0, weights=sample.weights)
    return replace(sample, rows=rows, is_verbatim=False)


def _start(X: Any, sample: Sample, judged: Clustering) -> Any:
    """The centres that were judged, in the data's columns where the sample has those."""
    if sample.columns is None:
        return "k-means++"
    centers = np.zeros((len(judged.centers), np.shape(X)[1]))
    centers[:, sample.columns] = judged.centers
    return centers


def _n_distinct(sample: Sample) -> int:
    return int(number_distinct(sample.rows).max()) + 1


def _possible(wanted: list[int], sample: Sample) -> list[int]:
    n_distinct = _n_distinct(sample)
    if wanted[0] > n_distinct:
        raise ValueError(
            f"the smallest candidate is {wanted[0]} clusters, but there are {n_distinct} distinct rows"
        )
    return [k for k in wanted if k <= n_distinct]


def _evidence(
    sample: Sample, fits: Sequence[Clustering], outcome: Outcome, sweeper: Sweeper
) -> list[KEvidence]:
    evidence = [KEvidence(1, fits[0].inertia, None, 0.0, 0.0, 0.0, False, False)]
    for index, found in enumerate(fits[1:], start=1):
        k, gap = len(found.centers), float(outcome.gaps[index])
        silhouette = mean_silhouette(
            sample.rows, found.labels, sample.weights, sweeper.metric, sweeper.n_threads
        )
        # With under two rows a cluster, tightness and empty space come for free.
        is_testable = 2 * k <= len(sample.rows)
        evidence.append(
            KEvidence(
                k=k,
                inertia=found.inertia,
                silhouette=silhouette,
                gap=gap,
                separation=float(outcome.separations[index]),
                score=max(silhouette, 0.0) * gap / k,
                beats_noise=is_testable and bool(outcome.is_tighter[index] or outcome.is_apart[index]),
                is_apart=is_testable and bool(outcome.is_apart[index]),
            )
        )
    return evidence
