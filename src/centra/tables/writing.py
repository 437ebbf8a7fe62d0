"""Write a table's rows with their clusters, so that no spreadsheet runs a cell as a formula."""

import os
from pathlib import Path

import polars as pl

from centra.atomic_file import writing
from centra.tables.reading import Table
from centra.tables.roles import has_leading_zeros
from centra.tables.wording import listed

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
EXACT_DIGITS = 15  # longer numbers, such as card numbers, would lose their last digits as floats

_FORMULA_START = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^\s*[+-]\p{Sc}?[\d.,' \u00a0\u202f]*([eE][+-]?\d+)?\s?[%\p{Sc}]?\s*$"


def output_format(path: str | os.PathLike[str]) -> str:
    """Return the suffix of `path`, if it is one that rows can be written to."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise ValueError(f"cannot tell how to write {path}: the formats are {listed(SUFFIXES)}")
    return suffix


def write_rows(table: Table, added: list[pl.Series], path: str | os.PathLike[str]) -> None:
    """Write every row of `table`, followed by the `added` columns."""
    suffix = output_format(path)
    with writing(path) as draft:
        if suffix == ".parquet":
            typed_cells(table).hstack(added).write_parquet(draft)
        elif suffix == ".xlsx":
            from centra.tables.workbook import write_workbook

            write_workbook([*map(_flattened, typed_cells(table)), *added], draft)
        else:
            _write_delimited(table, added, draft, "\t" if suffix == ".tsv" else ",")


def typed_cells(table: Table) -> pl.DataFrame:
    """The cells, with text turned into numbers in the columns where that loses nothing."""
    return pl.DataFrame([_typed(table, column) for column in table.cells])


def _typed(table: Table, written: pl.Series) -> pl.Series:
    if (
        written.dtype != pl.String
        or not _holds_only_numbers(table, written.name)
        or has_leading_zeros(written)
    ):
        return written
    numbers = table.numbers[written.name]
    if written.str.contains(rf"^\s*\d{{{EXACT_DIGITS + 1},}}\s*$").any():
        return written
    is_integer = ((numbers == numbers.floor()) & (numbers.abs() < 10**EXACT_DIGITS)).all()
    return numbers.cast(pl.Int64) if is_integer else numbers


def _holds_only_numbers(table: Table, name: str) -> bool:
    return table.kinds[name] == "number" and name not in table.stray_counts


def _write_delimited(table: Table, added: list[pl.Series], path: Path, separator: str) -> None:
    """Cells keep their spelling. The header is written as a row, since its names need defusing too."""
    columns = [
        column if _holds_only_numbers(table, column.name) else _defused(_flattened(column))
        for column in table.cells
    ]
    frame = pl.DataFrame(columns + added)
    header = _defused(pl.Series(frame.columns)).to_frame().transpose()
    with path.open("wb") as file:
        header.write_csv(file, separator=separator, include_header=False)
        frame.write_csv(file, separator=separator, include_header=False)


def _defused(column: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run."""
    if column.dtype != pl.String or not (risky := column.str.contains(_FORMULA_START)).any():
        return column
    risky = (risky & ~column.str.contains(_SIGNED_NUMBER)).fill_null(False)
    return ("'" + column).zip_with(risky, column).alias(column.name)


def _flattened(column: pl.Series) -> pl.Series:
    """Turn what a sheet has no cell for, such as a list, into text."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.Series(
            column.name, [cell if cell is None else str(cell) for cell in column.to_list()], pl.String
        )
    return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column
