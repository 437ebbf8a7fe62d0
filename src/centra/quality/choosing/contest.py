"""The contest between a sweep of the data and the same sweep of noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from centra.clustering import Clustering
from centra.quality.choosing.noise import NoiseModel, Shape
from centra.quality.choosing.separation import (
    APART,
    CONVINCING,
    DISTINCT,
    FAR_APART,
    rounding_variances,
    separation,
)
from centra.quality.choosing.sweep import Sweeper
from centra.quality.sampling import Sample

# Standard deviations of the noise by which the data must win; high, because every candidate has a try.
DECISIVE = 3.5
# A disc cuts this much tighter than a square in two dimensions, and has no more clusters for it.
SHAPE_MARGIN = 0.06
# Noise is drawn until the verdict is clear, within these limits.
FEWEST_DRAWS, MOST_DRAWS = 4, 40
# Clusters of fewer rows than this, on average, are so often apart by luck that they must be convincingly so.
FEW_ROWS = 10
# Large samples vary little, and cost more: all draws together have at most about this many rows.
MOST_NOISE_ROWS = 20_000
# A perfect fit counts as one that leaves this share of the inertia.
LEAST_SHARE = 1e-12


@dataclass(frozen=True, eq=False)
class Outcome:
    """One entry for each k of the sweep."""

    gaps: NDArray[np.float64]  # log of the noise's inertia over the data's
    separations: NDArray[np.float64]
    is_tighter: NDArray[np.bool_]  # than noise
    is_apart: NDArray[np.bool_]  # empty space lies between every two clusters, more than in noise

    @classmethod
    def tie(cls, n_fits: int) -> "Outcome":
        return cls(np.zeros(n_fits), np.zeros(n_fits), np.zeros(n_fits, bool), np.zeros(n_fits, bool))


def contest(
    sample: Sample, fits: Sequence[Clustering], sweeper: Sweeper, rng: np.random.Generator
) -> Outcome:
    """Judge the sweep `fits` of the sample, which starts at one cluster, against noise."""
    if len(fits) == 1:
        return Outcome.tie(1)
    model = NoiseModel.like(sample, on_sphere=sweeper.metric == "cosine")
    outcome = _against("uniform", model, sample, fits, sweeper, rng)
    is_settled = (outcome.is_apart | (outcome.is_tighter & (outcome.separations > DISTINCT))).any()
    if not is_settled and model.has_tails(rng):
        # Overlapping groups can lose to uniform noise; data that is plainly not uniform need not beat it.
        return _against("gaussian", model, sample, fits, sweeper, rng)
    return outcome


def _against(
    shape: Shape,
    model: NoiseModel,
    sample: Sample,
    fits: Sequence[Clustering],
    sweeper: Sweeper,
    rng: np.random.Generator,
) -> Outcome:
    ks = [len(found.centers) for found in fits]
    margin = SHAPE_MARGIN * 2 / max(model.dimension, 2) if shape == "uniform" else 0.0
    tightness, separations = _measures(sample.rows, sample.weights, fits)
    least_apart = np.where(len(sample.rows) < FEW_ROWS * np.array(ks), CONVINCING, APART)
    draws = []
    for _ in range(int(np.clip(MOST_NOISE_ROWS // len(sample.rows), FEWEST_DRAWS, MOST_DRAWS))):
        noise = model.draw(shape, rng)
        draws.append(_measures(noise, sample.weights, sweeper.sweep(noise, sample.weights, ks)))
        if len(draws) >= FEWEST_DRAWS:
            noise_tightness, noise_separations = np.swapaxes(draws, 0, 1)
            tighter_by = _lead(tightness - margin, noise_tightness)
            apart_by = np.where(separations > least_apart, _lead(separations, noise_separations), 0)
            if _is_clear(max(tighter_by.max(), apart_by.max()), len(draws)):
                break
    gaps = tightness - noise_tightness.mean(axis=0)
    return Outcome(
        gaps, separations, tighter_by > DECISIVE, (apart_by > DECISIVE) | (separations > FAR_APART)
    )


def _is_clear(lead: float, n_draws: int) -> bool:
    """Whether more draws could hardly move the best lead across the threshold."""
    doubt = 1 / np.sqrt(2 * (n_draws - 1))  # the relative error of a standard deviation
    return not DECISIVE * np.exp(-2 * doubt) < lead < DECISIVE * np.exp(3 * doubt)


def _measures(
    rows: NDArray[np.floating], weights: NDArray[np.float64], fits: Sequence[Clustering]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each fit, the log of how many times it divides the inertia, and its separation."""
    shares = np.array([found.inertia / fits[0].inertia for found in fits])
    rounding = rounding_variances(rows)
    separations = np.array([separation(rows, found.labels, weights, rounding) for found in fits])
    return -np.log(np.maximum(shares, LEAST_SHARE)), separations


def _lead(measured: NDArray[np.float64], draws: NDArray[np.float64]) -> NDArray[np.float64]:
    """By how many standard deviations each measure beats the noise's."""
    variances = draws.var(axis=0, ddof=1)
    # A few draws can agree by chance, so no k is trusted to vary less than it and its neighbours do.
    nearby = np.convolve(np.pad(variances, 1, mode="edge"), np.ones(3) / 3, mode="valid")
    return (measured - draws.mean(axis=0)) / np.sqrt(np.maximum(np.maximum(variances, nearby), LEAST_SHARE))
