"""Rows in any dtype and order, turned into what the kernels read."""

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import read_only, row_dtype
from centra.data.memory.alignment import aligned
from centra.kernels.rows.halves import CAN_WIDEN_HALVES, widen_halves

_HALF = np.dtype(np.float16)
_WORTH_A_KERNEL = 1 << 12  # values; fewer do not repay loading it


def is_readable(source: NDArray) -> bool:
    """Whether the kernels can read these rows where they lie."""
    in_order = isinstance(source, np.ndarray) and source.flags.c_contiguous and source.flags.aligned
    return in_order and source.dtype == row_dtype(source.dtype)


def converted(source: NDArray, dtype: np.dtype) -> NDArray:
    """C-ordered and aligned rows of float32 or float64: `source` itself, if it is that already."""
    if source.dtype == _HALF and CAN_WIDEN_HALVES and source.size >= _WORTH_A_KERNEL:
        rows = aligned(source.shape, dtype)
        widen_halves(read_only(np.require(source, requirements=["C", "A"]).view(np.int16)), rows)
        return rows
    rows = np.ascontiguousarray(source, dtype)
    return rows if rows.flags.aligned else rows.copy()
