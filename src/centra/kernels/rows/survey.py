"""One pass over the values, to learn whether they are finite and how many bits their sums need."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import kernel
from centra.kernels.simd.operations import (
    absolute,
    lane_max,
    lane_min,
    lane_sum,
    load_upto,
    maximum,
    minimum,
    where,
)


@kernel
def magnitudes(values: NDArray) -> tuple[float, float]:
    """The least non-zero and the greatest absolute value. The greatest is NaN if any is not finite."""
    greatest = poison = load_upto(values, 0, 0, 32)
    least = greatest + np.inf
    for at in range(0, values.size, 32):
        sizes = absolute(load_upto(values, at, values.size - at, 32))
        greatest = maximum(sizes, greatest)
        least = minimum(where(sizes > 0, sizes, np.inf), least)
        poison += sizes * 0
    return np.float64(lane_min(least)), np.float64(lane_max(greatest) + lane_sum(poison))
