"""Files, frames and arrays to a `Table`: polars parses, this package settles layout and number spelling."""

from centra.tables.reading.options import FORMATS, ReadOptions
from centra.tables.reading.sources import read_table
from centra.tables.reading.table import Kind, Stray, Table

__all__ = ["FORMATS", "Kind", "ReadOptions", "Stray", "Table", "read_table"]
