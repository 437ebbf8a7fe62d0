"""Discrete columns whose values have nothing to do with the other columns.

A yes/no column parts the rows into two groups with clear space between them, even if a coin was tossed
for each row. Such a column marks clusters only where another column agrees with it.
"""

import numpy as np
from numpy.typing import NDArray

from centra.quality.choosing.separation import FEWEST_ROWS_PER_VALUE
from centra.quality.choosing.sweep import Sweeper
from centra.quality.sampling import Sample, number_distinct

# With more values than this, a column is as good as continuous.
MOST_VALUES = 12
# In fewer rows than this, a real dependence could not show.
FEWEST_ROWS = 20
# Among more discrete columns than this none sets rows apart by itself, and testing all pairs is slow.
MOST_DISCRETE = 64
# A step this many times those beside it parts a column's own values into groups, as in 1, 2, 3, 20, 21.
WIDE_STEP = 2.5
# So does a value this many times rarer than one on each side, unless there are so few that they may be codes.
DEEP_VALLEY, MOST_CATEGORIES = 8, 5
# How often each of the two tests takes a random column for a related one.
FALSE_ALARM = 0.001
# More bins and cells show finer dependence, but need more rows.
N_BINS, MOST_CELLS, ROWS_PER_CELL = 4, 16, 10


def random_columns(sample: Sample, sweeper: Sweeper) -> list[int]:
    """The sample's discrete columns that depend neither on any other column nor on all others together."""
    n_rows = sample.weights.sum() ** 2 / (sample.weights @ sample.weights)  # Kish's effective size
    varying = np.flatnonzero(np.ptp(sample.rows, axis=0))
    has_own_columns = sample.columns is not None and sweeper.metric != "cosine"
    if not has_own_columns or n_rows < FEWEST_ROWS or len(varying) < 2:
        return []
    columns = sample.rows.T[varying].astype(np.float64)
    discrete = [index for index, column in enumerate(columns) if _is_discrete(column, n_rows)]
    if not 0 < len(discrete) <= MOST_DISCRETE:
        return []
    counts = sample.weights * (n_rows / sample.weights.sum())
    bins = [_bins(column) for column in columns]
    standard = (columns - columns.mean(axis=1, keepdims=True)) / np.ptp(columns, axis=1, keepdims=True)
    standard /= standard.std(axis=1, keepdims=True)
    n_cells = int(min(n_rows // ROWS_PER_CELL, MOST_CELLS))

    def is_random(index: int) -> bool:
        others = bins[:index] + bins[index + 1 :]
        if any(_chance(bins[index], other, counts) < FALSE_ALARM / len(others) for other in others):
            return False
        # The cells of a clustering show what no single column does, such as a chequerboard.
        rest = np.ascontiguousarray(np.delete(standard, index, axis=0).T)
        cells = number_distinct(rest)
        if cells.max() >= n_cells:
            cells = sweeper.fit(rest, counts, n_cells, refine=False).labels
        return _chance(bins[index], cells, counts) >= FALSE_ALARM

    return [int(varying[index]) for index in discrete if is_random(index)]


def _is_discrete(column: NDArray[np.float64], n_rows: float) -> bool:
    values, counts = np.unique(column, return_counts=True)
    return len(values) <= min(MOST_VALUES, n_rows / FEWEST_ROWS_PER_VALUE) and not _has_groups(values, counts)


def _has_groups(values: NDArray[np.float64], counts: NDArray[np.intp]) -> bool:
    """Whether a column's values fall into groups by themselves, as a rounded measurement's may."""
    steps = np.diff(values)
    if (steps[1:-1] > WIDE_STEP * np.maximum(steps[:-2], steps[2:])).any():
        return True
    lower_peak = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return len(values) > MOST_CATEGORIES and bool((lower_peak > DEEP_VALLEY * counts).any())


def _bins(column: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each row's value, numbered, if there are few; otherwise its quantile."""
    values, numbers = np.unique(column, return_inverse=True)
    if len(values) <= MOST_VALUES:
        return numbers
    return np.searchsorted(np.quantile(column, np.arange(1, N_BINS) / N_BINS), column)


def _chance(first: NDArray[np.integer], second: NDArray[np.integer], counts: NDArray[np.float64]) -> float:
    """The chance that two independent labellings agree this well."""
    from scipy.special import chdtrc, rel_entr

    height, width = first.max() + 1, second.max() + 1
    table = np.bincount(first * width + second, counts, height * width).reshape(height, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) == 1:
        return 1.0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    # Pearson's statistic overstates a coincidence of rare values, and the G statistic a thinly filled table.
    statistic = min(((table - expected) ** 2 / expected).sum(), 2 * rel_entr(table, expected).sum())
    return float(chdtrc((table.shape[0] - 1) * (table.shape[1] - 1), max(statistic, 0)))
