"""Read the table that `segment` or `predict` was given."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from centra.data.memory.budget import checked_memory
from centra.tables.reading.columns import to_table
from centra.tables.reading.files import read_file
from centra.tables.reading.formats import frames
from centra.tables.reading.formats.arrays import read_array
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.streaming import needs_streaming, read_streamed
from centra.tables.reading.table import Table
from centra.tables.remarks import Remarks

MissingValues = str | float | Iterable[str | float]
_GUESS_EVERYTHING = ReadOptions()


def read_source(
    source: Any,
    na: Iterable[str],
    reading: dict[str, Any],
    remarks: Remarks,
    memory: float | str | None = None,
) -> Table:
    """Read a table, and pass on the reader's guesses. A file beyond `memory` is streamed."""
    options, room = ReadOptions(na=tuple(na), **reading), checked_memory(memory)
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    if is_path and needs_streaming(Path(source), options, room):
        table = read_streamed(Path(source), options)
    else:
        table = read_table(source, options)
    remarks.decisions.extend(table.notes)
    return table


def read_table(source: Any, options: ReadOptions = _GUESS_EVERYTHING) -> Table:
    """Read a path, "-" (standard input), a pandas or polars frame, or an array.

    Raises ValueError, naming the place and the cause, for anything that cannot be read as a table.
    """
    if isinstance(source, str | os.PathLike):
        return read_file(os.fspath(source), options)
    if isinstance(source, pl.LazyFrame | pl.Series):
        source = source.collect() if isinstance(source, pl.LazyFrame) else source.to_frame()
    if isinstance(source, pl.DataFrame):
        return to_table(frames.from_polars(source), options, [])
    if hasattr(source, "iloc"):
        return to_table(frames.from_pandas(source.to_frame() if source.ndim == 1 else source), options, [])
    return read_array(source, options, [])


def parse_na(na: MissingValues) -> tuple[tuple[str, ...], bool]:
    """Return the values that mean missing, and whether codes may be guessed as well ("none" forbids it)."""
    values = [str(value) for value in (na if isinstance(na, Iterable) and not isinstance(na, str) else [na])]
    return tuple(value for value in values if value != "none"), "none" not in values


def source_name(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else Path(source).name
    return "data frame" if hasattr(source, "columns") else "array"


def source_path(source: Any) -> Path | None:
    """The file that no output may replace."""
    if not isinstance(source, str | os.PathLike):
        return None
    return Path("/dev/stdin") if source == "-" else Path(source).absolute()
