"""Put columns of different units on one scale."""

from dataclasses import dataclass

import numpy as np

from centra.data.memory.scratch import empty_beside
from centra.data.threads import run_parallel

# Columns come in and rows go out; a tile is small enough to stay in cache, and tall enough to read in runs.
TILE_CELLS, MIN_TILE_ROWS = 2**16, 128

DESCRIPTIONS = {
    "standard": "Standardised each feature (mean 0, standard deviation 1), so that none wins by its unit.",
    "robust": "Scaled each feature by its median and interquartile range.",
    "log": "Took the logarithm of each feature, then standardised it; centres are typical values, not means.",
    "none": "Clustered the values as they are, without scaling.",
}


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (x - offset) / spread, after x = sign(x) log(1 + |x| / log_unit) if the method is "log"."""

    method: str
    offset: np.ndarray
    spread: np.ndarray
    log_unit: np.ndarray

    @classmethod
    def learn(cls, method: str, values: np.ndarray, weights: np.ndarray | None = None) -> "Scaling":
        """Measure each column of `values`. A row of weight 2 counts as two rows."""
        n_features = values.shape[1]
        offset, spread, log_unit = np.zeros(n_features), np.ones(n_features), np.ones(n_features)
        measure = _median_and_range if method == "robust" else mean_and_deviation

        def learn_column(j: int) -> None:
            column = values[:, j].astype(np.float64, copy=False)
            if method == "log":
                log_unit[j] = _log_unit(column)
                column = _signed_log(column, log_unit[j])
            offset[j], spread[j] = measure(column, weights)

        if method != "none":
            run_parallel(learn_column, range(n_features), None if len(values) > TILE_CELLS else 1)
        return cls(method, offset, np.where(spread > 0, spread, 1.0), log_unit)

    @property
    def is_standard(self) -> bool:
        """Whether the training rows come out with mean 0 and standard deviation 1."""
        return self.method in ("standard", "log")

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Scale rows; without scaling this is `values` itself, not a copy."""
        if self.method == "none":
            return values
        scaled = empty_beside(values, values.shape, np.float64)
        step = max(TILE_CELLS // values.shape[1], MIN_TILE_ROWS)

        def scale(first: int) -> None:
            tile = scaled[first : first + step]
            tile[:] = values[first : first + step]
            if self.method == "log":
                tile[:] = _signed_log(tile, self.log_unit)
            tile -= self.offset
            tile /= self.spread

        run_parallel(scale, range(0, len(values), step))
        return scaled

    def invert(self, scaled: np.ndarray) -> np.ndarray:
        """Take rows back to the file's units."""
        values = scaled * self.spread + self.offset
        return np.sign(values) * np.expm1(np.abs(values)) * self.log_unit if self.method == "log" else values


def mean_and_deviation(column: np.ndarray, weights: np.ndarray | None = None) -> tuple[float, float]:
    """Of one column, at any magnitude; a constant column gets a deviation of exactly 0."""
    low, high = float(column.min()), float(column.max())
    if low == high:
        return low, 0.0
    unit_range = np.subtract(column, low, dtype=np.float64)
    unit_range /= high - low  # so that its squares cannot overflow
    mean = np.average(unit_range, weights=weights)
    unit_range -= mean
    variance = np.average(np.square(unit_range, out=unit_range), weights=weights)
    return low + mean * (high - low), np.sqrt(variance) * (high - low)


def _median_and_range(column: np.ndarray, weights: np.ndarray | None) -> tuple[float, float]:
    quartiles = [0.25, 0.5, 0.75]
    if weights is None:
        lower, median, upper = np.quantile(column, quartiles)
    else:
        lower, median, upper = np.quantile(column, quartiles, weights=weights, method="inverted_cdf")
    # A column that is mostly one value has no interquartile range, and must still lose its unit.
    return median, upper - lower or mean_and_deviation(column, weights)[1]


def _log_unit(column: np.ndarray) -> float:
    """The size below which the logarithm flattens out, so that zero is ordinary input."""
    sizes = np.abs(column[column != 0])
    if not len(sizes):
        return 1.0
    if column.min() < 0:  # a smaller unit would tear the values around zero into two clusters
        return float(np.median(sizes))
    return min(1.0, float(np.quantile(sizes, 0.01)))


def _signed_log(values: np.ndarray, unit: np.ndarray | float) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values) / unit)
