"""The nearer of two centres, which is all that a split of bisecting k-means asks."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import quick_squared_distance, squared_distance, sum_error
from centra.kernels.jit import kernel

#: More than any distance can lose to the underflow of its squares.
_UNDERFLOW = 1e-150


@kernel
def assign_to_two(rows: NDArray, centers: NDArray, before: NDArray, leads: NDArray, labels: NDArray) -> None:
    """Update `labels` and `leads` for two centres that have moved from `before`.

    A row's lead is a lower bound on how much nearer its centre is than the other, less a margin far above
    float64's rounding; 0 says nothing. By the triangle inequality it falls by at most the two moves
    (Hamerly 2010).
    """
    slack = sum_error(rows.shape[1])  # of a square, and so twice what its root needs
    drift = np.sqrt(squared_distance(before, 0, centers, 0)) + np.sqrt(
        squared_distance(before, 1, centers, 1)
    )
    drift = drift * (1 + slack) + _UNDERFLOW
    for row in range(len(rows)):
        lead = leads[row] - drift
        if not lead > 0:
            first = np.sqrt(quick_squared_distance(rows, row, centers, 0))
            second = np.sqrt(quick_squared_distance(rows, row, centers, 1))
            lead = abs(first - second) - slack * (first + second) - _UNDERFLOW
            if lead > 0:
                labels[row] = second < first
            else:
                labels[row] = squared_distance(rows, row, centers, 1) < squared_distance(
                    rows, row, centers, 0
                )
        leads[row] = lead
