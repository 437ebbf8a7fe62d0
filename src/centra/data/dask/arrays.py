"""Dask collections as checked matrices, and lazy answers about their rows."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from centra.data.checks import (
    FLOAT64,
    NO_WEIGHTS,
    as_matrix,
    as_weights,
    check_shape,
    is_dask,
    weights_matter,
)
from centra.data.dataset import ROW_RUN, Dataset
from centra.data.dense.block import DenseBlock
from centra.data.opening import open_dataset

#: Each part costs the scheduler milliseconds a round, so chunks are joined: to a few parts a thread, within
#: these sizes. Joining may move a chunk to another worker, once.
_PARTS_A_THREAD, _JOINED_BYTES = 4, (32e6, 512e6)


def _as_array(X: Any) -> da.Array:
    """With known chunk sizes, which for a data frame takes a pass over it."""
    if isinstance(X, da.Array):
        return X.copy().compute_chunk_sizes() if np.isnan(X.size) else X
    if not hasattr(X, "to_dask_array"):
        raise TypeError(f"X must be a Dask array or data frame, not a {type(X).__name__}")
    for name, dtype in X.dtypes.items() if X.ndim == 2 else ():
        if dtype.kind not in "fiub":
            raise ValueError(f"column {name!r} holds {dtype}, not numbers; leave it out or convert it")
    dtype = np.asarray(X._meta).dtype
    return X.astype(dtype if dtype.kind in "fiub" else FLOAT64).to_dask_array(lengths=True)


def dask_matrix(X: Any) -> da.Array:
    """A 2-D array of real numbers whose chunks hold whole rows."""
    matrix = _as_array(X)
    check_shape(matrix.shape)
    if not isinstance(matrix._meta, np.ndarray):
        raise TypeError(f"the chunks of X must be NumPy arrays, not {type(matrix._meta).__name__}")
    if matrix.dtype.kind not in "fiub":
        matrix = matrix.astype(as_matrix(np.ones((1, 1), matrix.dtype)).dtype)
    return matrix.rechunk({1: -1})


def dask_weights(sample_weight: Any, n_samples: int) -> da.Array | None:
    """Checked float64 weights, or None where all are 1."""
    if not is_dask(sample_weight):
        weights = as_weights(sample_weight, n_samples)
        return da.from_array(weights, name=False) if len(weights) else None
    lazy = _as_array(sample_weight).astype(FLOAT64)
    return lazy if weights_matter(lazy, n_samples) else None


def part_edges(matrix: da.Array, n_threads: int) -> list[int]:
    """The rows at which parts start, and the end. Each is the first multiple of ROW_RUN in some chunk."""
    n_samples = matrix.shape[0]
    joined = np.clip(matrix.nbytes / (_PARTS_A_THREAD * n_threads), *_JOINED_BYTES)
    least = n_samples * min(1 / n_threads, joined / matrix.nbytes)
    edges = [0]
    for end in np.cumsum(matrix.chunks[0]).tolist():
        edge = -(-end // ROW_RUN) * ROW_RUN
        if edge < n_samples and edge > edges[-1] and edge + ROW_RUN - edges[-1] > least:
            edges.append(edge)
    return [*edges, n_samples]


def _cut(chunk: NDArray, first: int, last: int, dtype: np.dtype) -> NDArray:
    piece = np.ascontiguousarray(as_matrix(chunk)[first:last], dtype)
    return piece.copy() if 2 * len(piece) < len(chunk) else piece  # a sliver must not keep its chunk alive


def pieces_between(matrix: da.Array, edges: list[int]) -> list[list[Any]]:
    """For each part, its rows as delayed views of the chunks. Only slivers at the edges are copied."""
    chunks, starts = matrix.to_delayed().ravel(), np.cumsum([0, *matrix.chunks[0]])
    return [
        [
            dask.delayed(_cut)(chunks[at], max(first - starts[at], 0), last - starts[at], matrix.dtype)
            for at in range(starts.searchsorted(first, "right") - 1, starts.searchsorted(last))
            if starts[at + 1] > starts[at]
        ]
        for first, last in pairwise(edges)
    ]


def _answer(
    chunk: NDArray,
    first: NDArray,
    question: Callable[..., NDArray],
    centers: NDArray,
    unit: bool,
    blank: NDArray,
) -> NDArray:
    if not len(chunk):
        return blank
    try:
        data = open_dataset(chunk, len(centers), unit=unit, n_threads=1, centers=centers)
    except ValueError:
        # Raises the same error, with the row's number in the whole.
        DenseBlock(chunk, first.item(), NO_WEIGHTS, unit=unit, keep=False).magnitudes()
        raise
    return question(data, np.array(centers, data.dtype, order="C"))


def lazily(
    matrix: da.Array,
    question: Callable[[Dataset, NDArray], NDArray],
    centers: NDArray,
    unit: bool,
    blank: NDArray,
) -> da.Array:
    """`question(rows, centers)` for each chunk, once it is computed. `blank` is the answer for no rows."""
    firsts = da.from_array(np.cumsum([0, *matrix.chunks[0][:-1]])[:, None], chunks=1)
    return da.map_blocks(
        _answer,
        matrix,
        firsts,
        question,
        dask.delayed(centers.copy(), pure=True),
        unit,
        blank=blank,
        chunks=(matrix.chunks[0], *((size,) for size in blank.shape[1:])),
        drop_axis=[1] if blank.ndim == 1 else [],
        meta=blank,
    )
