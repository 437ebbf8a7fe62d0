"""Sources whose columns already have types: pandas and polars frames, and Parquet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from centra.tables.reading import limits, spelling
from centra.tables.reading.raw_table import RawTable, unique_names


def column_of(values: list[Any]) -> pl.Series:
    """Python values as one column; a mix of types becomes text, to be parsed like a file's."""
    types = set(map(type, values)) - {type(None)}
    if types == {bool} or (len(types) == 1 and all(issubclass(kind, date) for kind in types)):
        return pl.Series(values, strict=False)
    if types == {int} or (bool not in types and all(issubclass(kind, Real) for kind in types)):
        column = pl.Series(values, dtype=pl.Int64 if types == {int} else pl.Float64, strict=False)
        if column.null_count() == values.count(None):
            return column
    # A lone surrogate, which JSON can spell, has no UTF-8 form.
    texts = (None if value is None else str(value).encode(errors="replace").decode() for value in values)
    return pl.Series(list(texts), dtype=pl.String)


def are_names(row: list[Any]) -> bool:
    return all(isinstance(cell, str) and not spelling.is_number(cell) for cell in row)


def from_pandas(frame: Any) -> RawTable:
    """Column by column, since polars' own conversion needs pyarrow and refuses mixed columns."""
    limits.check_columns(frame.shape[1])
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    columns = [_from_pandas_column(column) for _, column in frame.items()]
    index = frame.index
    has_labels = index.name is not None or index.dtype.kind not in "iu"
    if has_labels:
        labels = _from_pandas_column(index.to_flat_index().to_series())
        names, columns = [*names, str(index.name or "index")], [*columns, labels]
    cells = pl.DataFrame(dict(zip(unique_names(names), columns, strict=True)))
    if not has_labels:
        return RawTable(cells)
    return RawTable(cells[:, [-1, *range(cells.width - 1)]], row_names=cells.columns[-1])


def _from_pandas_column(column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    return column_of(
        [None if gap else value for value, gap in zip(column.tolist(), column.isna(), strict=True)]
    )


def from_polars(frame: pl.DataFrame) -> RawTable:
    limits.check_columns(frame.width)
    columns = [flat for column in frame for flat in _flatten(column, depth=1)]
    limits.check_columns(len(columns))
    return RawTable(pl.DataFrame(dict(zip(unique_names(c.name for c in columns), columns, strict=True))))


def _flatten(column: pl.Series, depth: int) -> list[pl.Series]:
    """Spread structs, and lists of numbers of one length such as embeddings, over columns."""
    limits.check_nesting(depth)
    name, dtype = column.name, column.dtype
    if isinstance(dtype, pl.Struct):
        fields = (field.rename(f"{name}.{field.name}") for field in column.struct.unnest())
        return [flat for field in fields for flat in _flatten(field, depth + 1)]
    if isinstance(dtype, pl.List | pl.Array):
        lists = column.arr.to_list() if isinstance(dtype, pl.Array) else column
        lengths = lists.list.len().drop_nulls().unique()
        if dtype.inner.is_numeric() and len(lengths) == 1:
            limits.check_columns(lengths[0])
            return [lists.list.get(j).rename(f"{name}.{j + 1}") for j in range(lengths[0])]
        return [column_of(lists.to_list()).rename(name)]
    if dtype in (pl.Categorical, pl.Enum):
        return [column.cast(pl.String)]
    return [column]


@contextmanager
def reporting_bad_parquet() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise ValueError(f"the file is damaged or not Parquet ({str(error).splitlines()[0]})") from None


def from_parquet(frame: pl.DataFrame) -> RawTable:
    raw = from_polars(frame)
    index = "__index_level_0__"  # where pandas stores an unnamed index
    return RawTable(raw.cells, row_names=index) if index in raw.cells.columns else raw


def read_parquet(data: bytes) -> RawTable:
    with reporting_bad_parquet():
        scan = pl.scan_parquet(io.BytesIO(data))
        limits.check_shape(
            scan.select(pl.len()).collect().item(), len(scan.collect_schema()), limits.MAX_PARQUET_CELLS
        )
        return from_parquet(scan.collect())
