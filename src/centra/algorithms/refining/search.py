"""The search for a better optimum than Lloyd's. Its effort is counted in work, so a seed gives one result."""

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.lloyd import Descent, descend
from centra.algorithms.moving import Rules, on_sphere
from centra.algorithms.refining.breathing import breathed
from centra.algorithms.refining.optimal_1d import optimal_centers
from centra.algorithms.refining.summary import summarised, summary_pays
from centra.algorithms.refining.swapping import is_small, swapped
from centra.data.dataset import Dataset
from centra.kernels.refining.hartigan import MARGIN

#: Passes to breathe for: on small data enough to finish, on large a multiple of the first descent's.
_PASSES_ON_SMALL_DATA, _PASSES_PER_ROUND = 400, 1.5
_WIDEST = 64  # features; with more, a pass is dear enough to ration
#: With fewer rows, in all or in a cluster, swaps alone do better in the same time.
_FEWEST_ROWS_TO_BREATHE, _FEWEST_ROWS_A_CLUSTER = 300, 40
#: The work budget of the exact optimum for one feature. Each value takes up to 130 bytes.
_MOST_VALUES = 10_000_000
#: The last descent runs on past the usual stop, where rounds are cheap and still add up to a gain.
_TIGHTER = 0.1
#: A summary settles within so many rounds, and is cheap enough to search harder than rows.
_SUMMARY_ROUNDS, _SUMMARY_EFFORT = 50, 2.5
#: Breathing on the rows themselves then finds what lies within the summary's cells.
_PASSES_AFTER_SUMMARY = 30


def has_exact_optimum(data: Dataset) -> bool:
    return data.n_features == 1 and data.n_samples <= _MOST_VALUES


def exact_optimum(data: Dataset, n_clusters: int, _: np.random.Generator, n_threads: int | None) -> NDArray:
    """A start that leaves Lloyd nothing to do."""
    return optimal_centers(data.all_rows(), data.weights(), n_clusters, n_threads).astype(data.dtype)


def refined(
    data: Dataset,
    best: Descent,
    rules: Rules,
    effort: float,
    max_iter: int,
    tol: float,
    rng: np.random.Generator,
) -> Descent:
    """A converged descent's better, or else itself. Either way it is where Lloyd's algorithm settled."""
    if not best.is_refinable:
        return best

    def better(centers: NDArray, tol: float) -> Descent:
        found = descend(data, centers, rules, max_iter, tol)
        return found._replace(n_iter=best.n_iter) if found.inertia < best.inertia * (1 - MARGIN) else best

    if not summary_pays(data, len(best.centers)):
        return better(_searched(data, best, rules, effort, rng), tol * _TIGHTER)
    best = better(_searched_in_summary(data, best, rules, effort, rng), tol)
    passes = min(_PASSES_AFTER_SUMMARY, len(best.centers) ** 2, _PASSES_PER_ROUND * best.n_iter)
    return better(breathed(data, best, rules, effort * passes, rng), tol * _TIGHTER)


def _searched(data: Dataset, best: Descent, rules: Rules, effort: float, rng: np.random.Generator) -> NDArray:
    centers, n_clusters = best.centers, len(best.centers)
    if not is_small(data, n_clusters):
        return breathed(data, best, rules, effort * _PASSES_PER_ROUND * best.n_iter, rng)
    if data.n_samples >= max(_FEWEST_ROWS_TO_BREATHE, _FEWEST_ROWS_A_CLUSTER * n_clusters):
        passes = min(_PASSES_ON_SMALL_DATA, n_clusters**2) * min(1, _WIDEST / data.n_features)
        centers = breathed(data, best, rules, effort * passes, rng)
    means = swapped(data, centers, effort, rng)
    return on_sphere(means, centers) if rules.unit else means


def _searched_in_summary(
    data: Dataset, best: Descent, rules: Rules, effort: float, rng: np.random.Generator
) -> NDArray:
    summary, rules = summarised(data, best.centers, rng), rules._replace(journal=None)
    if summary.n_samples <= len(best.centers):
        return best.centers
    settled = descend(summary, best.centers, rules, _SUMMARY_ROUNDS, 0.0)._replace(n_iter=best.n_iter)
    return (
        _searched(summary, settled, rules, effort * _SUMMARY_EFFORT, rng)
        if settled.inertia
        else settled.centers
    )
