"""CSV and its kin. polars parses a regular file in one pass; any other is split row by row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import polars as pl

from centra.tables.reading.layout import body, separators
from centra.tables.reading.layout.heading import BLANKS, Row, find_heading
from centra.tables.reading.layout.separators import ONE_COLUMN, SEPARATORS, WHITESPACE
from centra.tables.reading.layout.unwrapping import unwrap
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS, RawTable
from centra.tables.remarks import excerpt, numbered

_SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "whitespace": WHITESPACE,
    "space": WHITESPACE,
    "none": ONE_COLUMN,
}
# Bounds the Python strings that are alive at once.
BATCH_CELLS = 1_000_000
HEAD_BYTES = 2**16


class Layout(NamedTuple):
    separator: str
    first_line: int
    """The line on which the data start."""
    names: list[str] | None
    width: int


def read_delimited(data: bytes, options: ReadOptions, notes: list[str]) -> RawTable:
    """Read UTF-8 text."""
    data = unwrapped(data, options, notes)
    return read_body(data, settle_layout(data, options, notes), options, notes)


def unwrapped(data: bytes, options: ReadOptions, notes: list[str]) -> bytes:
    return unwrap(data, notes) if options.separator is None else data


def settle_layout(data: bytes, options: ReadOptions, notes: list[str]) -> Layout:
    skip_lines = options.skip_rows or 0
    separator = _separator(data, options, notes)
    sample = separators.sample_rows(data, separator, skip_lines)
    if not sample:
        raise ValueError(NO_ROWS)
    width = separators.usual_width(sample[len(sample) // 2 :])
    sample = [_align_header(row, width, separator) for row in sample]
    heading = find_heading(sample, options, "line", notes)
    names = heading.names
    if names and len(names) == width - 1 and _has_row_names(sample, heading.first_line, width):
        notes.append("The header is one cell short, as R writes it, so the first column names the rows.")
        names = ["", *names]
    return Layout(separator, heading.first_line, names, width)


def read_body(
    data: bytes, layout: Layout, options: ReadOptions, notes: list[str], lines_before: int = 0
) -> RawTable:
    """The rows under the heading. `data` may be a later part of the file, after so many lines."""
    separator, first_line, names, width = layout
    try:
        grid = _parse(data, separator, first_line, names, width, notes)
    except ValueError as error:
        if not lines_before:
            raise
        raise ValueError(f"counting on from line {lines_before}, {error}") from None
    grid = body.trim(replace(grid, lines=grid.lines + lines_before), names, options, notes)
    return replace(body.name_columns(grid, names, notes), separator=separator)


def _separator(data: bytes, options: ReadOptions, notes: list[str]) -> str:
    if options.separator is not None:
        separator = _SEPARATOR_NAMES.get(options.separator, options.separator)
        if len(separator.encode()) != 1 or separator in '"\r\n':
            raise ValueError(
                f'separator must be one character, "tab", "whitespace" or "none", not {excerpt(separator)}'
            )
        return separator
    separator = separators.choose_separator(data, options.skip_rows or 0)
    if separator == ONE_COLUMN:
        notes.append("Read each line as one cell; --separator overrides this.")
    elif separator != ",":
        notes.append(f"Split cells at {SEPARATORS[separator]}; --separator overrides this.")
    return separator


def _align_header(row: Row, width: int, separator: str) -> Row:
    """Drop the # that NumPy and gnuplot write before the names."""
    if separator == WHITESPACE and row.cells[0] == "#" and len(row.cells) == width + 1:
        return Row(row.line, row.cells[1:])
    return row


def _has_row_names(sample: list[Row], first_line: int, width: int) -> bool:
    """R leaves the column of row names out of the header, which is then one cell short."""
    rows = [row.cells for row in sample if row.line >= first_line]
    is_regular = all(len(cells) == width for cells in rows) and any(cells[-1].strip() for cells in rows)
    return is_regular and body.are_labels(pl.Series([cells[0] for cells in rows], dtype=pl.String))


