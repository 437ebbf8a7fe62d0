"""Sizes past which an input is refused before it is unpacked."""

MAX_COLUMNS = 50_000
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_NESTING = 32
# Sheets and JSON records may be sparse on disk, yet every cell of their rectangle takes memory.
MAX_GRID_CELLS = 100_000_000
MAX_PARQUET_CELLS = 2_000_000_000


def check_columns(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise ValueError(f"the table has {n_columns:,} columns; the limit is {MAX_COLUMNS:,}")


def check_shape(n_rows: int, n_columns: int, max_cells: int) -> None:
    check_columns(n_columns)
    if n_rows * n_columns > max_cells:
        raise ValueError(
            f"the table spans {n_rows:,} rows by {n_columns:,} columns; the limit is {max_cells:,} cells"
        )


def check_unpacked(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"the file unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB; "
            "save it as plain CSV or Parquet"
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> ValueError:
    return ValueError(f"values are nested deeper than the limit of {MAX_NESTING} levels")
