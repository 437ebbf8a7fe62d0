"""Text to rows of cells, forgivingly: for the sample that settles the layout, and for untidy files."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from centra.tables.reading import limits, spelling
from centra.tables.reading.heading import BLANKS, SAMPLE_ROWS, Row

WHITESPACE = " "
# Of separators that fit equally well the earlier wins: a comma or a blank may well be part of a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", WHITESPACE: "blanks"}
ONE_COLUMN = "\x1f"
# The sample of a wide table has fewer rows, but never fewer than a heading and some data need.
SAMPLE_CELLS, MIN_SAMPLE_ROWS = 10_000, 12
MAX_CELL_CHARACTERS = 2**27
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
    if not rows or (separator != ONE_COLUMN and usual_width(rows[len(rows) // 2 :]) == 1):
        return False, 0.0
    width = usual_width(rows[len(rows) // 2 :])
    has_value = [
        any(spelling.is_number(cell) or spelling.is_missing(cell) for cell in row.cells) for row in rows
    ]
    first_data = next((i for i, row in enumerate(rows) if has_value[i] and len(row.cells) == width), 0)
    judged = rows[max(0, first_data - 1) :]  # the header counts, titles do not
    agreement = sum(len(row.cells) == width for row in judged) / len(judged)
    if separator == ONE_COLUMN and not any(has_value):
        agreement = 0.1  # words always agree on one column, which says little
    return sum(has_value[first_data:]) > (len(rows) - first_data) / 2, agreement
