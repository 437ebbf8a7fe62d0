"""From any SciPy sparse matrix to a Dataset, leaving the caller's arrays as they are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from centra.data.checks import as_weights, center_dtype, check_shape, read_only, row_dtype
from centra.data.dense.sphere import zero_row
from centra.data.opening import cutters_for, split_rows, survey
from centra.data.sparse.block import SparseBlock, bad_entry
from centra.data.sparse.dataset import SparseDataset
from centra.data.sparse.digest import LatestDigest
from centra.kernels.sparse.rows import Rows, has_repeats, scale_sparse_to_unit
from centra.kernels.sparse.screen import WIDTH

_MOST_FEATURES = 2**31 - 1
#: Nanoseconds to multiply one value by WIDTH centres, which is mostly a wait for memory.
_PRODUCT_COST = 3.0


def open_sparse(
    X: Any, n_clusters: int, sample_weight: Any, unit: bool, n_threads: int | None, centers: NDArray | None
) -> SparseDataset:
    """`open_dataset` for a SciPy sparse matrix."""
    rows = _compressed_rows(X, unit=unit)
    n_samples, n_features = X.shape
    weights = as_weights(sample_weight, n_samples)
    work = (len(rows.values) + 8 * n_samples) * -(-n_clusters // WIDTH) * _PRODUCT_COST
    starts, threads = split_rows(n_samples, work, n_samples, n_threads)
    digests = LatestDigest(threads)
    blocks = [
        SparseBlock(
            rows._replace(starts=rows.starts[at : at + starts.step + 1]),
            n_features,
            at,
            weights[at : at + starts.step],
            digests,
        )
        for at in starts
    ]
    least, greatest = survey(blocks, threads)
    dtype = center_dtype(X.dtype)
    if centers is not None:
        dtype = np.promote_types(rows.values.dtype, centers.dtype)
        greatest = max(greatest, float(centers.max()), -float(centers.min()))
    cutters = cutters_for(n_samples, least, greatest, rows.values.dtype, weights)
    return SparseDataset(rows, blocks, dtype, cutters, threads)


def _compressed_rows(X: Any, *, unit: bool) -> Rows:
    """The rows, with repeated entries added up. Arrays that are already in this form are not copied."""
    check_shape(X.shape)
    if X.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold real numbers")
    if X.shape[1] > _MOST_FEATURES:
        raise ValueError(f"X has {X.shape[1]} features; centres are dense, so {_MOST_FEATURES} is the most")
    given = X.tocsr()
    # A matrix of our own, because the caller's may remember being sorted from before a change.
    matrix = csr_array((given.data, given.indices, given.indptr), shape=given.shape)
    matrix.check_format()
    dtype = (center_dtype if unit else row_dtype)(X.dtype)
    rows = _as_rows(matrix, dtype)
    # Sorting is slow, and only the lengths of rows depend on the order.
    if not matrix.has_canonical_format and (unit or has_repeats(rows, np.zeros(X.shape[1], np.int64))):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        rows = _as_rows(matrix, dtype)
    return _scaled_to_unit(rows) if unit else rows


def _as_rows(matrix: csr_array, dtype: np.dtype) -> Rows:
    return Rows(
        read_only(np.ascontiguousarray(matrix.indptr, np.int64)),
        read_only(np.ascontiguousarray(matrix.indices, np.int32)),
        read_only(np.ascontiguousarray(matrix.data, dtype)),
    )


def _scaled_to_unit(rows: Rows) -> Rows:
    scaled = np.empty_like(rows.values)
    if (row := scale_sparse_to_unit(rows, np.empty(16), scaled)) < len(rows.starts) - 1:
        unusable = np.flatnonzero(~np.isfinite(rows.values[: rows.starts[row + 1]]))
        raise bad_entry(rows, unusable[0]) if len(unusable) else zero_row(row)
    return rows._replace(values=read_only(scaled))
