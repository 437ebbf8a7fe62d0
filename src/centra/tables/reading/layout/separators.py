"""Text to rows of cells, forgivingly: for the sample that settles the layout, and for untidy files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from centra.tables.reading import limits, spelling
from centra.tables.reading.layout.heading import BLANKS, SAMPLE_ROWS, Row

WHITESPACE = " "
# Of separators that fit equally well the earlier wins: a comma or a blank may well be part of a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "blanks"}
ONE_COLUMN = "\x1f"
# The sample of a wide table has fewer rows, but never fewer than a heading and some data need.
SAMPLE_CELLS, MIN_SAMPLE_ROWS = 10_000, 12
MAX_CELL_CHARACTERS = 2**27
# Any text agrees on having one column, so that reading scores below any separator that mostly fits.
LAST_RESORT = 0.1
_END = "\x1eend"


def split_rows(data: bytes, separator: str, skip_lines: int = 0) -> Iterator[Row]:
    """The non-empty rows, each with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    lines: Iterator[str] = islice(io.TextIOWrapper(io.BytesIO(data), "utf-8"), skip_lines, None)
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    # A quote that is never closed swallows the end marker.
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = skip_lines + 1
    for cells in reader:
        if cells and cells[-1].endswith(_END):
            if cells != [_END]:
                raise ValueError(f"line {line} is cut off, or opens a quote that is never closed")
        elif any(cell.strip(BLANKS) for cell in cells):
            limits.check_columns(len(cells))
            yield Row(line, cells)
        line = skip_lines + reader.line_num + 1


def sample_rows(data: bytes, separator: str, skip_lines: int) -> list[Row]:
    sample: list[Row] = []
    n_cells = 0
    for row in islice(split_rows(data, separator, skip_lines), SAMPLE_ROWS):
        sample.append(row)
        n_cells += len(row.cells)
        if n_cells > SAMPLE_CELLS and len(sample) >= MIN_SAMPLE_ROWS:
            break
    return sample


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, and the greater of two that are equally common."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def choose_separator(data: bytes, skip_lines: int) -> str:
    """The separator that leaves numbers whole and rows of one width."""
    fits, refusals = {}, []
    for separator in [*SEPARATORS, ONE_COLUMN]:
        try:
            fits[separator] = _fit(sample_rows(data, separator, skip_lines), separator)
        except ValueError as refusal:
            refusals.append(refusal)
    best = max(fits, key=fits.__getitem__, default=None)
    if refusals and (best is None or not fits[best][0]):
        raise refusals[0]
    return best or ONE_COLUMN


def _fit(rows: list[Row], separator: str) -> tuple[bool, float]:
    """Whether most rows hold a value, and the share of rows that have the usual width."""
    width = usual_width(rows[len(rows) // 2 :]) if rows else 0
    if not rows or (width == 1 and separator != ONE_COLUMN):
        return False, 0.0
    has_value = [any(map(_is_value, row.cells)) for row in rows]
    first_data = next((i for i, row in enumerate(rows) if has_value[i] and len(row.cells) == width), 0)
    header = max(0, first_data - 1)
    if separator == ONE_COLUMN and (not any(has_value) or re.search(r"[^\d\s],", rows[header].cells[0])):
        return False, LAST_RESORT  # under the header x,y the line 1,2 is two numbers
    # The header counts; titles and remarks do not.
    judged = [row for i, row in enumerate(rows) if i == header or (i > header and not _is_remark(row))]
    agreement = sum(len(row.cells) == width for row in judged) / len(judged)
    return sum(has_value[first_data:]) >= (len(rows) - first_data) / 2, agreement


def _is_value(cell: str) -> bool:
    return spelling.is_number(cell) or spelling.is_missing(cell) or spelling.unit_of(cell) is not None


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith("#") and not any(map(_is_value, row.cells))
