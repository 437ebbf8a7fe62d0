"""Files, frames and arrays to a `Table`: polars parses, this package settles layout and number spelling.

`source` tells the kind of input and `files` the format. A reader in `formats/` finds the cells, with the
help of `layout/`; `columns` parses their numbers. `streaming` does the same in batches.
"""

from centra.tables.reading.options import ReadOptions
from centra.tables.reading.source import (
    MissingValues,
    parse_na,
    read_source,
    read_table,
    source_name,
    source_path,
)
from centra.tables.reading.table import Stray, Table

__all__ = [
    "MissingValues",
    "ReadOptions",
    "Stray",
    "Table",
    "parse_na",
    "read_source",
    "read_table",
    "source_name",
    "source_path",
]
