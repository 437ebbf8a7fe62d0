"""Grow a partition by cutting its clusters in two."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Steps from a cluster's farthest row towards its widest axis; a cluster worth cutting needs few.
POWER_STEPS = 4


class _Cut(NamedTuple):
    gain: float  # in inertia; 0 where the rows are all equal
    mean: NDArray[np.float64]
    halves: tuple[NDArray[np.intp], ...]


def split_clusters(
    rows: NDArray[np.floating], weights: NDArray[np.float64], labels: NDArray[np.integer], k: int
) -> tuple[NDArray[np.float64], float]:
    """The means of up to k clusters, made by the best cuts one at a time, and the inertia that these save."""
    cuts = [_cut(rows, weights, np.flatnonzero(labels == label)) for label in np.unique(labels)]
    gain = 0.0
    while len(cuts) < k and any(cut.gain for cut in cuts):
        best = cuts.pop(int(np.argmax([cut.gain for cut in cuts])))
        cuts += [_cut(rows, weights, half) for half in best.halves]
        gain += best.gain
    return np.array([cut.mean for cut in cuts]), gain


def _cut(rows: NDArray[np.floating], weights: NDArray[np.float64], members: NDArray[np.intp]) -> _Cut:
    """A cut through the cluster's mean, across its widest axis."""
    own, total = weights[members], weights[members].sum()
    mean = own / total @ rows[members]
    offsets = rows[members] - mean
    along = offsets @ offsets[np.einsum("ij,ij->i", offsets, offsets).argmax()]
    for _ in range(POWER_STEPS):
        along = offsets @ (own * (along / (np.abs(along).max() or 1)) @ offsets)
    upper = along > 0
    if upper.all() or not upper.any():
        return _Cut(0.0, mean, ())
    pull = own[upper] @ offsets[upper]
    gain = pull / own[upper].sum() @ pull + pull / own[~upper].sum() @ pull
    return _Cut(float(gain), mean, (members[upper], members[~upper]))
