"""Data frames and Parquet."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from centra.tables.reading import limits, read_table


def test_pandas_columns_of_every_type():
    frame = pd.DataFrame(
        {
            "float": [1.5, np.nan, np.inf],
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "mixed": [1, "2.5", None],
            "group": pd.Categorical(["a", "b", "a"]),
            "day": pd.to_datetime(["2024-01-01", None, "2024-01-03"]),
            7: [True, False, True],
        },
        index=["p", "q", "r"],
    )
    before = frame.copy()
    table = read_table(frame)
    assert table.numbers.to_dict(as_series=False) == {
        "float": [1.5, None, None],
        "nullable": [1, None, 3],
        "mixed": [1, 2.5, None],
        "7": [1, 0, 1],
    }
    assert (table.kinds["group"], table.kinds["day"], table.stray_counts) == ("text", "date", {"float": 1})
    assert table.cells[table.row_names].to_list() == ["p", "q", "r"]
    pd.testing.assert_frame_equal(frame, before)


def test_a_plain_index_adds_no_column_and_repeated_names_are_numbered():
    frame = pd.DataFrame([[1, 2], [3, 4], [5, 6]], columns=["a", "a"]).iloc[[2, 0]]
    assert read_table(frame).cells.to_dict(as_series=False) == {"a": [5, 1], "a_2": [6, 2]}


def test_parquet_keeps_types_and_spreads_nested_numbers(tmp_path):
    frame = pl.DataFrame(
        {
            "x": pl.Series([1.5, float("nan")], dtype=pl.Float32),
            "price": [Decimal("1.25"), None],
            "day": [date(2024, 1, 1)] * 2,
            "at": [{"v": [1, 2]}, {"v": [3, 4]}],
            "tags": [["a"], []],
        }
    )
    frame.write_parquet(tmp_path / "misnamed.csv")
    table = read_table(tmp_path / "misnamed.csv")
    assert table.numbers.columns == ["x", "price", "at.v.1", "at.v.2"]
    assert table.numbers.rows() == [(1.5, 1.25, 1, 2), (None, None, 3, 4)]
    assert table.numbers["x"].dtype == pl.Float32


def test_names_that_polars_takes_for_patterns_are_ordinary_columns():
    assert read_table(pd.DataFrame({"*": [1], "^a$": [2], "{}": ["3%"]})).numbers.rows() == [(1, 2, 3)]


def test_parquet_that_is_too_large_or_cut_off_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "table.parquet"
    pl.DataFrame({"x": range(100)}).write_parquet(path)
    monkeypatch.setattr(limits, "MAX_PARQUET_CELLS", 99)
    with pytest.raises(ValueError, match="100 rows by 1 columns"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match="damaged"):
        read_table(path)
