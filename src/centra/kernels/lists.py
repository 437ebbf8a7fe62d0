"""Turning a mask into a list of indices without a branch."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline
from centra.kernels.simd import count_bits, load, store

#: For each byte, the positions of its set bits come first.
_SET_BITS = np.argsort(1 - (np.arange(256)[:, None] >> np.arange(8) & 1), kind="stable").astype(np.int32)


@inline
def append_lanes(listed: NDArray, count: int, mask: int, first: int) -> int:
    """Append first + lane for each set bit of a 16-bit mask. `listed` needs 16 places to spare."""
    low, high = mask & 255, mask >> 8
    store(listed, count, load(_SET_BITS, low * 8, 8) + first)
    count += count_bits(low)
    store(listed, count, load(_SET_BITS, high * 8, 8) + (first + 8))
    return count + count_bits(high)
