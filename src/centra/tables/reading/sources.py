"""From any source to a `Table`."""

import os
import sys
from typing import Any

import numpy as np
import polars as pl

from centra.tables.reading.options import ReadOptions
from centra.tables.reading.table import Kind, Table


def read_table(source: Any, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """Read a path, "-" (standard input), a pandas or polars frame, or an array."""
    array = None
    if isinstance(source, str | os.PathLike):
        file = sys.stdin.buffer.read() if source == "-" else os.fspath(source)
        cells = pl.read_csv(file, separator=options.separator or ",", null_values=["NA", *options.na])
    elif hasattr(source, "columns"):
        cells = pl.DataFrame(source)
    else:
        array = np.asarray(source, dtype=float)
        cells = pl.DataFrame({f"column_{j + 1}": column for j, column in enumerate(array.T)})
    kinds: dict[str, Kind] = {name: "number" if t.is_numeric() else "text" for name, t in cells.schema.items()}
    numbers = cells.select(name for name in kinds if kinds[name] == "number").cast(pl.Float64).fill_nan(None)
    return Table(cells, numbers, kinds, is_array=array is not None, array=array, has_header=array is None)
