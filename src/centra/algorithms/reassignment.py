"""What mini-batch k-means does about centres that get almost no rows."""

import numpy as np
from numpy.typing import NDArray

from centra.data.dataset import Dataset
from centra.data.selection import Selection

#: Rows a cluster between two looks for such centres, as in scikit-learn.
ROWS_BETWEEN_REASSIGNMENTS = 10
#: The busiest cluster counts as at most this many average ones, lest one giant make all others look starved.
_BUSIEST = 10
#: The part of an average cluster's inertia that a centre placed inside it can be expected to save.
_LIKELY_SAVING = 0.1
#: Mean costs by which a rare centre's gap overstates its use: in many dimensions, any row is that far out.
_SPREADS = 8
#: Steps after which a centre that has never had a row is given up, however far away it is.
_STEPS_OF_GRACE = 10
#: A moved centre starts this part of the way to its row, with this part of an average count: little
#: enough to move quickly, and enough not to look starved at once.
_SPLIT_REACH, _FRESH_COUNT = 0.1, 0.2


def wasted_centers(means: NDArray, counts: NDArray, ratio: float, mean_cost: float, n_steps: int) -> NDArray:
    """The centres that have few rows, and whose rows would lose little by going to another."""
    is_starved = counts < min(ratio, 1) * min(counts.max(), _BUSIEST * counts.mean())
    starved = np.flatnonzero(is_starved)
    if not len(starved):
        return starved
    others = means[~is_starved]
    gaps = Selection.of(means[starved], None, 1).open_once(len(others)).distances(others)
    is_cheap = counts[starved] * (gaps - _SPREADS * mean_cost) < _LIKELY_SAVING * mean_cost * counts.mean()
    return starved[np.where(counts[starved] > 0, is_cheap, (gaps == 0) | (n_steps >= _STEPS_OF_GRACE))]


def reassign(
    means: NDArray,
    counts: NDArray,
    wasted: NDArray,
    batch: Dataset,
    labels: NDArray,
    rng: np.random.Generator,
) -> None:
    """Let each wasted centre split the cluster of a random row, from part of the way to that row.

    On the row itself it would starve again: in many dimensions, no other row is nearer to it than to a mean.
    """
    wasted = wasted[: (len(labels) + 1) // 2]
    rows = rng.choice(len(labels), len(wasted), replace=False)
    hosts = means[labels[rows]]
    means[wasted] = hosts + _SPLIT_REACH * (batch.take(rows) - hosts)
    counts[wasted] = _FRESH_COUNT * counts.mean()
