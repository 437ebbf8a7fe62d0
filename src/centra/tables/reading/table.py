"""What reading gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import polars as pl

Kind = Literal["number", "text", "date", "boolean", "empty"]


@dataclass(frozen=True)
class Stray:
    """A cell of a numeric column that holds text, such as "12k"."""

    column: str
    row: int
    """Position among the data rows, from 0."""
    place: str
    """Where the user finds it: "line 15" of a text file, "row 15" of a sheet, "record 14"."""
    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a file, frame or array."""

    cells: pl.DataFrame
    """Every data row, in order, under unique column names. A text file's cells are strings, as written."""
    numbers: pl.DataFrame
    """The "number" columns, and "boolean" ones as 0 and 1: finite floats, null where missing or stray."""
    kinds: dict[str, Kind]
    """What each column of `cells` holds."""
    strays: tuple[Stray, ...] = ()
    """The first few stray cells of each numeric column that has any."""
    stray_counts: dict[str, int] = field(default_factory=dict)
    """How many stray cells each such column has in all."""
    units: dict[str, str] = field(default_factory=dict)
    """The unit of each numeric column whose cells carry one, as "12 kg" does."""
    decimal_marks: dict[str, str] = field(default_factory=dict)
    """The mark under which each column was read, where the cells called for a choice."""
    bare_columns: frozenset[str] = frozenset()
    """Text columns that hold only numbers such as -1.5e3, which a CSV file need never quote."""
    is_array: bool = False
    """True for an array or named points: coordinates in one space, not to be scaled by default."""
    array: np.ndarray | None = None
    """A numeric array source as one float matrix (NaN where missing), where it equals `numbers`."""
    has_header: bool = True
    """False where the names (column_1, column_2, ...) were made up."""
    row_names: str | None = None
    """The column of `cells` that names the rows, if there is one."""
    notes: tuple[str, ...] = ()
    """Each guess that was made, with the option that overrides it."""
    batches: "Callable[[], Iterator[Table]] | None" = None
    """Reads a streamed table again, in parts. Past its first rows `cells` is then null, and so is `numbers`
    where `array` holds them."""

    def parts(self) -> "Iterator[Table]":
        """Tables that hold every cell between them."""
        return iter([self]) if self.batches is None else self.batches()
