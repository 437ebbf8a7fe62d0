"""Where a table starts among the first rows of a file or sheet: titles, header, units, data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median

from centra.tables.reading import spelling
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS
from centra.tables.remarks import excerpt, numbered

SAMPLE_ROWS = 200
# A spreadsheet that saved a file again pads it with cells of the other separator.
BLANKS = " \t\r\n\u00a0\u3000\x1a\0,;"
YEARS = range(1800, 2101)
# Fewer evenly spaced numbers than this are as likely to be a typed point as column names.
MIN_EVEN_NAMES = 6


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Heading:
    names: list[str] | None
    """None where there is no header."""
    first_line: int
    """The line on which the data start."""


class _Profile:
    """The columns of a row that are filled, and those that hold numbers or words."""

    def __init__(self, row: Row) -> None:
        self.line, self.cells = row.line, [cell.strip() if cell.strip(BLANKS) else "" for cell in row.cells]
        self.filled = {j for j, cell in enumerate(self.cells) if cell}
        self.numbers = {j for j in self.filled if spelling.is_number(self.cells[j])}
        self.words = {j for j in self.filled - self.numbers if not spelling.is_missing(self.cells[j])}
        self.is_comment = self.cell(0)[:2] in ("#", "# ")

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def text(self) -> str:
        return excerpt(" ".join(filter(None, self.cells)))


def find_heading(sample: Sequence[Row], options: ReadOptions, unit: str, notes: list[str]) -> Heading:
    """Settle the layout from the first rows."""
    rows = [row for row in map(_Profile, sample) if row.filled and row.line > (options.skip_rows or 0)]
    if not rows:
        raise ValueError(NO_ROWS)
    top = _Top(rows)
    header = top.header(must_be_first=options.skip_rows is not None)
    start = header if header is not None else 0 if options.skip_rows is not None else top.first_record()
    if options.header is not None:
        header = start if options.header else None
    if start:
        notes.append(
            f"Skipped what lies above the table ({numbered(unit, [row.line for row in rows[:start]])}), "
            f"starting {rows[0].text()}; --skip-rows overrides this."
        )
    if header is None:
        if options.header is None:
            notes.append(f"Found no header, so {unit} {rows[start].line} is data; --header overrides this.")
        return Heading(None, rows[start].line)
    if options.header is None and rows[header].numbers & top.numeric:
        notes.append(f"Took the numbers in {unit} {rows[header].line} for names; --no-header overrides this.")
    last = header
    if header + 1 < len(rows) and (
        top.is_units(header + 1) if options.units_row is None else options.units_row
    ):
        last += 1
        notes.append(
            f"Skipped {unit} {rows[last].line} as units ({rows[last].text()}); --no-units-row overrides this."
        )
    return Heading(top.names(header), rows[last].line + 1)


class _Top:
    """The first rows, judged against the columns of their later half, which is taken to be data."""

    def __init__(self, rows: list[_Profile]) -> None:
        self.rows = rows
        with_numbers = [row for row in rows if row.numbers] or rows
        self.body = with_numbers[len(with_numbers) // 2 :]
        self.used = set().union(*(row.filled for row in self.body))
        self.numeric = {
            j for j in self.used if sum((j in row.numbers) - (j in row.words) for row in self.body) > 0
        }
        self.usual_fill = median(len(row.filled) for row in self.body)

    def header(self, must_be_first: bool) -> int | None:
        """The fullest row of names that has no row of data above it."""
        candidates = []
        fullest_above = 0
        for index, row in enumerate(self.rows[:1] if must_be_first else self.rows):
            if len(row.filled) > fullest_above and self._holds_names(index):
                candidates.append(index)
            elif row.numbers & self.numeric:
                fullest_above = max(fullest_above, len(row.filled))
        return max(candidates, key=self._fitness_as_header, default=None)

    def _coverage(self, row: _Profile) -> int:
        """How many columns the row would name; the corner above row names may be empty."""
        return len(self.used & (row.filled | {min(self.used)}))

    def _fitness_as_header(self, index: int) -> tuple[int, ...]:
        """Best is a row that names the most, is as wide as the data, no remark, in words, below a gap."""
        row = self.rows[index]
        first = row.cells[min(row.filled)]
        return (
            self._coverage(row),
            row.filled <= self.used or len(row.cells) <= len(self.body[0].cells),
            not (first.startswith(("# ", "```", "sep=")) or first.endswith(":")),
            bool(row.words & self.numeric),
            index > 0 and row.line > self.rows[index - 1].line + 1,
        )

    def _holds_names(self, index: int) -> bool:
        row = self.rows[index]
        if self._coverage(row) <= len(self.used) / 2:
            return False
        if row.is_comment and len(row.cells) != len(self.body[0].cells):
            return False
        if row.numbers & self.numeric:
            return len(row.words & self.numeric) > len(row.numbers & self.numeric) or self._numbers_are_names(
                index
            )
        return bool(row.words & self.numeric) or not self.numeric

    def _numbers_are_names(self, index: int) -> bool:
        """Years, wavelengths or pandas' 0, 1, 2: a run across the row that the rows below do not have."""
        row, below = self.rows[index], self.rows[index + 1 : index + 4]
        values = self._run(row)
        if not values or not below:
            return False
        if all(value in YEARS for value in values) and (len(values) > 1 or row.words & self.numeric):
            cells = (other.cell(j) for other in below for j in row.numbers)
            return not all(len(cell) == 4 and cell.isdecimal() for cell in cells if cell)
        if row.words & self.numeric or (not row.cell(0) and all(other.cell(0) for other in below)):
            return len(values) > 1 or not row.words
        is_even = len({round(b - a, 6) for a, b in pairwise(values)}) == 1
        is_counting = [row.cell(j) for j in sorted(row.filled)] == [str(j) for j in range(len(row.filled))]
        has_fractions = all(any("." in other.cell(j) for j in row.numbers) for other in below)
        is_long = len(values) >= MIN_EVEN_NAMES and not any(map(self._run, below))
        return is_even and (is_long or (is_counting and has_fractions))

    @staticmethod
    def _run(row: _Profile) -> list[float]:
        """The row's numbers if they only rise or only fall."""
        try:
            values = [float(row.cells[j]) for j in sorted(row.numbers)]
        except ValueError:
            return []
        return values if sorted(set(values)) in (values, values[::-1]) else []

    def first_record(self) -> int:
        """In a table with no header, the first row that is no title."""
        for index, row in enumerate(self.rows):
            values = (row.filled - row.words) & self.numeric
            is_bare = not row.words and len(row.cells) >= len(self.body[0].cells)
            is_full = len(row.filled) > self.usual_fill / 2 or is_bare
            if values and is_full and not row.is_comment:
                return index
        return 0

    def is_units(self, index: int) -> bool:
        """Words where numbers belong, which no later row repeats; or dashes with nothing beside them."""
        row, later = self.rows[index], self.rows[index + 1 :]
        words = row.words & self.numeric
        if row.numbers & self.numeric or not later:
            return False
        if not words:
            return not row.words and all(set(row.cells[j]) == {"-"} for j in row.filled)
        if any(other.cell(j) == row.cells[j] for other in later for j in words):
            return False
        return len(words) > 1 or row.words == words or row.cells[min(words)][0] in "(["

    def names(self, header: int) -> list[str]:
        """The header's cells; one merged with the cell above it takes its name from there."""
        row = self.rows[header]
        above = self.rows[header - 1] if header else None
        if above is None or above.line + 1 < row.line or len(above.filled) < 2:
            return row.cells
        pairs = zip_longest(row.cells, above.cells[: len(row.cells)], fillvalue="")
        return [name or upper for name, upper in pairs]
