"""Write columns as one sheet of an .xlsx workbook."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

# Excel's own limits; past them xlsxwriter drops cells and cuts text without raising.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767

_DATE_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}


def write_workbook(columns: list[pl.Series], path: Path) -> None:
    """Text is always stored as text, never as a formula or a link."""
    frame = pl.DataFrame([column.fill_nan(None) if column.dtype.is_float() else column for column in columns])
    _check_fits(frame)
    try:
        with Workbook(path, {"nan_inf_to_errors": True, "remove_timezone": True, "use_zip64": True}) as book:
            sheet = book.add_worksheet("clusters")
            sheet.freeze_panes(1, 0)
            bold = book.add_format({"bold": True})
            for j, column in enumerate(frame):
                sheet.set_column(j, j, min(max(len(column.name) + 2, 12), 40))
                sheet.write_string(0, j, column.name, bold)
                write = _cell_writer(book, sheet, column)
                for i, cell in enumerate(column.to_list(), start=1):
                    if cell is not None:
                        write(i, j, cell)
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _cell_writer(book: Workbook, sheet: Worksheet, column: pl.Series) -> Callable[[int, int, Any], int]:
    if column.dtype.is_numeric() and not _has_long_integers(column):
        return sheet.write_number
    if column.dtype == pl.Boolean:
        return sheet.write_boolean
    for dtype, pattern in _DATE_FORMATS.items():
        if column.dtype == dtype:
            date_format = book.add_format({"num_format": pattern})
            return lambda i, j, cell: sheet.write_datetime(i, j, cell, date_format)
    return lambda i, j, cell: sheet.write_string(i, j, str(cell))


def _has_long_integers(column: pl.Series) -> bool:
    """Excel keeps 15 digits of a number."""
    return column.dtype.is_integer() and (column.cast(pl.Float64).abs() >= 1e15).any()


def check_shape(height: int, width: int) -> None:
    if height > MAX_ROWS or width > MAX_COLUMNS:
        raise ValueError(
            f"a sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns, not {height:,} of "
            f"{width:,}; write .csv or .parquet instead"
        )


def _check_fits(frame: pl.DataFrame) -> None:
    check_shape(*frame.shape)
    for column in frame:
        if column.dtype == pl.String and (column.str.len_chars() > MAX_CELL_LENGTH).any():
            raise ValueError(
                f'column "{column.name}" has text longer than the {MAX_CELL_LENGTH:,} characters that a '
                "sheet's cell holds; write .csv or .parquet instead"
            )
