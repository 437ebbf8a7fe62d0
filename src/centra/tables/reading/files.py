"""Tell a file's format, and call its reader."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from centra.tables.reading import limits
from centra.tables.reading.columns import to_table
from centra.tables.reading.formats import frames
from centra.tables.reading.formats.arrays import load_npy, read_array
from centra.tables.reading.formats.decoding import to_utf8
from centra.tables.reading.formats.delimited import read_delimited
from centra.tables.reading.formats.json_records import read_json
from centra.tables.reading.formats.workbooks import read_workbook
from centra.tables.reading.options import ReadOptions
from centra.tables.reading.table import Table

_SIGNATURES = {b"PK\3\4": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1\x15": "parquet", b"\x93NUMPY": "npy"}
GZIP_SIGNATURE = b"\x1f\x8b"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(rb'(?:\s|//.*\n|```.*\n)*+(?:\{\s*["}]|\[\s*(?:[\[{"]|[-\d][-+\d.eE]*\s*,))')


def read_file(name: str, options: ReadOptions) -> Table:
    path = Path(name)
    try:
        if name == "-":
            data = sys.stdin.buffer.read()
        elif options.format in (None, "npy") and path.suffix.lower() == ".npy" and path.is_file():
            return read_array(load_npy(path), options, [])
        else:
            data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot read {name}: {error.strerror}") from error
    if data.startswith(GZIP_SIGNATURE):
        data = _gunzip(data)
    if not data or data.isspace():
        raise ValueError("standard input is empty" if name == "-" else f"{name} is empty")
    return _read_bytes(data, path.suffix.lower(), options)


@contextmanager
def reporting_bad_gzip() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"the gzip file is damaged or cut off ({error})") from None


def _gunzip(data: bytes) -> bytes:
    unpacked = io.BytesIO()
    with reporting_bad_gzip(), gzip.open(io.BytesIO(data)) as file:
        while chunk := file.read(2**24):
            limits.check_unpacked(unpacked.tell() + len(chunk))
            unpacked.write(chunk)
    return unpacked.getvalue()


def named_format(head: bytes, options: ReadOptions) -> str | None:
    """The format that the user or the file's signature names."""
    signed = (name for signature, name in _SIGNATURES.items() if head.startswith(signature))
    return options.format or next(signed, None)


def is_json(text: bytes, suffix: str, options: ReadOptions) -> bool:
    return options.format != "csv" and bool(
        options.format or suffix in _JSON_SUFFIXES or _JSON_START.match(text)
    )


def _read_bytes(data: bytes, suffix: str, options: ReadOptions) -> Table:
    """The content tells the format, since files are often misnamed."""
    notes: list[str] = []
    format_name = named_format(data, options)
    if format_name == "npy":
        return read_array(load_npy(data), options, notes)
    if format_name == "parquet":
        found = frames.read_parquet(data)
    elif format_name == "xlsx":
        found = read_workbook(data, options, notes)
    else:
        text = to_utf8(data, options.encoding, notes)
        found = (read_json if is_json(text, suffix, options) else read_delimited)(text, options, notes)
    return to_table(found, options, notes)
