import csv
import datetime
import zipfile

import numpy as np
import polars as pl
import pytest
from sample_tables import GROUPS, PENGUINS, customers

from centra import segment
from centra.tables.output import sheet

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =1", "{=1+1}"]
READERS = {
    "csv": lambda path: pl.read_csv(path, null_values=["NA", ""]),
    "tsv": lambda path: pl.read_csv(path, null_values=["NA", ""], separator="\t"),
    "xlsx": pl.read_excel,
    "parquet": pl.read_parquet,
}


def csv_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", READERS)
def test_every_row_comes_out_in_order_with_its_cluster(tmp_path, suffix):
    segments, original = segment(PENGUINS, 3), pl.read_csv(PENGUINS, null_values="NA")
    segments.write(tmp_path / f"rows.{suffix}")
    written = READERS[suffix](tmp_path / f"rows.{suffix}")
    assert written.columns == [*original.columns, "cluster", "distance"]
    assert written[original.columns].drop("sex").equals(original.drop("sex"))
    assert written["cluster"].to_list() == [None if label < 0 else label for label in segments.labels]
    np.testing.assert_allclose(written["distance"].to_numpy(), segments.distances)


def test_input_column_called_cluster_survives():
    frame = segment(customers(Cluster=["old"] * 120), 3).to_frame()
    assert frame["Cluster"].to_list() == ["old"] * 120
    assert frame["cluster_2"].to_list() == GROUPS.tolist()


def test_csv_defuses_formulas_and_leaves_numbers_alone(tmp_path):
    notes = [*FORMULAS, "-1.5", "plain", 'a,"b"\nc', "收入"] * 12
    segment(customers(**{"=note": notes, "change": np.linspace(-1, 1, 120)}), 3).write(tmp_path / "rows.csv")
    header, *rows = csv_rows(tmp_path / "rows.csv")
    assert header[2] == "'=note"
    assert [row[2] for row in rows[:10]] == [*(f"'{text}" for text in FORMULAS[:5]), *notes[5:10]]
    assert rows[0][3] == "-1.0"


def test_workbook_stores_formulas_and_links_as_text(tmp_path):
    notes = [*FORMULAS, "https://example.org", "plain"] * 15
    segment(customers(**{"=note": notes}), 3).write(tmp_path / "rows.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "rows.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet
    assert pl.read_excel(tmp_path / "rows.xlsx")["=note"].to_list() == notes


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_leading_zeros_and_long_numbers_keep_every_digit(tmp_path, suffix):
    ids = {"zip": [f"{i:05}" for i in range(120)], "card id": [f"4{i:018}" for i in range(120)]}
    customers(**ids).write_csv(tmp_path / "input.csv")
    segment(tmp_path / "input.csv", 3).write(tmp_path / f"rows.{suffix}")
    assert READERS[suffix](tmp_path / f"rows.{suffix}")[list(ids)].to_dict(as_series=False) == ids


@pytest.mark.parametrize("suffix", READERS)
def test_dates_lists_and_categories_can_be_written(tmp_path, suffix):
    frame = customers(
        day=[datetime.date(2024, 2, 29)] * 120,
        tags=[["a", "b"]] * 120,
        kind=pl.Series(["x"] * 120, dtype=pl.Categorical),
    )
    segment(frame, 3).write(tmp_path / f"rows.{suffix}")
    day, tags, kind = READERS[suffix](tmp_path / f"rows.{suffix}").row(0)[2:5]
    assert (str(day), kind) == ("2024-02-29", "x")
    assert [letter for letter in str(tags) if letter.isalpha()] == ["a", "b"]


def test_table_too_long_for_a_sheet_is_refused_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_ROWS", 100)
    with pytest.raises(ValueError, match=r"write \.csv or \.parquet"):
        segment(customers(), 3).write(tmp_path / "rows.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_input_is_never_overwritten(tmp_path):
    path = tmp_path / "input.csv"
    customers().write_csv(path)
    segments = segment(path, 3)
    for write in (segments.write, segments.save):
        with pytest.raises(ValueError, match="it is the input file"):
            write(path)
    assert pl.read_csv(path).equals(customers())


@pytest.mark.parametrize("cell", ["1,5", "a,b", 'a"b', "a\nb", "a\rb"])
def test_csv_quotes_the_one_column_that_needs_it(tmp_path, cell):
    segment(customers(remark=[cell] * 120), 3).write(tmp_path / "rows.csv")
    assert [row[2] for row in csv_rows(tmp_path / "rows.csv")] == ["remark", *[cell] * 120]
