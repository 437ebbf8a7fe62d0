"""Write a table's rows with their clusters, so that no spreadsheet runs a cell as a formula."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from centra.atomic_file import writing
from centra.tables.reading import Table
from centra.tables.reading.spelling import has_leading_zeros
from centra.tables.remarks import listed

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".npy")
EXACT_DIGITS = 15  # longer numbers, such as card numbers, would lose their last digits as floats

_FORMULA_START = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^\s*[+-]\p{Sc}?[\d.,' \u00a0\u202f]*([eE][+-]?\d+)?\s?[%\p{Sc}]?\s*$"


def output_format(path: str | os.PathLike[str]) -> str:
    """Return the suffix of `path`, if it is one that rows can be written to."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise ValueError(f"cannot tell how to write {path}: the formats are {listed(SUFFIXES)}")
    return suffix


def write_labels(labels: np.ndarray, path: str | os.PathLike[str]) -> None:
    """Write the clusters alone, as .npy."""
    with writing(path) as draft, draft.open("wb") as file:
        np.save(file, labels.astype(np.int32))


def write_rows(table: Table, added: list[pl.Series], path: str | os.PathLike[str]) -> None:
    """Write every row of `table`, followed by the `added` columns."""
    suffix = output_format(path)
    with writing(path) as draft:
        if suffix == ".parquet":
            _write_parquet(table, added, draft)
        elif suffix == ".xlsx":
            from centra.tables.output.sheet import check_shape, write_workbook

            check_shape(table.cells.height, table.cells.width + len(added))
            write_workbook([*map(_flattened, typed_cells(table)), *added], draft)
        else:
            _write_delimited(table, added, draft, "\t" if suffix == ".tsv" else ",")


def _beside(table: Table, added: list[pl.Series]) -> Iterator[tuple[Table, list[pl.Series]]]:
    """Each part of the table, with its rows of the added columns."""
    first = 0
    for part in table.parts():
        if first + part.cells.height <= table.cells.height:
            yield part, [column.slice(first, part.cells.height) for column in added]
        first += part.cells.height
    if first != table.cells.height:
        raise ValueError(
            f"the input changed while it was read, from {table.cells.height:,} to {first:,} rows"
        )


def _write_parquet(table: Table, added: list[pl.Series], path: Path) -> None:
    schema = _schema_of_parts(table)

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        return (_typed_as(part, schema).hstack(own) for part, own in _beside(table, added))

    try:
        if table.batches is None:
            next(frames()).write_parquet(path)
        else:
            register_io_source(
                frames, schema=schema | {each.name: each.dtype for each in added}
            ).sink_parquet(path)
    except pl.exceptions.ComputeError as error:  # polars' word for a full disk, too
        raise OSError(str(error).splitlines()[0]) from error


def typed_cells(table: Table) -> pl.DataFrame:
    """The cells, with text turned into numbers in the columns where that loses nothing."""
    schema = _schema_of_parts(table)
    return pl.concat(_typed_as(part, schema) for part in table.parts())


def _schema_of_parts(table: Table) -> dict[str, pl.DataType]:
    """For a streamed table, types that hold every part's cells. Any other is typed as it is written."""
    if table.batches is None:
        return {}
    if table.array is not None:
        return dict(table.cells.schema)
    heads = []
    for part in table.parts():
        typed = _typed_as(part, {})
        heads.append(
            pl.DataFrame(schema={each.name: each.dtype if each.count() else pl.Null for each in typed})
        )
    return dict(pl.concat(heads, how="vertical_relaxed").schema)


def _typed_as(table: Table, schema: dict[str, pl.DataType]) -> pl.DataFrame:
    typed = [cells if schema.get(cells.name) == pl.String else _typed(table, cells) for cells in table.cells]
    return pl.DataFrame([column.cast(schema.get(column.name, column.dtype)) for column in typed])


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
    return table.kinds[name] == "number" and name not in table.stray_counts and name not in table.units


def _write_delimited(table: Table, added: list[pl.Series], path: Path, separator: str) -> None:
    """Cells keep their spelling. The header is written as a row, since its names need defusing too."""
    header = (
        _defused(pl.Series([*table.cells.columns, *(each.name for each in added)])).to_frame().transpose()
    )
    with path.open("wb") as file:
        header.write_csv(file, separator=separator, include_header=False)
        for part, own in _beside(table, added):
            columns = [
                column if _holds_only_numbers(part, column.name) else _defused(_flattened(column))
                for column in part.cells
            ]
            # Looking for cells to quote takes polars longer than writing them, so rule that out cheaply.
            texts = (
                each for each in columns if each.dtype == pl.String and each.name not in part.bare_columns
            )
            needs_quotes = any(each.str.contains(f'[{separator}"\\r\\n]').any() for each in texts)
            pl.DataFrame(columns + own).write_csv(
                file,
                separator=separator,
                include_header=False,
                quote_style="necessary" if needs_quotes else "never",
            )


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
