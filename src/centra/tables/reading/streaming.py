"""A table too large for memory: its numbers are kept on disk, and its cells are read again to be written."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from centra.data.checks import row_dtype
from centra.data.dense.shards import Shards
from centra.data.memory import scratch
from centra.data.memory.budget import machine_memory
from centra.tables.reading import batches
from centra.tables.reading.columns import MAX_STRAYS_KEPT
from centra.tables.reading.formats.arrays import load_npy
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS
from centra.tables.reading.table import Kind, Stray, Table
from centra.tables.remarks import first_few

#: Read whole, a file takes about this many times its size, and a gzip file or Parquet this many more.
_GROWTH, _PACKING = 8, 3
#: Text is quicker, and read with more care, in one piece; so it gets more room on a machine that has it.
_DEFAULT_ROOM, _MOST_ROOM_FOR_TEXT = 1e9, 3e9
_MAX_NOTES = 30
#: Of the cells as written, a streamed table keeps these.
HEAD_ROWS = 1000


def needs_streaming(path: Path, options: ReadOptions, memory: float | None) -> bool:
    if path.is_dir():
        return True
    room = _DEFAULT_ROOM if memory is None else memory
    if memory is None and path.suffix.lower() not in (".npy", ".parquet"):
        room = min(max(room, machine_memory() / 4), _MOST_ROOM_FOR_TEXT)
    if not path.is_file() or (size := path.stat().st_size * _GROWTH) * _PACKING <= room:
        return False
    name = batches.streamable_format(path, options)
    return name is not None and (size > room or name == "parquet" or batches.is_packed(path))


def read_streamed(path: Path, options: ReadOptions) -> Table:
    notes: list[str] = []
    files = batches.shards_in(path, notes) if path.is_dir() else [path]
    reread = partial(_batches, files, path if path.is_dir() else None, options)
    array = _mapped_array(files, options)
    if array is not None and all(np.isfinite(tile).all() for _, tile in scratch.tiles(array)):
        first = next(reread())
        table = replace(
            first, cells=_padded(first.cells, len(array)), numbers=_padded(first.numbers, len(array))
        )
    else:
        with tempfile.TemporaryFile() as file:
            spool = _Spool(file)
            for batch in reread():
                spool.add(batch)
            table = spool.table()
        if options.skip_footer is None and _ends_in_totals(table.numbers):
            notes.append("Kept the last row, which holds its columns' sums; --skip-footer 1 drops it.")
    notes = [*notes, *table.notes][:_MAX_NOTES]
    return replace(table, array=None if table.strays else array, notes=tuple(notes), batches=reread)


def _ends_in_totals(numbers: pl.DataFrame) -> bool:
    """No batch can tell, since none sees all the rows above."""
    last = {column.name: column[-1] for column in numbers if column[-1]}
    sums = (math.isclose(numbers[name].sum(), 2 * total, rel_tol=1e-4) for name, total in last.items())
    return len(last) > 1 and all(sums)


def _batches(files: list[Path], folder: Path | None, options: ReadOptions) -> Iterator[Table]:
    """Every batch of every file, with the columns in the order of the first."""
    first: tuple[str, list[str]] | None = None
    for path in files:
        name = str(path if folder is None else path.relative_to(folder))
        prefix = "" if folder is None else f"{name}, "
        for batch in _named_in_errors(path, name, options, may_be_empty=folder is not None):
            first = first or (name, batch.cells.columns)
            _check_same_columns(name, batch.cells.columns, *first)
            strays = tuple(replace(stray, place=prefix + stray.place) for stray in batch.strays)
            yield replace(batch, cells=batch.cells[first[1]], strays=strays)
    if first is None:
        raise ValueError(NO_ROWS)


def _named_in_errors(path: Path, name: str, options: ReadOptions, *, may_be_empty: bool) -> Iterator[Table]:
    started = False
    try:
        for batch in batches.read_batches(path, options):
            started = True
            yield batch
    except ValueError as error:
        if started or not (may_be_empty and str(error) == NO_ROWS):
            raise ValueError(f"{name}: {error}") from error


def _check_same_columns(name: str, columns: list[str], first_name: str, first_columns: list[str]) -> None:
    own, wanted = set(columns), set(first_columns)
    if own != wanted:
        lacking, extra = [c for c in first_columns if c not in own], [c for c in columns if c not in wanted]
        faults = [
            f"{verb} {first_few(names)}" for verb, names in (("lacks", lacking), ("adds", extra)) if names
        ]
        other = "its first rows" if name == first_name else first_name
        raise ValueError(f"{name} has other columns than {other}: it {' and '.join(faults)}")


def _mapped_array(files: list[Path], options: ReadOptions) -> Any:
    """Numeric .npy files as one matrix, in a dtype that gives the centres of the same rows read whole."""
    if options.na or any(batches.streamable_format(path, options) != "npy" for path in files):
        return None
    try:
        arrays = [load_npy(path) for path in files]
    except ValueError:
        return None  # the batches will name the file
    pieces = [np.asarray(array).reshape(len(array), -1) for array in arrays if array.ndim and array.size]
    if len({piece.shape[1] for piece in pieces}) != 1 or any(
        each.dtype.kind not in "biuf" for each in arrays
    ):
        return None
    dtype = np.result_type(*{piece.dtype for piece in pieces})
    dtype = dtype if dtype == np.float16 else row_dtype(dtype)
    return pieces[0] if len(pieces) == 1 and pieces[0].dtype == dtype else Shards(pieces, dtype)


def _padded(head: pl.DataFrame, height: int) -> pl.DataFrame:
    """The first rows, and then nulls, which all columns of a type share."""
    head = head.head(HEAD_ROWS)
    nulls = {dtype: pl.Series(dtype=dtype).clear(height - head.height) for dtype in set(head.dtypes)}
    return pl.DataFrame([pl.concat([column, nulls[column.dtype]], rechunk=False) for column in head])


class _Spool:
    """Gathers the batches' numbers in a file, and what they say about each column."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.height = file, 0
        self.first: Table | None = None
        self.parts: list[tuple[int, list[str]]] = []  #: each batch's height and numeric columns
        self.kinds: dict[str, Counter[Kind]] = {}  #: filled cells, by what their batch took the column for
        self.strays: dict[str, list[Stray]] = {}
        self.stray_counts: Counter[str] = Counter()
        self.units: dict[str, str | None] = {}
        self.notes: dict[str, None] = {}

    def add(self, batch: Table) -> None:
        self.first = self.first or batch
        self._check_units(batch)
        self.notes |= dict.fromkeys(batch.notes[: _MAX_NOTES - len(self.notes)])
        self.stray_counts.update(batch.stray_counts)
        strays = list(batch.strays)
        for column in batch.cells:
            kind, name = batch.kinds[column.name], column.name
            self.kinds.setdefault(name, Counter())[kind] += column.count()
            if kind in ("text", "date"):  # strays, should most other batches hold numbers
                row = column.is_not_null().arg_true()[0]
                strays.append(Stray(name, row, f"data row {self.height + row + 1}", str(column[row]).strip()))
        for stray in strays:
            if len(kept := self.strays.setdefault(stray.column, [])) < MAX_STRAYS_KEPT:
                kept.append(replace(stray, row=self.height + stray.row))
        with scratch.reporting_no_room():
            for column in batch.numbers:
                self.file.write(column.cast(pl.Float64).to_numpy().tobytes())
            self.file.flush()
        self.parts.append((batch.cells.height, batch.numbers.columns))
        self.height += batch.cells.height

    def _check_units(self, batch: Table) -> None:
        for column in batch.numbers:
            name, unit = column.name, batch.units.get(column.name)
            if (column.min() or column.max()) and self.units.setdefault(
                name, unit
            ) != unit:  # zeros have none
                raise ValueError(
                    f'column "{name}" changes its unit after data row {self.height:,}; write it in one unit'
                )

    def _kind(self, name: str) -> Kind:
        cells = self.kinds[name]
        numbers, words = cells["number"] + cells["boolean"], cells["text"] + cells["date"]
        if numbers and numbers >= words:
            return "number" if cells["number"] or words else "boolean"
        return "empty" if not words else "text" if cells["text"] >= cells["date"] else "date"

    def _numbers(self, names: list[str]) -> pl.DataFrame:
        """Each column in one piece, mapped from disk."""
        matrix, first = scratch.on_disk((self.height, len(names)), np.float64, "F"), 0
        self.file.seek(0)
        for height, present in self.parts:
            part = np.frombuffer(self.file.read(8 * height * len(present))).reshape(-1, height)
            columns = dict(zip(present, part, strict=True))
            for at, name in enumerate(names):
                matrix[first : first + height, at] = columns.get(name, math.nan)
            first += height
        return pl.DataFrame(
            [pl.Series(name, matrix[:, at], nan_to_null=True) for at, name in enumerate(names)]
        )

    def table(self) -> Table:
        assert self.first is not None
        kinds = {name: self._kind(name) for name in self.kinds}
        numeric = [name for name, kind in kinds.items() if kind in ("number", "boolean")]
        counts = {
            name: self.stray_counts[name] + self.kinds[name]["text"] + self.kinds[name]["date"]
            for name in numeric
        }
        return replace(
            self.first,
            cells=_padded(self.first.cells, self.height),
            numbers=self._numbers(numeric),
            kinds=kinds,
            strays=tuple(stray for name in numeric for stray in self.strays.get(name, [])),
            stray_counts={name: count for name, count in counts.items() if count},
            units={name: unit for name, unit in self.units.items() if unit},
            notes=tuple(self.notes),
        )
