"""The caller's rows and seed, checked before any sampling so that an error names the caller's row."""

from numbers import Integral
from typing import Any

import numpy as np

from centra.data.checks import (
    as_matrix,
    bad_value,
    check_shape,
    checked_magnitudes,
    is_sparse,
    read_only,
    row_dtype,
)
from centra.data.dense.shards import Shards
from centra.options import RandomState, generator

CELLS_AT_ONCE = 1 << 20


def checked_rows(X: Any) -> Any:
    """A 2-D array or a CSR array of finite numbers; it is not copied where it already is one."""
    if is_sparse(X):
        return _checked_sparse(X)
    X = X if isinstance(X, Shards) else as_matrix(X)
    step = max(CELLS_AT_ONCE // X.shape[1], 1)
    for start in range(0, len(X), step):
        checked_magnitudes(
            read_only(np.ascontiguousarray(X[start : start + step], row_dtype(X.dtype))), start
        )
    return X


def _checked_sparse(X: Any) -> Any:
    from scipy.sparse import csr_array

    check_shape(X.shape)
    X = csr_array(X)
    for at in np.flatnonzero(~np.isfinite(X.data))[:1]:
        raise bad_value(X.data[at], int(np.searchsorted(X.indptr, at, side="right")) - 1, X.indices[at])
    return X


def seed_and_generator(random_state: RandomState) -> tuple[int, np.random.Generator]:
    """A seed for fits, which is the caller's own number if there is one, and an unrelated generator."""
    rng = generator(random_state)
    seed = int(random_state) if isinstance(random_state, Integral) else int(rng.integers(2**63))
    return seed, np.random.default_rng(seed).spawn(1)[0]