def _schema(width: int) -> dict[str, type[pl.String]]:
    return {str(j): pl.String for j in range(width)}


def _parse(
    data: bytes, separator: str, first_line: int, names: list[str] | None, line_width: int, notes: list[str]
) -> body.Grid:
    """Lines may be wider than the header, if they end in empty cells."""
    width = len(names) if names else line_width
    grid = _parse_regular(data, separator, first_line, max(width, line_width))
    if grid is None or any(column.count() for column in grid.cells.get_columns()[width:]):
        return _parse_untidy(data, separator, first_line, width, notes)
    needed = body.named_width(names) or width
    widths = _widths(data, separator, grid.cells[:, :needed], grid.lines)
    return replace(grid, cells=grid.cells[:, :width], widths=widths)


def _parse_regular(data: bytes, separator: str, first_line: int, width: int) -> body.Grid | None:
    """None where polars would refuse the file, or split it otherwise than the sample was split."""
    unlike_sample = rb'\r(?!\n|\Z)|(?:^|\n|%b) +"' % re.escape(separator.encode())
    if re.search(unlike_sample, data[:HEAD_BYTES]) or (separator == WHITESPACE and b"\t" in data):
        return None
    try:
        cells = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            skip_lines=first_line - 1,
            schema=_schema(width),
            missing_columns="insert",
        )
    except pl.exceptions.PolarsError:
        return None
    if separator == WHITESPACE and any(column.null_count() > cells[:, -1].null_count() for column in cells):
        return None
    lines = pl.int_range(first_line, first_line + cells.height, eager=True)
    if b'"' in data and data.count(b"\n") > first_line - 1 + cells.height - (not data.endswith(b"\n")):
        breaks = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))).to_series()
        lines += breaks.cum_sum() - breaks
    return body.Grid(cells, lines, "line")


def _widths(data: bytes, separator: str, cells: pl.DataFrame, lines: pl.Series) -> pl.Series | None:
    """polars pads a short line with nulls, so count the cells of each line that ends in one."""
    suspects = cells[:, -1].is_null().arg_true()
    if not len(suspects):
        return None
    text = pl.read_lines(data).to_series().gather(lines.gather(suspects) - 1).str.replace_all('"[^"]*"', "")
    counts = text.str.count_matches(separator, literal=True).cast(pl.Int64) + 1
    counts = counts.set(text.str.contains('"'), cells.width)  # the row goes on in the next line
    counts = counts.clip(upper_bound=cells.width)
    return pl.repeat(cells.width, cells.height, dtype=pl.Int64, eager=True).scatter(suspects, counts)


def _parse_untidy(data: bytes, separator: str, first_line: int, width: int, notes: list[str]) -> body.Grid:
    schema: dict[str, type[pl.DataType]] = {"line": pl.Int64, "width": pl.Int64, **_schema(width)}
    rows = _fitted(separators.split_rows(data, separator, first_line - 1), separator, width, notes)
    batches = [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, 1 + BATCH_CELLS // width)):
        batches.append(pl.DataFrame(batch, schema=schema, orient="row"))
    table = pl.concat(batches)
    return body.Grid(table.drop("line", "width"), table["line"], "line", table["width"])


def _fitted(
    rows: Iterator[Row], separator: str, width: int, notes: list[str]
) -> Iterator[list[int | str | None]]:
    """Each row as its line, its width and exactly `width` cells."""
    doubled = []
    for row in rows:
        cells = row.cells
        if any(cell.strip(BLANKS) for cell in cells[width:]):
            filled = [cell for cell in cells if cell]
            if separator == "\t" and len(filled) == width:
                cells = filled
                doubled.append(row.line)
            else:
                # Kept whole in the first cell: it is an error unless it turns out to be a footnote.
                yield [row.line, len(cells), separator.join(cells), *[None] * (width - 1)]
                continue
        cells = cells[:width]
        yield [row.line, len(cells), *(cell or None for cell in cells), *[None] * (width - len(cells))]
    if doubled:
        notes.append(
            f"Read repeated tabs as one in {numbered('line', doubled)}, or there would be too many cells."
        )
