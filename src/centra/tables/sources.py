"""Read the table that `segment` or `predict` was given."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from centra.data.memory.budget import checked_memory
from centra.tables.reading import ReadOptions, Table, read_table
from centra.tables.reading.streaming import needs_streaming, read_streamed
from centra.tables.remarks import Remarks

MissingValues = str | float | Iterable[str | float]


def read(
    source: Any,
    na: Iterable[str],
    reading: dict[str, Any],
    remarks: Remarks,
    memory: float | str | None = None,
) -> Table:
    """Read a table that has rows, and pass on the reader's guesses. A file beyond `memory` is streamed."""
    options, room = ReadOptions(na=tuple(na), **reading), checked_memory(memory)
    if (
        isinstance(source, str | os.PathLike)
        and source != "-"
        and needs_streaming(Path(source), options, room)
    ):
        table = read_streamed(Path(source), options)
    else:
        table = read_table(source, options)
    if not table.cells.height:
        raise ValueError(f"{source_name(source)} has no data rows")
    remarks.decisions.extend(table.notes)
    return table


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
