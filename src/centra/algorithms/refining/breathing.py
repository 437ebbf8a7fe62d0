"""Moving several centres at a time, after Fritzke's breathing k-means (2020). Works on any Dataset.

A breath splits the worst clusters, lets Lloyd settle, merges the pairs that are cheapest to merge, and
lets it settle again.
"""

import numpy as np
from numpy.typing import NDArray

from centra.algorithms.lloyd import Descent, descend
from centra.algorithms.moving import Rules, on_sphere
from centra.data.block import Block
from centra.data.dataset import Dataset, row_costs
from centra.data.threads import run_parallel
from centra.kernels.refining.merging import cheapest_partners

#: The first breath moves this share of the centres, or this many if that is more.
_DEPTH_SHARE, _LEAST_DEPTH = 0.08, 8
#: A breath that saves less than this share makes the next shallower, by the factor.
_WORTHWHILE, _SHALLOWER = 1e-4, 0.75
#: Settling need only be good enough to tell a better place from a worse.
_ROUNDS, _TOL_AFTER_SPLIT, _TOL_AFTER_MERGE = 20, 3e-3, 1e-3
_PASSES_BESIDE_ROUNDS = 6
#: Each half starts this many radii from the old centre, divided by the number of features: with many, a
#: long step in a random direction leads away from all the rows.
_NUDGE = 1.6
_MERGE_WORK_AT_ONCE = 1 << 24


def breathed(data: Dataset, best: Descent, rules: Rules, passes: float, rng: np.random.Generator) -> NDArray:
    """The best centres found in about `passes` passes over the rows. They have settled only roughly."""
    found, n_clusters = best, len(best.centers)
    depth = min(
        max(int(n_clusters * _DEPTH_SHARE), _LEAST_DEPTH), n_clusters // 2, data.n_samples - n_clusters
    )
    while depth > 0 and passes > 0:
        wider = descend(data, _split(data, found, depth, rules, rng), rules, _ROUNDS, _TOL_AFTER_SPLIT)
        found = descend(data, _merge(data, wider.centers, depth, rules), rules, _ROUNDS, _TOL_AFTER_MERGE)
        # Comparing the centres with each other has no screen, so it counts for more than their number.
        passes -= wider.n_iter + found.n_iter + _PASSES_BESIDE_ROUNDS + 30 * n_clusters / data.n_samples
        if found.inertia >= best.inertia * (1 - _WORTHWHILE):
            depth = int(depth * _SHALLOWER)
        best = min(best, found, key=lambda descent: descent.inertia)
    return best.centers


def _weights(data: Dataset, centers: NDArray) -> NDArray:
    return data.assign(centers).ledger.weights + 1e-300


def _block_errors(block: Block, centers: NDArray, unit: float) -> NDArray:
    return np.bincount(block.labels, np.floor(row_costs(block, centers) / unit), len(centers))


def _errors(data: Dataset, centers: NDArray, inertia: float) -> NDArray:
    """Each cluster's part of the inertia, in whole units, which add up alike however the rows are split."""
    unit = inertia * 2.0**-50 + 1e-300
    return np.sum(data.map(_block_errors, centers, unit, labelled_by=centers), axis=0) * unit


def _partners(centers: NDArray, weights: NDArray, n_threads: int) -> tuple[NDArray, NDArray]:
    """For each cluster, the other that it costs least to merge with, and that cost."""
    partners, costs = np.empty(len(centers), np.int64), np.empty(len(centers))
    step = max(_MERGE_WORK_AT_ONCE // centers.size, 1)

    def find(first: int) -> None:
        cheapest_partners(centers, weights, partners, costs, first, min(first + step, len(centers)))

    run_parallel(find, range(0, len(centers), step), n_threads)
    return partners, costs


def _split(data: Dataset, now: Descent, count: int, rules: Rules, rng: np.random.Generator) -> NDArray:
    """`count` more centres: each of the worst clusters gets two."""
    centers, errors = now.centers, _errors(data, now.centers, now.inertia)
    worst = np.argsort(-errors, kind="stable")[:count]
    radii = np.sqrt(errors[worst] / _weights(data, centers)[worst] / data.n_features)
    nudges = rng.standard_normal((count, data.n_features)) * radii[:, None] * _NUDGE / data.n_features
    wider = np.concatenate([centers, centers[worst] + nudges], dtype=data.dtype, casting="same_kind")
    wider[worst] -= nudges
    return on_sphere(wider, np.concatenate([centers, centers[worst]])) if rules.unit else wider


def _merge(data: Dataset, centers: NDArray, count: int, rules: Rules) -> NDArray:
    """`count` fewer centres. No cluster merges twice; if pairs run out, the least useful centres just go."""
    weights = _weights(data, centers)
    partners, costs = _partners(centers, weights, data.n_threads)
    merged, kept, free = centers.copy(), np.ones(len(centers), bool), np.ones(len(centers), bool)
    order = np.argsort(costs, kind="stable")
    for center in order.tolist():
        partner = partners[center]
        if count and free[center] and free[partner]:
            share = weights[center] / (weights[center] + weights[partner])
            merged[partner] += (centers[center] - centers[partner]) * share
            kept[center] = free[center] = free[partner] = False
            count -= 1
    kept[order[kept[order]][:count]] = False
    return on_sphere(merged[kept], centers[kept]) if rules.unit else merged[kept]
