"""One allocation for the packed copies of many blocks.

NumPy asks for huge pages only for a large array. With one small array a block, faults on ordinary pages would
take a tenth of a short fit.
"""

import threading

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centra.data.memory.alignment import aligned


class Slab:
    """For `n_samples` rows that are numbered from `first`. It holds one kind of packing at a time."""

    def __init__(self, first: int, n_samples: int) -> None:
        self._first, self._n_samples = first, n_samples
        self._whole, self._lock = np.empty(0), threading.Lock()

    def part(self, first: int, shape: tuple[int, ...], dtype: DTypeLike, rows_each: int) -> NDArray:
        """Room for the block that starts at row `first`, whose items each stand for `rows_each` rows."""
        whole_shape = -(-self._n_samples // rows_each), *shape[1:]
        with self._lock:
            if self._whole.shape != whole_shape or self._whole.dtype != dtype:
                self._whole = aligned(whole_shape, dtype)
            return self._whole[(first - self._first) // rows_each :][: shape[0]]
