"""Data without clusters that has a sample's size and covariance.

k-means cuts anything into pieces, and the pieces of noise have a decent silhouette. A clustering
means something only where it beats those pieces: the idea of Tibshirani, Walther and Hastie's gap
statistic. Uniform noise is the hardest to beat, as it cuts into tighter pieces than a bell curve.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from centra.data.dense.sphere import unit_rows
from centra.quality.sampling import Sample, number_distinct

Shape = Literal["uniform", "gaussian"]
# Directions this much narrower than the widest are rounding error.
NEGLIGIBLE_SPREAD = 1e-6
# A row that makes up more of the data than this is a cluster by itself, not an accident of copying.
COMMONEST_COPY = 0.05


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """A sample's mean and spread along each of its principal axes."""

    mean: NDArray[np.float64]  # one entry longer than `spreads`: the last is the part off the axes
    spreads: NDArray[np.float64]
    shares: NDArray[np.float64]  # the weights, adding up to 1
    originals: NDArray[np.intp]  # rows with one number are copies, in the sample and so in the noise
    tail_weight: float
    on_sphere: bool

    @classmethod
    def like(cls, sample: Sample, on_sphere: bool) -> "NoiseModel":
        shares = sample.weights / sample.weights.sum()
        mean = shares @ sample.rows
        offsets = sample.rows - mean
        _, spreads, axes = np.linalg.svd(offsets * np.sqrt(shares)[:, None], full_matrices=False)
        real = spreads > NEGLIGIBLE_SPREAD * spreads[0]
        spreads, axes = spreads[real], axes[real]
        along = axes @ mean
        rotated_mean = np.append(along, np.linalg.norm(mean - along @ axes))
        tail_weight = _tail_weight(offsets @ axes.T / spreads, shares)
        return cls(rotated_mean, spreads, shares, _originals(sample.rows), tail_weight, on_sphere)

    @property
    def dimension(self) -> float:
        """How many equally wide directions the spread amounts to."""
        variances = (self.spreads / self.spreads[0]) ** 2
        return float(variances.sum() ** 2 / (variances**2).sum())

    def draw(self, shape: Shape, rng: np.random.Generator) -> NDArray[np.floating]:
        """Noise with exactly the sample's covariance, which takes much of the chance out of a comparison."""
        rows = self._white(shape, rng) * self.spreads
        if self.on_sphere:
            return unit_rows(np.pad(rows, [(0, 0), (0, 1)]) + self.mean, range(len(rows)))
        return rows

    def has_tails(self, rng: np.random.Generator) -> bool:
        """Whether the sample thins out towards its edges more than any stretched or turned uniform box."""
        n_draws = 60 if len(self.shares) < 500 else 10  # the kurtosis of many rows hardly varies
        uniform = [_tail_weight(self._white("uniform", rng), self.shares) for _ in range(n_draws)]
        return bool(self.tail_weight > np.mean(uniform) + 4 * np.std(uniform, ddof=1))

    def _white(self, shape: Shape, rng: np.random.Generator) -> NDArray[np.float64]:
        size = self.originals.max() + 1, len(self.spreads)
        rows = (rng.random(size) if shape == "uniform" else rng.standard_normal(size))[self.originals]
        rows -= self.shares @ rows
        variances, axes = np.linalg.eigh((rows.T * self.shares) @ rows)
        # Turning back by axes.T keeps a box's edges on the principal axes.
        return rows @ (axes / np.sqrt(np.maximum(variances, np.finfo(float).eps * variances[-1])) @ axes.T)


def _originals(rows: NDArray[np.floating]) -> NDArray[np.intp]:
    """Number the rows, giving copies one number: they make noise lumpier without making clusters.

    Equal rows count as copies only where two columns are too finely graded for them to be coincidences.
    """
    numbers = number_distinct(rows)
    counts = np.bincount(numbers)
    if 1 < counts.max() <= COMMONEST_COPY * len(rows):
        n_values = 1 + np.count_nonzero(np.diff(np.sort(rows, axis=0), axis=0), axis=0)
        if np.count_nonzero(2 * n_values > len(counts)) >= 2:
            return numbers
    return np.arange(len(rows))


def _tail_weight(white: NDArray[np.float64], shares: NDArray[np.float64]) -> float:
    """Mardia's kurtosis of rows with unit covariance."""
    return float(shares @ (white**2).sum(axis=1) ** 2)
