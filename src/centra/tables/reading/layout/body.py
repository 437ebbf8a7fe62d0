"""The rows under a heading: leaves out empty rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from centra.tables.reading import spelling
from centra.tables.reading.layout.heading import BLANKS
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import RawTable, unique_names
from centra.tables.remarks import excerpt, numbered

MAX_FOOTER_ROWS = 30
# Below this many rows, a last row can equal the sum of the others by chance.
MIN_ROWS_SUMMED = 5
_SUM_WORDS = (
    r"(?:grand |sub-?)?totals?|totale|totaal|total g[eé]n[eé]ral|sum|summe|suma|gesamt|gesamtergebnis"
    r"|итого|всего|合计|总计|合計|總計|합계|جمع(?: کل)?|مجموع|المجموع"
)
_SUM_LABEL = rf"(?i)^\W*(?:{_SUM_WORDS})\W*$"
_SUMMARY_LABEL = re.compile(rf"(?i)\W*(?:{_SUM_WORDS}|average|avg|mean|median)(?: \(.*\))?\W*$")
_FOOTNOTE = re.compile(
    r"(?i)(?:sources?|notes?|copyright|generated|exported|data from)\b|[*©]|# |```|\(\d+ rows"
)
_WORD = re.compile(r"[^\W\d]+ ")


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows from the first data row on, in columns that have no names yet."""

    cells: pl.DataFrame
    lines: pl.Series
    unit: str
    widths: pl.Series | None = None
    """How many cells each line has, where they may differ."""

    def select(self, keep: pl.Series) -> "Grid":
        widths = None if self.widths is None else self.widths.filter(keep)
        return replace(self, cells=self.cells.filter(keep), lines=self.lines.filter(keep), widths=widths)

    def without(self, rows: Sequence[int] | pl.Series) -> "Grid":
        if not len(rows):
            return self
        return self.select(pl.repeat(True, self.cells.height, eager=True).scatter(rows, False))


def trim(grid: Grid, names: list[str] | None, options: ReadOptions, notes: list[str]) -> Grid:
    """Keep the data rows alone."""
    grid = grid.without(_rows_equal_to(grid.cells, [""] * grid.cells.width))
    if names and len(repeats := _rows_equal_to(grid.cells, names)):
        notes.append(f"Skipped the repeated header in {numbered(grid.unit, grid.lines.gather(repeats))}.")
        grid = grid.without(repeats)
    height = grid.cells.height
    n_footer = _footer_height(grid) if options.skip_footer is None else min(options.skip_footer, height)
    if n_footer and options.skip_footer is None:
        first = " ".join(filter(None, _texts(grid.cells.row(-n_footer))))
        notes.append(
            f"Skipped totals or notes below the table ({numbered(grid.unit, grid.lines.tail(n_footer))}), "
            f"starting {excerpt(first)}; --skip-footer 0 keeps them."
        )
    grid = grid.without(range(height - n_footer, height))
    _check_widths(grid, names, notes)
    return grid


def name_columns(grid: Grid, names: list[str] | None, notes: list[str]) -> RawTable:
    """Name the columns, and leave out those with neither a name nor a value."""
    given = [*(names or []), *[""] * grid.cells.width]
    kept = [j for j, column in enumerate(grid.cells) if given[j] or not _equals(column, "").all()]
    cells = grid.cells[:, kept]
    cells.columns = unique_names(given[j] for j in kept)
    row_names = None
    if names and len(kept) > 1 and not given[kept[0]] and are_labels(cells.to_series()):
        row_names = cells.columns[0]
    if kept and (first := cells.to_series()).dtype == pl.String:
        totals = grid.lines.filter(first.str.contains(_SUM_LABEL))
        if len(totals):
            notes.append(f"Kept {numbered(grid.unit, totals)} as data; remove totals from among the rows.")
    return RawTable(cells, grid.unit, grid.lines, has_header=names is not None, row_names=row_names)


def named_width(names: list[str] | None) -> int:
    """How many columns there are up to the last that has a name."""
    return max((j + 1 for j, name in enumerate(names or []) if name), default=0)


def are_labels(column: pl.Series) -> bool:
    """Whether the cells could name their rows: all different, and none a fraction."""
    fractions = column.cast(pl.Float64, strict=False) % 1
    return bool(column.is_unique().all()) and not (fractions > 0).any()


def _equals(column: pl.Series, text: str) -> pl.Series:
    if column.dtype != pl.String:
        return column.is_null() & (text == "")
    padding = f"[{BLANKS}]*"  # a match fails at a cell's first character, which beats stripping every cell
    return column.str.contains(f"^{padding}{pl.escape_regex(text)}{padding}$").fill_null(text == "")


