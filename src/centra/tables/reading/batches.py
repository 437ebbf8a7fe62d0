"""A large file, or a folder of shards, as a series of small tables."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Any, TextIO

import polars as pl

from centra.tables.reading import files
from centra.tables.reading.columns import to_table
from centra.tables.reading.formats import delimited, frames
from centra.tables.reading.formats.arrays import load_npy, read_array
from centra.tables.reading.formats.decoding import guess_encoding
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.raw_table import NO_ROWS
from centra.tables.reading.table import Table
from centra.tables.remarks import first_few

#: Of one batch, which takes about ten times as many bytes while it is parsed.
BATCH_CHARACTERS, BATCH_CELLS = 8_000_000, 2_000_000
#: Every column costs time in every batch, so a wide table's batches grow with the length of its lines.
_LONG_LINE, _MOST_GROWTH = 4000, 8
_SHARD_SUFFIXES = {".npy", ".csv", ".tsv", ".txt", ".parquet", ".pq", ".jsonl", ".ndjson"}
_HEAD_BYTES = 4096


def shards_in(folder: Path, notes: list[str]) -> list[Path]:
    """The data files under a folder, with part-2 before part-10. Hidden files and _SUCCESS are none."""

    def number_order(path: Path) -> list[str | int]:
        words = re.split(r"([0-9]+)", path.relative_to(folder).as_posix())
        return [int(word) if at % 2 else word for at, word in enumerate(words)]

    def suffix(path: Path) -> str:
        return Path(path.name.lower().removesuffix(".gz")).suffix

    shown = (
        path for path in folder.rglob("*") if not any(p[0] in "._" for p in path.relative_to(folder).parts)
    )
    paths = sorted(sorted(path for path in shown if not path.is_dir()), key=number_order)
    kinds = set(map(suffix, paths)) & _SHARD_SUFFIXES
    kinds = kinds - {".txt"} or kinds  # beside other data, a .txt is a README
    if len(kinds) != 1:
        found = (
            f"it holds {' and '.join(sorted(kinds))} files"
            if kinds
            else "it has no .npy, CSV or Parquet file"
        )
        raise ValueError(f"the folder {folder} must hold shards of one format, but {found}")
    shards = [path for path in paths if suffix(path) in kinds]
    notes.append(
        f"Read {len(shards):,} of the folder's files as one table: {first_few(p.name for p in shards)}."
    )
    if others := [path.name for path in paths if suffix(path) not in kinds]:
        notes.append(f"Did not read {first_few(others)}.")
    return shards


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == files.GZIP_SIGNATURE


def _opener(path: Path) -> Callable[..., Any]:
    return gzip.open if is_packed(path) else open


def streamable_format(path: Path, options: ReadOptions) -> str | None:
    """The file's format, if it can be read in batches: npy, parquet or csv."""
    try:
        with _opener(path)(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return None  # reading it whole says what is wrong
    name = files.named_format(head, options)
    if name in ("npy", "parquet", "xlsx"):
        return None if name == "xlsx" or is_packed(path) else name
    return None if files.is_json(head, path.suffix.lower(), options) else "csv"


def read_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    """Each batch's strays count rows from its own start, and their places are those of the file."""
    name = streamable_format(path, options)
    if name == "npy":
        return _array_batches(path, options)
    if name == "parquet":
        return _parquet_batches(path, options)
    if name == "csv" and (path.stat().st_size > BATCH_CHARACTERS or is_packed(path)):
        return _text_batches(path, options)
    return iter([files.read_file(str(path), options)])


def _array_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    array = load_npy(path)
    if not (array.ndim and array.size):
        raise ValueError(NO_ROWS)
    step = max(BATCH_CELLS * len(array) // array.size, 1)
    for first in range(0, len(array), step):
        table = read_array(array[first : first + step], options, [])
        strays = (replace(stray, place=f"row {first + stray.row + 1}") for stray in table.strays)
        yield replace(table, strays=tuple(strays))


def _parquet_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    with frames.reporting_bad_parquet():
        scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        width, first = to_table(frames.from_parquet(scan.head(1).collect()), options, []).cells.width, 1
        for frame in scan.collect_batches(chunk_size=max(BATCH_CELLS // width, 1)):
            lines = pl.int_range(first, first + frame.height, eager=True)
            yield to_table(replace(frames.from_parquet(frame), lines=lines), options, [])
            first += frame.height


def _whole_records(file: TextIO, size: int) -> str:
    """The next batch of lines, ending outside quotes. A lone quote, as in 5", cannot make it endless."""
    lines = [file.read(size) + file.readline()]
    quotes, room = lines[0].count('"'), BATCH_CHARACTERS
    while quotes % 2 and room > 0 and (line := file.readline()):
        lines.append(line)
        quotes, room = quotes + line.count('"'), room - len(line)
    return "".join(lines)


def _texts(path: Path, encoding: str) -> Iterator[tuple[bytes, bool]]:
    """Batches as UTF-8, each with whether it is the last. That one is never short: it may hold a footer."""
    try:
        with (
            files.reporting_bad_gzip(),
            _opener(path)(path, "rt", encoding=encoding, newline="") as file,
        ):
            text = _whole_records(file, BATCH_CHARACTERS).removeprefix("\ufeff")
            line_length = len(text) // (text.count("\n") or text.count("\r") or 1)
            size = BATCH_CHARACTERS * min(1 + line_length // _LONG_LINE, _MOST_GROWTH)
            while len(following := _whole_records(file, size)) >= size:
                yield text.encode(), False
                text = following
            yield (text + following).encode(), True
    except UnicodeError:
        raise ValueError(
            f"the file is not {encoding} text throughout; pass --encoding, such as cp1252"
        ) from None


def _text_batches(path: Path, options: ReadOptions) -> Iterator[Table]:
    """The first batch settles the encoding and the layout, and each hands its decimal marks to the next."""
    notes: list[str] = []
    with files.reporting_bad_gzip(), _opener(path)(path, "rb") as file:
        encoding = options.encoding or guess_encoding(file.read(BATCH_CHARACTERS), notes)
    layout, lines_before = None, 0
    marks: dict[str, str] = {}
    for data, is_last in _texts(path, encoding):
        text = delimited.unwrapped(data, options, notes)
        layout = layout._replace(first_line=1) if layout else delimited.settle_layout(text, options, notes)
        own = options if is_last else replace(options, skip_footer=0)
        raw = delimited.read_body(text, layout, own, notes, lines_before)
        if not raw.cells.is_empty():  # a spreadsheet may save a million empty rows
            table = to_table(raw, options, notes, usual_mark=mode(marks.values()) if marks else None)
            _check_same_marks(marks, table, lines_before)
            marks |= table.decimal_marks
            yield table
            notes = []
        lines_before += data.count(b"\n") or data.count(b"\r")


def _check_same_marks(earlier: dict[str, str], table: Table, lines_before: int) -> None:
    for name, mark in table.decimal_marks.items():
        if earlier.get(name, mark) != mark and table.cells[name].str.contains("[.,]").any():
            raise ValueError(
                f'column "{name}" seemed to have the decimal mark "{earlier[name]}" up to line '
                f'{lines_before}, and then "{mark}"; pass --decimal'
            )
