"""Arrays for the kernels to work in."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_CACHE_LINE = 64
_WORTH_ALIGNING = 4096  # bytes; below this, finding the address costs more than split loads do


def aligned(shape: tuple[int, ...], dtype: DTypeLike, make: Callable[..., Any] = np.empty) -> NDArray:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _WORTH_ALIGNING:
        return make(shape, dtype)
    raw = make(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, raw, -raw.ctypes.data % _CACHE_LINE)
