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


def in_columns(centers: NDArray, width: int, dtype: DTypeLike) -> NDArray:
    """The centres in runs of `width`, each transposed: (runs, d, width), padded with the last."""
    numbers = np.arange(-(-len(centers) // width) * width).reshape(-1, width)
    columns = aligned((len(numbers), centers.shape[1], width), dtype)
    columns[:] = centers.take(numbers, axis=0, mode="clip").transpose(0, 2, 1)
    return columns