def _rows_equal_to(cells: pl.DataFrame, texts: Sequence[str]) -> pl.Series:
    """Narrows column by column, so that a clean table pays for its first column alone."""
    rows = _equals(cells.to_series(), texts[0]).arg_true()
    for column, text in zip(cells, texts, strict=False):
        if not len(rows):
            break
        rows = rows.filter(_equals(column.gather(rows), text))
    return rows


def _texts(row: Sequence[Any]) -> list[str]:
    return ["" if cell is None or not str(cell).strip(BLANKS) else str(cell).strip() for cell in row]


def _footer_height(grid: Grid) -> int:
    end = height = grid.cells.height
    for index in range(height - 1, max(0, height - MAX_FOOTER_ROWS), -1):
        filled = [cell for cell in _texts(grid.cells.row(index)) if cell]
        if not any(map(spelling.is_number, filled)) and len(filled) <= max(1, grid.cells.width / 2):
            # Other words may be a row whose numbers are missing, unless a sure footer shows up above.
            if _is_footnote(grid, index, " ".join(filled)):
                end = index
        elif _has_summary_label(grid, index) or _is_sum(grid, index):
            end = index
        else:
            break
    return height - end


def _is_footnote(grid: Grid, index: int, text: str) -> bool:
    """Whether the words stand below a gap, begin as notes do, or are a sentence outside the columns."""
    lines_above = 1 + sum(cell.count("\n") for cell in _texts(grid.cells.row(index - 1)))
    is_set_off = grid.lines[index] > grid.lines[index - 1] + lines_above
    is_ragged = grid.widths is not None and grid.widths[index] != grid.widths[0]
    return bool(is_set_off or _FOOTNOTE.match(text) or (is_ragged and len(_WORD.findall(text)) > 2))


def _has_summary_label(grid: Grid, index: int) -> bool:
    """Whether the row is called "Total" or "Average", and that is no category that rows above have too."""
    column, label = next((j, cell) for j, cell in enumerate(_texts(grid.cells.row(index))) if cell)
    if not _SUMMARY_LABEL.match(label):
        return False
    return not _equals(grid.cells.to_series(column).head(index), label).any()


def _is_sum(grid: Grid, index: int) -> bool:
    """Whether every number in the row is the sum of its column, whatever the row is called."""
    columns = [j for j, cell in enumerate(_texts(grid.cells.row(index))) if spelling.is_number(cell)]
    if index < MIN_ROWS_SUMMED or not columns:
        return False
    n_telling = 0
    for j in columns:
        values = grid.cells.to_series(j).head(index + 1)
        if values.dtype == pl.String:
            cast = values.cast(pl.Float64, strict=False)
            if cast.null_count() > values.null_count():
                texts = spelling.plain_column(values)
                cast = spelling.to_numbers(texts, spelling.decimal_mark(texts) or ".")
            values = cast
        total, above = values[-1], values.head(-1)
        if total is None or not abs(above.sum() - total) <= 1e-4 * abs(total):
            return False
        n_telling += total != 0 and (above != 0).sum() >= MIN_ROWS_SUMMED
    return n_telling > 1 or (n_telling == 1 and not _texts(grid.cells.row(index))[0] and grid.cells.width > 1)


def _check_widths(grid: Grid, names: list[str] | None, notes: list[str]) -> None:
    """A long row or a lone short one is damage; several are a program's habit of leaving off empty cells."""
    if grid.widths is None or grid.cells.is_empty():
        return
    for row in (grid.widths > grid.cells.width).arg_true().head(1):
        raise ValueError(
            f"line {grid.lines[row]} has {grid.widths[row]} cells, but the table has {grid.cells.width} "
            "columns; put quotes around a cell that holds the separator, or pass --separator or --skip-rows"
        )
    width = named_width(names) or grid.widths.mode().max()
    short = (grid.widths < width).arg_true()
    if len(short) == 1 and grid.cells.height > 1:
        line, is_last = grid.lines[short[0]], short[0] == grid.cells.height - 1
        raise ValueError(
            f"line {line} is cut off: it has {grid.widths[short[0]]} of {width!s} cells; "
            f"complete or remove it{', or pass --skip-footer 1' if is_last else ''}"
        )
    if len(short):
        notes.append(
            f"Found fewer than {width!s} cells in {numbered('line', grid.lines.gather(short))}, which may be "
            "cut off; the last cells count as missing."
        )
