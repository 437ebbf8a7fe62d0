"""Rows with their clusters."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from centra.atomic_file import check_not_input

if TYPE_CHECKING:
    import polars as pl

    from centra.tables.reading import Table

NO_CLUSTER = -1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assignment:
    """The cluster of each row of a table."""

    features: list[str]  # the columns that were used
    labels: np.ndarray  # (rows,), NO_CLUSTER for a row that was left out
    distances: np.ndarray  # (rows,), to the row's centre in scaled units; NaN for a row that was left out
    used: np.ndarray  # (used,), positions of the rows that have a cluster
    decisions: list[str]  # sentences: how the file was read, columns left out, scaling, k
    warnings: list[str]  # sentences: what the reader should check, each with the option that deals with it
    n_filled: int  # missing cells that took a median
    table: Table | None  # None for a model that was loaded: it keeps no rows
    source_path: Path | None
    # Positions of the new rows that lie far outside the training data.
    far_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))

    def to_frame(self) -> pl.DataFrame:
        """Every input row, in order, with its `cluster` and `distance`."""
        from centra.tables.output.rows import typed_cells

        return typed_cells(self._rows()).hstack(self.added_columns())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the rows of `to_frame` as .csv, .tsv, .xlsx or .parquet, or the labels as .npy."""
        from centra.tables.output.rows import output_format, write_labels, write_rows

        self._protect_source(path)
        table = self._rows()
        if output_format(path) == ".npy":
            write_labels(self.labels, path)
        else:
            write_rows(table, self.added_columns(), path)

    def added_columns(self) -> list[pl.Series]:
        """`cluster`, `distance`, and `far_outside` if any row is; renamed if the input has such a column."""
        import polars as pl

        from centra.tables.column_names import unused_name

        columns = [
            pl.Series("cluster", self.labels, dtype=pl.Int64).replace(NO_CLUSTER, None),
            pl.Series("distance", self.distances, nan_to_null=True),
        ]
        if len(self.far_rows):
            columns.append(pl.Series("far_outside", np.isin(np.arange(len(self.labels)), self.far_rows)))
        taken = self._rows().cells.columns
        return [column.alias(unused_name(column.name, taken)) for column in columns]

    def _rows(self) -> Table:
        if self.table is None:
            raise ValueError("a loaded model keeps no rows; give it some with assign(table)")
        return self.table

    def _protect_source(self, output: str | os.PathLike[str]) -> None:
        if self.source_path is not None:
            check_not_input(output, self.source_path)


def spread_over_rows(
    labels: np.ndarray, distances: np.ndarray, used: np.ndarray, n_rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Turn the labels and distances of the used rows into one of each for every row."""
    all_labels, all_distances = np.full(n_rows, NO_CLUSTER), np.full(n_rows, np.nan)
    all_labels[used], all_distances[used] = labels, distances
    return all_labels, all_distances
