"""Choose the number of clusters."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from centra.clustering import Clustering
from centra.data.checks import is_sparse
from centra.options import RandomState, thread_count
from centra.quality.choosing.contest import Outcome, contest
from centra.quality.choosing.evidence import KChoice, KEvidence
from centra.quality.choosing.separation import CONVINCING, DISTINCT, MORE_THAN_A_BELL
from centra.quality.choosing.sweep import Sweeper
from centra.quality.inputs import seed_and_generator
from centra.quality.sampling import Sample, draw_sample
from centra.quality.silhouette.score import mean_silhouette

MOST_RUNNERS_UP = 2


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
    the result states; the chosen clustering is always fitted on all rows.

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
    tried = _possible(wanted, sample)
    ks = sorted({1, *tried})
    fits = sweeper.sweep(sample.rows, sample.weights, ks)
    outcome = contest(sample, fits, sweeper, rng)
    evidence = [entry for entry in _evidence(sample, fits, outcome, sweeper) if entry.k in tried]
    best = _best(evidence)
    clustering = fits[ks.index(best.k)]
    if not sample.is_verbatim:
        # Start from the clusters that were judged, unless their centres are in the sample's own columns.
        init = "k-means++" if is_sparse(X) else clustering.centers
        clustering = sweeper.fit(X, sample_weight, best.k, init)
    return KChoice(
        k=best.k,
        runners_up=_runners_up(evidence, best),
        clustering=clustering,
        evidence=tuple(evidence),
        has_structure=best.beats_noise,
        reason=_reason(best, evidence, sample),
        n_rows=sample.n_rows,
        n_rows_swept=len(sample.rows) if sample.is_random else sample.n_rows,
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


def _possible(wanted: list[int], sample: Sample) -> list[int]:
    n_distinct = len(np.unique(sample.rows, axis=0))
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


def _best(evidence: Sequence[KEvidence]) -> KEvidence:
    winners = [entry for entry in evidence if entry.beats_noise]
    if not winners:
        return evidence[0] if evidence[0].k == 1 else max(evidence, key=_plausibility)
    apart = [entry for entry in winners if entry.is_apart]
    if apart:
        # Never merge clusters that have empty space between them, nor split one that is a single bell.
        finest = _finest(apart)
        winners = [finest] + [e for e in winners if e.k > finest.k and e.separation > MORE_THAN_A_BELL]
        return max(winners, key=lambda entry: entry.score)
    # Slices of one skewed cloud beat noise by more with every further cut, so the fewest must do.
    distinct = [entry for entry in winners if entry.separation > DISTINCT]
    return max(distinct, key=lambda entry: entry.score, default=winners[0])


def _finest(apart: Sequence[KEvidence]) -> KEvidence:
    """The most clusters that lie apart, but for a narrow split that gains nothing on noise: that is luck."""
    finest = apart[0]
    for entry in apart[1:]:
        if entry.gap > finest.gap or entry.separation > CONVINCING:
            finest = entry
    return finest


def _runners_up(evidence: Sequence[KEvidence], best: KEvidence) -> tuple[int, ...]:
    others = [entry for entry in evidence if entry.k not in (1, best.k)]
    return tuple(entry.k for entry in sorted(others, key=_plausibility, reverse=True)[:MOST_RUNNERS_UP])


def _plausibility(entry: KEvidence) -> tuple[bool, bool, float]:
    """Without distinct clusters the gap reflects chance or skew, so there the silhouette decides."""
    is_distinct = entry.beats_noise and entry.separation > DISTINCT
    return is_distinct, entry.beats_noise, entry.score if is_distinct else entry.silhouette or 0.0


def _reason(best: KEvidence, evidence: Sequence[KEvidence], sample: Sample) -> str:
    if len(evidence) == 1:
        text = f"k={best.k} was the only possible candidate."
    elif not best.beats_noise:
        text = "No cluster structure: no candidate fits these rows clearly better than it fits random noise."
        if best.k > 1:
            text += f" k={best.k} has the best silhouette, but it is an arbitrary cut."
    elif best.is_apart:
        text = f"The rows fall into {best.k} groups with clear space between them."
    elif best.separation > MORE_THAN_A_BELL:
        text = f"{best.k} clusters fit these rows better than they fit random noise, though some overlap."
    else:
        text = f"The structure is weak: {best.k} clusters beat random noise, but blend into one another."
    if best.beats_noise and best.k == evidence[-1].k > 2 and len(evidence) > 1:
        text += " That is the most that was tried, so there may be more."
    if sample.is_random:
        text += f" This was judged on a random sample of {len(sample.rows):,} of the {sample.n_rows:,} rows."
    return text
