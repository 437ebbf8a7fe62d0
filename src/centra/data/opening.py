"""From the caller's array to a Dataset."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Block
from centra.data.checks import (
    FLOAT32,
    SMALLEST_SCALE,
    as_matrix,
    as_weights,
    center_dtype,
    is_dask,
    is_sparse,
    row_dtype,
)
from centra.data.dataset import ROW_RUN, Dataset
from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.costs import pass_cost
from centra.data.dense.screens.plan import DensePlan
from centra.data.dense.shards import Shards
from centra.data.ledger import Bits, limb_cutters
from centra.data.local import LocalDataset
from centra.data.memory.budget import Ration, bytes_a_row
from centra.data.memory.slab import Slab
from centra.data.threads import default_threads, run_parallel

#: Nanoseconds of work that repay waking another thread, and the most that a block may take: the wait
#: for Ctrl-C is a few times that.
_WORK_PER_THREAD, _WORK_PER_BLOCK = 100e3, 30e6
#: Several blocks a thread even out their speeds; each costs a few microseconds of Python a round.
_BLOCKS_PER_THREAD = 2
#: Values in a block. One that is used once, then dropped, should stay in the cache meanwhile.
_MOST_VALUES_KEPT, _MOST_VALUES_RATIONED, _MOST_VALUES_DROPPED = 3 << 20, 1 << 20, 1 << 19
_MOST_ROWS = 1 << 18


def split_rows(n_samples: int, work: float, most_rows: int, n_threads: int | None) -> tuple[range, int]:
    """Where blocks start, and how many threads to use, for a round of `work` nanoseconds."""
    threads = (
        1
        if work < 2 * _WORK_PER_THREAD
        else min(n_threads or default_threads(), int(work / _WORK_PER_THREAD))
    )
    each = max(n_samples / min(most_rows, _MOST_ROWS), work / _WORK_PER_BLOCK) / threads
    if threads > 1:
        each = max(each, min(_BLOCKS_PER_THREAD, work / (4 * _WORK_PER_THREAD * threads)))
    runs = -(-n_samples // ROW_RUN)
    return range(0, n_samples, -(-runs // (threads * (int(each) + 1))) * ROW_RUN), threads


def _magnitudes(block: Block) -> tuple[float, float]:
    found = block.magnitudes()
    block.rest()
    return found


def survey(blocks: list[Any], n_threads: int) -> tuple[float, float]:
    """The least non-zero and the greatest absolute value, once all are known to be usable."""
    leasts, greatests = zip(*run_parallel(_magnitudes, blocks, n_threads), strict=True)
    return min(leasts), max(greatests)


def cutters_for(n_samples: int, least: float, greatest: float, rows: np.dtype, weights: NDArray) -> NDArray:
    """The limbs for exact sums of the surveyed rows."""
    if 0 < greatest < SMALLEST_SCALE:
        raise ValueError(f"every value in X is below {SMALLEST_SCALE:g}, where squares underflow; rescale it")
    weight_bits = Bits.of(weights[weights > 0].min(), weights.max(), 53) if len(weights) else None
    return limb_cutters(n_samples, Bits.of(least, greatest, 24 if rows == FLOAT32 else 53), weight_bits)


def dense_blocks(
    matrix: Any,
    first: int,
    weights: NDArray,
    n_clusters: int,
    unit: bool,
    once: bool,
    n_threads: int | None,
    memory: float | None,
) -> tuple[list[DenseBlock], int]:
    """Blocks for rows that are numbered from `first`, and how many threads to use on them."""
    n_samples, n_features = matrix.shape
    room = None if once else bytes_a_row(matrix, memory, unit)
    most = _MOST_VALUES_DROPPED if once else _MOST_VALUES_KEPT if room is None else _MOST_VALUES_RATIONED
    starts, threads = split_rows(
        n_samples, pass_cost(n_samples, n_features, n_clusters), max(most // n_features, ROW_RUN), n_threads
    )
    keep, step = not once or len(starts) == 1, starts.step
    blocks = [
        DenseBlock(matrix[at : at + step], first + at, weights[at : at + step], unit=unit, keep=keep)
        for at in starts
    ]
    if room is not None:
        for at, block in zip(starts, blocks, strict=True):
            block.ration = Ration(room * block.n_samples, (at + block.n_samples) / n_samples)
    elif keep and len(blocks) > 1:
        slab = Slab(first, n_samples)
        for block in blocks:
            block.slab = slab
    return blocks, threads


def open_dataset(
    X: Any,
    n_clusters: int,
    sample_weight: Any = None,
    *,
    unit: bool = False,
    n_threads: int | None = None,
    centers: NDArray | None = None,
    memory: float | None = None,
) -> Dataset:
    """Check X and split it into blocks for about `n_clusters` centres.

    `unit` scales the rows to length 1. Given `centers`, the rows are only to be compared with those, once.
    """
    if is_sparse(X):
        from centra.data.sparse.opening import open_sparse

        return open_sparse(X, n_clusters, sample_weight, unit, n_threads, centers)
    if is_dask(X):
        from centra.data.dask.dataset import DaskDataset

        return DaskDataset(X, n_clusters, sample_weight, unit=unit, centers=centers, memory=memory)
    matrix: Any = X if type(X) is Shards else as_matrix(X)
    n_samples, n_features = matrix.shape
    weights, once = as_weights(sample_weight, n_samples), centers is not None
    dtype = center_dtype(matrix.dtype)
    rows_dtype = dtype if unit else row_dtype(matrix.dtype)
    blocks, threads = dense_blocks(matrix, 0, weights, n_clusters, unit, once, n_threads, memory)
    least, greatest = survey(blocks, threads)
    if centers is not None:
        dtype, greatest = (
            np.promote_types(rows_dtype, centers.dtype),
            max(greatest, float(np.abs(centers).max())),
        )
    plan = DensePlan(blocks, n_clusters, dtype, greatest, threads, once=once)
    cutters = cutters_for(n_samples, least, greatest, rows_dtype, weights)
    return LocalDataset(blocks, n_features, dtype, cutters, plan, threads)
