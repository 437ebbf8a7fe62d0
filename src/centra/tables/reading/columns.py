"""What each column holds, and its numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from centra.tables.reading import spelling
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS, RawTable
from centra.tables.reading.table import Kind, Stray, Table
from centra.tables.remarks import excerpt, first_few

# Enough cells to tell a column of words from one worth parsing in full.
SAMPLE_CELLS = 200
MOST_SAMPLE_CELLS = 20_000
MAX_STRAYS_KEPT = 20

Reading = tuple[Kind, pl.Series | None]  # what a column holds, and its numbers if it has any


def to_table(raw: RawTable, options: ReadOptions, notes: list[str], usual_mark: str | None = None) -> Table:
    """Parse every column; one that a plain cast reads costs no more than that cast.

    `usual_mark` is the decimal mark of the file's earlier rows, for cells that allow either.
    """
    cells = raw.cells
    if cells.is_empty():
        raise ValueError(NO_ROWS)
    reader = _ColumnReader(raw, options, usual_mark)
    casts = reader.cast_all()
    kinds: dict[str, Kind] = {}
    numbers = []
    for column in cells:
        kinds[column.name], values = reader.read(column, casts.get(column.name, column))
        if values is not None:
            numbers.append(values)
    return Table(
        cells=cells,
        numbers=pl.DataFrame(numbers),
        kinds=kinds,
        strays=tuple(reader.strays),
        stray_counts=reader.stray_counts,
        units=reader.units,
        decimal_marks=reader.decimal_marks,
        bare_columns=frozenset(reader.bare_columns),
        is_array=raw.is_array,
        has_header=raw.has_header,
        row_names=raw.row_names or _naming_column(cells, kinds),
        notes=(*notes, *(f"{a}{first_few(names)}{b}" for (a, b), names in reader.remarks.items())),
    )


def _naming_column(cells: pl.DataFrame, kinds: dict[str, Kind]) -> str | None:
    first = cells.to_series()
    if kinds[first.name] == "text" and first.head(SAMPLE_CELLS).is_unique().all() and first.is_unique().all():
        return first.name
    return None


def _spread(column: pl.Series) -> pl.Series:
    return column.gather_every(max(1, len(column) // SAMPLE_CELLS))


def _mark_of_table(cells: pl.DataFrame) -> str | None:
    columns = [column for column in cells if column.dtype == pl.String]
    if not columns:
        return None
    texts = pl.concat(columns)  # one series, since sampling each column would cost more than reading it
    step = max(1, cells.height // SAMPLE_CELLS, len(texts) // MOST_SAMPLE_CELLS)
    return spelling.decimal_mark(spelling.plain_column(texts.gather_every(step)))


def _shared_unit(sample: Sequence[str]) -> str | None:
    """The commonest unit, if most of the cells have one."""
    units = Counter(filter(None, map(spelling.unit_of, sample)))
    return units.most_common(1)[0][0] if units.total() > len(sample) / 2 else None


def _kind_of_words(sample: Sequence[str]) -> Kind:
    return "date" if sum(map(spelling.is_date, sample)) > len(sample) / 2 else "text"


class _ColumnReader:
    """Reads one table's columns, and gathers their stray cells and the remarks on their spelling."""

    def __init__(self, raw: RawTable, options: ReadOptions, usual_mark: str | None) -> None:
        self.raw, self.decimal = raw, options.decimal
        self.table_mark = options.decimal or _mark_of_table(raw.cells) or usual_mark
        self.decimal_marks: dict[str, str] = {}
        declared = [spelling.plain(value).lower() for value in options.na]
        self.markers = [*spelling.MISSING_MARKERS, *declared]
        codes = pl.Series(declared, dtype=pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
        self.codes = codes.drop_nulls()
        self.strays: list[Stray] = []
        self.stray_counts: dict[str, int] = {}
        self.units: dict[str, str] = {}
        self.bare_columns: set[str] = set()
        #: The words before and after a list of columns, and those columns.
        self.remarks: dict[tuple[str, str], list[str]] = defaultdict(list)

    def cast_all(self) -> dict[str, pl.Series]:
        """Cast all columns at once; null is left wherever a cell needs a closer look."""
        cells, texts = self.raw.cells, pl.col(pl.String)
        if self.table_mark == ",":
            texts = spelling.swap_marks(texts)
        elif self.table_mark is None and self.raw.separator == ";":
            texts = texts.str.replace(".", ",", literal=True)  # here 1.234 may well mean 1234
        numeric = pl.selectors.numeric() - pl.selectors.by_dtype(pl.Float32)
        casts = cells.select(texts.cast(pl.Float64, strict=False), numeric.cast(pl.Float64))
        return {column.name: column for column in casts}

    def read(self, column: pl.Series, cast: pl.Series) -> Reading:
        if column.null_count() == len(column):
            return "empty", None
        if column.dtype == pl.String:
            return self._read_texts(column, cast)
        if column.dtype == pl.Boolean:
            return "boolean", column.cast(pl.Float64)
        if column.dtype.is_numeric():
            return self._finish(column, cast, filled=None)
        return "date" if column.dtype.is_temporal() else "text", None

    def _read_texts(self, column: pl.Series, cast: pl.Series) -> Reading:
        if cast.null_count() == column.null_count():
            if self.table_mark != ",":
                self.bare_columns.add(column.name)
            return self._take_cast(column, cast)
        rest = column.filter(cast.is_null()).drop_nulls()
        sample = [text for text in _spread(rest) if spelling.plain(text).lower() not in self.markers]
        if not sample and not self._without_markers(rest.unique()).count():
            return self._take_cast(column, cast)
        if cast.count() < len(rest) and (unit := _shared_unit(sample)):
            return self._read_quantities(column, unit)
        if sample and cast.count() < len(rest) / 4 and not any(map(spelling.is_number, sample)):
            return self._read_words(column, sample)
        texts = self._without_markers(column)
        return self._finish(column, self._spell_out(texts), filled=texts.is_not_null())

    def _take_cast(self, column: pl.Series, cast: pl.Series) -> Reading:
        if self.table_mark:
            self.decimal_marks[column.name] = self.table_mark
        self._remark_on_commas(column, self.table_mark)
        return self._finish(column, cast, filled=None)

    def _read_quantities(self, column: pl.Series, unit: str) -> Reading:
        """A cell in another unit, or in none, is a stray: 900 beside "12k" is not on their scale."""
        texts = self._without_markers(column)
        kind, values = self._finish(
            column, self._spell_out(spelling.without_unit(texts, unit)), filled=texts.is_not_null()
        )
        if kind == "number":
            self.units[column.name] = unit
            self.remarks["Read the numbers in ", f" without their unit, {excerpt(unit)}."].append(column.name)
        return kind, values

    def _without_markers(self, column: pl.Series) -> pl.Series:
        texts = spelling.plain_column(column)
        return texts.set(texts.str.to_lowercase().is_in(self.markers).fill_null(False), None)

    def _read_words(self, column: pl.Series, sample: Sequence[str]) -> Reading:
        if all(text.strip().lower() in spelling.BOOLEANS for text in sample):
            words = self._without_markers(column).str.to_lowercase()
            values = words.replace_strict(spelling.BOOLEANS, default=None, return_dtype=pl.Float64)
            if values.count() == words.count():
                return "boolean", values
        return _kind_of_words(sample), None

    def _finish(self, column: pl.Series, values: pl.Series, filled: pl.Series | None) -> Reading:
        """Blank out what is no finite number; `filled` marks the cells that should have been one."""
        if filled is not None or not abs(float(values.sum())) < float("inf"):
            finite = values.is_finite().fill_null(False)
            stray = (values.is_infinite().fill_null(False) if filled is None else filled) & ~finite
            if stray.sum() > finite.sum() and filled is not None:
                return _kind_of_words(_spread(column.filter(filled)).to_list()), None
            self._record_strays(column, stray.arg_true())
            values = values.zip_with(finite, values.clear(1))
        if len(self.codes):
            coded = values.is_in(self.codes.cast(values.dtype).implode()).fill_null(False)
            values = values.zip_with(~coded, values.clear(1))
        return ("number", values) if values.count() or column.name in self.stray_counts else ("empty", None)

    def _record_strays(self, column: pl.Series, rows: pl.Series) -> None:
        if len(rows):
            self.stray_counts[column.name] = len(rows)
        for row in rows.head(MAX_STRAYS_KEPT):
            self.strays.append(Stray(column.name, row, self.raw.place(row), str(column[row]).strip()))

    def _spell_out(self, texts: pl.Series) -> pl.Series:
        decimal = self.decimal or spelling.decimal_mark(texts) or self._settle_mark(texts)
        values = spelling.to_numbers(texts, decimal or ".")
        if values.count() < texts.count() / 2:
            return values
        if decimal:
            self.decimal_marks[texts.name] = decimal
        numbers = texts.filter(values.is_not_null())
        if numbers.str.contains("%", literal=True).any():
            self.remarks["Read percentages as written, 12% as 12, in ", "."].append(texts.name)
        self._remark_on_commas(numbers, decimal)
        if numbers.str.extract(spelling.CURRENCY, 0).drop_nulls().n_unique() > 1:
            self.remarks["Found more than one currency in ", "; the amounts were not converted."].append(
                texts.name
            )
        return values

    def _remark_on_commas(self, texts: pl.Series, decimal: str | None) -> None:
        if decimal == "," and self.decimal is None and texts.str.contains(",", literal=True).any():
            self.remarks["Read decimal commas in ", '; --decimal "." overrides this.'].append(texts.name)

    def _settle_mark(self, texts: pl.Series) -> str | None:
        """Choose for cells that allow both marks, as 1,234 does, and say so. None if there are none."""
        open_cases = texts.str.contains(r"[0-9][.,][0-9]{3}") & spelling.to_numbers(texts, ".").is_not_null()
        if not open_cases.any():
            return None
        example = texts.filter(open_cases)[0]
        written, other = (",", ".") if "," in example else (".", ",")
        if self.table_mark is not None:
            decimal = self.table_mark
        elif self.raw.separator == ";":
            # 950 beside 1.234 speaks for thousands; semicolons alone do not say which mark is decimal.
            decimal = other if texts.str.contains(r"^[^.,]*[0-9]{2}[^.,]*$").any() else written
        else:
            decimal = "."
        meant, override = ("1.234" if decimal == written else "1234"), ("," if decimal == "." else ".")
        remark = f'Read numbers like "1{written}234" as {meant} in ', f'; --decimal "{override}" overrides.'
        self.remarks[remark].append(texts.name)
        return decimal
