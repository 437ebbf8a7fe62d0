"""Working on a matrix that may not fit in memory: a tile at a time, with any copy on disk."""

import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centra.data.checks import FLOAT32
from centra.data.dense.conversion import converted
from centra.data.memory.budget import is_mapped

TILE_VALUES = 1 << 20
_MOST_VALUES_IN_MEMORY = 1 << 22  # of a copy of mapped rows


def tiles(matrix: Any, n_rows: int | None = None) -> Iterator[tuple[slice, NDArray]]:
    """Runs of the rows, each with its place. float16 is widened, as NumPy is slow with it."""
    step = n_rows or max(TILE_VALUES // matrix.shape[1], 1)
    for first in range(0, len(matrix), step):
        tile = np.asarray(matrix[first : first + step])
        yield slice(first, first + len(tile)), converted(tile, FLOAT32) if tile.dtype == np.float16 else tile


@contextmanager
def reporting_no_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"cannot keep a working copy in {tempfile.gettempdir()}: {error.strerror or error}; "
            "set TMPDIR to a folder with more room"
        ) from error


def on_disk(shape: tuple[int, int], dtype: DTypeLike, order: Literal["C", "F"] = "C") -> NDArray:
    """An empty matrix in a file that has no name, and so goes with the process however that ends."""
    if not (size := math.prod(shape) * np.dtype(dtype).itemsize):
        return np.empty(shape, dtype, order)
    with reporting_no_room(), tempfile.TemporaryFile() as file:
        if hasattr(os, "posix_fallocate"):  # a disk that fills later would kill the process with a signal
            os.posix_fallocate(file.fileno(), 0, size)
        return np.asarray(np.memmap(file, dtype, "w+", shape=shape, order=order))


def empty_beside(
    source: Any, shape: tuple[int, int], dtype: DTypeLike, order: Literal["C", "F"] = "C"
) -> NDArray:
    """An empty matrix for what is made from `source`: on disk if that is, unless it is small."""
    is_large = is_mapped(source) and math.prod(shape) > _MOST_VALUES_IN_MEMORY
    return on_disk(shape, dtype, order) if is_large else np.empty(shape, dtype, order)
