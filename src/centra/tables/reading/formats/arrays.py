"""NumPy arrays, nested lists and .npy files."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from centra.tables.reading import limits
from centra.tables.reading.columns import to_table
from centra.tables.reading.formats import frames
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS, RawTable, made_up_name
from centra.tables.reading.table import Table

# Transposed at a time: few enough cells to stay in cache, enough rows to fill a cache line.
TILE_CELLS, MIN_TILE_ROWS = 2**11, 16


def load_npy(source: Path | bytes) -> np.ndarray:
    """A file on disk is mapped, not read. Pickled objects are refused."""
    try:
        if isinstance(source, Path):
            return np.lib.format.open_memmap(source, mode="r")
        return np.lib.format.read_array(io.BytesIO(source), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise ValueError(f"the file is damaged, or not a .npy file of numbers ({error})") from None


def read_array(source: Any, options: ReadOptions, notes: list[str]) -> Table:
    array = _as_matrix(source, notes)
    if array.dtype.names:
        fields = {name: frames.column_of(array[name].ravel().tolist()) for name in array.dtype.names}
        return to_table(frames.from_polars(pl.DataFrame(fields)), options, notes)
    if array.dtype.kind in "OU":
        columns = [frames.column_of(column.tolist()) for column in array.T]
    elif array.dtype.kind in "biuf":
        # float32 holds every value of a narrower type exactly, at half the memory.
        array = array.astype(np.float32 if np.can_cast(array.dtype, np.float32) else np.float64, copy=False)
        columns = [pl.Series(column) for column in _transposed(array)]
    else:
        raise TypeError(f"an array of {array.dtype} cannot be clustered; pass real numbers")
    cells = pl.DataFrame({made_up_name(j): column for j, column in enumerate(columns)})
    table = to_table(RawTable(cells, has_header=False, is_array=True), options, notes)
    is_same = (
        array.dtype.kind == "f" and table.numbers.width == cells.width and not (table.strays or options.na)
    )
    return replace(table, array=array if is_same else None)


def _as_matrix(source: Any, notes: list[str]) -> np.ndarray:
    try:
        array = np.asarray(source, dtype=None if hasattr(source, "dtype") else object)
        if array.ndim == 1 and array.dtype == object:
            np.asarray(array.tolist())
    except ValueError:
        raise ValueError("the rows differ in length") from None
    if np.ma.is_masked(source):
        array = source.astype(float).filled(np.nan)
    if array.ndim == 0:
        raise TypeError(f"expected a path, a data frame or a dense array, not {type(source).__name__}")
    if array.size == 0:
        raise ValueError(NO_ROWS)
    limits.check_columns(array[0].size if array.ndim > 1 else 1)
    if array.ndim > 2:
        notes.append(f"Read each block of shape {array.shape[1:]} as one row.")
    return array.reshape(len(array), -1)


def _transposed(array: np.ndarray) -> np.ndarray:
    """Each column contiguous, so that polars takes it without a further copy."""
    if array.flags.f_contiguous:
        return array.T
    columns = np.empty(array.shape[::-1], array.dtype)
    step = max(MIN_TILE_ROWS, TILE_CELLS // array.shape[1])
    for start in range(0, len(array), step):
        columns[:, start : start + step] = array[start : start + step].T
    return columns
