"""Spreadsheets."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import polars as pl

from centra.tables.reading import limits, spelling
from centra.tables.reading.layout import body
from centra.tables.reading.layout.heading import SAMPLE_ROWS, Row, find_heading
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS, RawTable
from centra.tables.remarks import excerpt, first_few

# An earlier sheet is passed over as notes if it has less than this share of another sheet's numbers.
MIN_SHARE_OF_NUMBERS = 0.1
_DECLARED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(data: bytes, options: ReadOptions, notes: list[str]) -> RawTable:
    import fastexcel

    try:
        if data.startswith(b"PK"):
            _check_size(data)
        book = fastexcel.read_excel(data)
        name, texts = _choose_sheet(book, options.sheet, notes)
        return _read_sheet(book, name, texts, options, notes)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"the file is damaged, locked by a password, or no workbook ({cause})") from None


def _check_size(data: bytes) -> None:
    """The sheet reader allocates the whole rectangle up to the farthest cell."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    head = sheet.read(4096)
                    n_rows, n_columns = _extent(_DECLARED_CORNER.findall(head))
                    # Formatting alone stretches the declared corner, so look at the cells before refusing.
                    if not 1 < n_rows * n_columns <= limits.MAX_GRID_CELLS:
                        n_rows, n_columns = _extent(_FILLED_CELL.findall(head + sheet.read()))
                limits.check_shape(n_rows, n_columns, limits.MAX_GRID_CELLS)


def _extent(references: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    columns = {letters for letters, _ in references}
    numbers = (sum((code - 64) * 26**i for i, code in enumerate(reversed(letters))) for letters in columns)
    return max((int(row) for _, row in references), default=0), max(numbers, default=0)


def _load(book: Any, name: str, skip_rows: int = 0, **settings: Any) -> pl.DataFrame:
    sheet = book.load_sheet(name, header_row=None, skip_rows=skip_rows, schema_sample_rows=None, **settings)
    return sheet.to_polars()


def _choose_sheet(book: Any, wanted: str | int | None, notes: list[str]) -> tuple[str, pl.DataFrame]:
    """The sheet's name, and its cells as text."""
    names = book.sheet_names
    if wanted is not None:
        known = {str(position): name for position, name in enumerate(names, 1)}
        known |= {name.strip().casefold(): name for name in names}
        if (name := known.get(str(wanted).strip().casefold())) is None:
            raise ValueError(
                f"there is no sheet {excerpt(str(wanted))}; the sheets are {', '.join(map(excerpt, names))}"
            )
        return name, _load(book, name, dtypes="string")
    sheets = {name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names}
    shown = {
        name: sheet.to_polars()
        for name, sheet in sheets.items()
        if sheet.visible == "visible" and sheet.height
    }
    if not shown:
        raise ValueError("the workbook has no visible sheet with data; pass --sheet to read a hidden one")
    counts = {
        name: sum(spelling.is_number(cell) for row in _sample(texts) for cell in row.cells)
        for name, texts in shown.items()
    }
    name = next(name for name in shown if counts[name] >= MIN_SHARE_OF_NUMBERS * max(counts.values()))
    if others := [other for other in shown if other != name]:
        notes.append(f"Read the sheet {excerpt(name)}, not {first_few(others)}; --sheet overrides this.")
    return name, shown[name]


def _sample(texts: pl.DataFrame, skip_rows: int = 0) -> list[Row]:
    rows = texts.slice(skip_rows, SAMPLE_ROWS).rows()
    return [Row(line, [cell or "" for cell in row]) for line, row in enumerate(rows, skip_rows + 1)]


def _read_sheet(
    book: Any, name: str, texts: pl.DataFrame, options: ReadOptions, notes: list[str]
) -> RawTable:
    """Settle the layout on the cells as text, then take the data rows with the types that the sheet gives."""
    heading = find_heading(_sample(texts, options.skip_rows or 0), options, "row", notes)
    lines = pl.int_range(heading.first_line, texts.height + 1, eager=True)
    grid = body.trim(
        body.Grid(texts.slice(heading.first_line - 1), lines, "row"), heading.names, options, notes
    )
    if grid.cells.is_empty():
        raise ValueError(NO_ROWS)
    return body.name_columns(replace(grid, cells=_typed(book, name, grid)), heading.names, notes)


def _typed(book: Any, name: str, grid: body.Grid) -> pl.DataFrame:
    first, last = grid.lines[0], grid.lines[-1]
    span = {"skip_rows": first - 1, "n_rows": last - first + 1}
    empty = {column.name: "string" for column in grid.cells if not column.count()}
    typed = _load(book, name, dtypes=empty or None, **span)[grid.lines - first]
    mixed = [c.name for c in typed if c.dtype == pl.String and c.cast(pl.Float64, strict=False).count()]
    if mixed:
        # A number among text comes rounded to nine decimals.
        exact = _load(book, name, dtypes="float", **span)[grid.lines - first]
        for column in mixed:
            rounded = (typed[column].cast(pl.Float64, strict=False) != exact[column]).fill_null(False)
            typed = typed.with_columns(exact[column].cast(pl.String).zip_with(rounded, typed[column]))
    return pl.DataFrame([_as_shown(column) for column in typed])


def _as_shown(column: pl.Series) -> pl.Series:
    """A sheet stores 7 as 7.0 and a day as its midnight."""
    if column.dtype == pl.Float64 and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    if column.dtype == pl.Datetime and (column.dt.truncate("1d") == column).all():
        return column.dt.date()
    return column
