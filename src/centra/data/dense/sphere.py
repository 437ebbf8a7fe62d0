"""Rows scaled to length 1, where the nearest centre is the one at the smallest angle."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import bad_value, center_dtype, read_only
from centra.data.dense.conversion import converted
from centra.kernels.rows.sphere import scale_to_unit


def unit_rows(source: NDArray, numbers: Sequence[int] | NDArray, name: str = "X") -> NDArray:
    """A scaled copy. `numbers` are the rows' numbers, for an error."""
    rows = read_only(converted(source, center_dtype(source.dtype)))
    scaled = np.empty_like(rows)
    if (row := scale_to_unit(rows, scaled)) < len(rows):
        column = int(np.argmin(np.isfinite(rows[row])))
        if not np.isfinite(rows[row, column]):
            raise bad_value(rows[row, column], numbers[row], column, name)
        raise zero_row(numbers[row], name)
    return scaled


def zero_row(row: int, name: str = "X") -> ValueError:
    return ValueError(
        f'row {row} of {name} is all zeros, so it has no direction for metric="cosine"; drop it'
    )
