"""Arrays from the caller: checked, and named in any error, but never changed."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.rows.survey import magnitudes

#: The greatest value must lie between these, so that squared distances stay within float64.
SMALLEST_SCALE, LARGEST_VALUE = 1e-120, 1e120
_LARGEST_WEIGHT = 1e50
FLOAT32, FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)


def read_only(array: NDArray) -> NDArray:
    """A view that kernels cannot write through. It also saves compiling each for writable input."""
    view = array.view()
    view.setflags(write=False)
    return view


#: Stands for a weight of 1 on every row.
NO_WEIGHTS = read_only(np.empty(0))


def is_sparse(X: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(X)


def is_dask(X: Any) -> bool:
    return type(X) is not np.ndarray and hasattr(type(X), "__dask_graph__")


def center_dtype(dtype: np.dtype) -> np.dtype:
    """The dtype of the centres of such data."""
    return FLOAT32 if dtype.kind == "f" and dtype.itemsize <= 4 else FLOAT64


def row_dtype(dtype: np.dtype) -> np.dtype:
    """The narrower of the kernels' two dtypes that holds such data exactly."""
    return FLOAT32 if dtype.itemsize <= 2 else center_dtype(dtype)


def _as_numbers(values: Any, name: str) -> NDArray:
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(
            f"{name} has masked values, first at {np.argwhere(values.mask)[0].tolist()}; fill or drop them"
        )
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: its rows must all have the same length") from error
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers")
    if array.dtype.kind not in "OUST":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError):
        for place, cell in np.ndenumerate(array):
            try:
                float(cell)
            except (TypeError, ValueError) as error:
                where = ", ".join(
                    f"{axis} {index}" for axis, index in zip(("row", "column"), place, strict=False)
                )
                raise type(error)(
                    f"{name} holds {cell!r} at {where or 'its top level'}, not a number: {error}"
                ) from None
        raise


def check_shape(shape: tuple[int, ...], name: str = "X") -> None:
    if len(shape) != 2:
        raise ValueError(
            f"{name} must be 2-D, one row a sample, but has shape {shape}. Reshape your data: "
            f"{name}.reshape(-1, 1) for one feature, {name}.reshape(1, -1) for one row"
        )
    if shape[0] == 0:
        raise ValueError(f"{name} has no rows (shape={shape})")
    if shape[1] == 0:
        raise ValueError(f"{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")


def as_matrix(X: Any, name: str = "X") -> NDArray:
    """A 2-D array of real numbers, in whatever dtype and memory order it came."""
    matrix = X if type(X) is np.ndarray and X.dtype.kind == "f" else _as_numbers(X, name)
    check_shape(matrix.shape, name)
    return matrix


def bad_value(value: float, row: int, column: int, name: str = "X") -> ValueError:
    where = f"at row {row}, column {column}"
    if np.isnan(value):
        return ValueError(f"{name} contains NaN {where}; fill or drop missing values first")
    if np.isinf(value):
        return ValueError(f"{name} contains infinity {where}")
    return ValueError(
        f"{name} holds {value:g} {where}; beyond {LARGEST_VALUE:g} squares overflow, so rescale it"
    )


def checked_magnitudes(rows: NDArray, first_row: int = 0, name: str = "X") -> tuple[float, float]:
    """The least non-zero and the greatest size in a C-ordered float matrix, all of which must be usable."""
    least, greatest = magnitudes(rows)
    if not greatest <= LARGEST_VALUE:
        row, column = np.argwhere(~(np.abs(rows, dtype=np.float64) <= LARGEST_VALUE))[0]
        raise bad_value(rows[row, column], first_row + row, column, name)
    return least, greatest


def as_weights(sample_weight: Any, n_samples: int) -> NDArray:
    """Read-only float64 weights, or `NO_WEIGHTS` where all are 1."""
    if sample_weight is None:
        return NO_WEIGHTS
    weights = _as_numbers(sample_weight, "sample_weight").astype(np.float64, order="C", copy=False)
    if weights.ndim == 0:
        weights = np.full(n_samples, weights)
    return read_only(weights) if weights_matter(weights, n_samples) else NO_WEIGHTS


def weights_matter(weights: NDArray, n_samples: int) -> bool:
    """Check a NumPy or Dask array of weights, and say whether any differs from 1."""
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n_samples} rows")
    least, greatest = float(weights.min()), float(weights.max())
    if not 0 <= least <= greatest <= _LARGEST_WEIGHT:
        row = int(np.argmin((weights >= 0) & (weights <= _LARGEST_WEIGHT)))
        raise ValueError(
            f"sample_weight is {float(weights[row])} at row {row}; weights must be finite, not negative, "
            f"and at most {_LARGEST_WEIGHT:g}"
        )
    if greatest < 1 / _LARGEST_WEIGHT:
        raise ValueError(
            f"sample_weight is zero everywhere (or below {1 / _LARGEST_WEIGHT:g}): nothing to fit"
        )
    return not least == greatest == 1
