import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sample_tables import GROUPS, MEASUREMENTS, PENGUINS, customers

import centra as library


def test_json_is_one_object_that_agrees_with_the_rows_written(centra):
    result = centra("fit", PENGUINS, "-k", 3, "--json", "--out", "rows.csv").json
    rows = pl.read_csv("rows.csv", null_values=["NA", ""]).drop_nulls("cluster")
    clusters = rows.group_by("cluster").agg(pl.len(), pl.col(MEASUREMENTS).mean()).sort("cluster")
    assert (result["rows"], result["rows_used"], result["k"]) == (344, 342, 3)
    assert result["columns"] == MEASUREMENTS
    assert result["sizes"] == clusters["len"].to_list()
    assert result["inertia"] == pytest.approx((rows["distance"] ** 2).sum())
    assert "2 rows with no values" in result["warnings"][0]
    np.testing.assert_allclose(result["centers"], clusters[MEASUREMENTS].to_numpy())


def test_summary_goes_to_standard_output_and_decisions_to_standard_error(centra):
    customers(id=np.arange(120)).write_csv("customers.csv")
    run = centra("fit", "customers.csv")
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    incomes = [f"{customers()['income'].filter(group == GROUPS).mean():,.0f}" for group in range(3)]
    assert "1 40 33.3% high income, low spending" in lines
    assert " ".join(["income", *incomes]) in lines
    assert '"id": an ID' in run.err


def test_summary_of_many_wide_clusters_fits_a_screen(centra):
    np.save("wide.npy", np.random.default_rng(0).random((500, 300), dtype=np.float32))
    lines = centra("fit", "wide.npy", "-k", 50).out.splitlines()
    assert "500 rows, 300 features, 50 clusters" in lines[0]
    assert len(lines) < 30
    assert max(map(len, lines)) <= 80


def test_options_reach_the_job(centra):
    Path("odd.txt").write_text("title\na|b|c|w\n1,5|2|7|1\n2,5|x|7|3\n8,5|9|7|1\n9,5|9|7|1\n")
    reading = "--separator", "|", "--decimal", ",", "--skip-rows", 1, "--header", "--na", "x"
    job = "--columns", "a,b", "--exclude", "b", "--weights", "w", "--scale", "none", "--seed", 5
    result = centra("fit", "odd.txt", "-k", 2, "--json", *reading, *job).json
    assert (result["columns"], result["scale"], result["seed"]) == (["a"], "none", 5)
    assert sorted(result["centers"]) == [[2.25], [9.0]]


def test_metric_and_size_limits_are_kept_in_the_model(centra):
    customers().write_csv("customers.csv")
    limits = "--size-min", 38, "--size-max", 42
    sizes = centra("fit", "customers.csv", "-k", 3, *limits, "--model", "a.npz", "--json").json["sizes"]
    centra("fit", "customers.csv", "-k", 3, "--metric", "cosine", "--model", "b.npz")
    assert 38 <= min(sizes) <= max(sizes) <= 42
    assert (library.load("a.npz").clustering.size_min, library.load("a.npz").clustering.size_max) == (38, 42)
    assert library.load("b.npz").clustering.metric == "cosine"


def test_report_is_written(centra):
    customers().write_csv("customers.csv")
    assert centra("fit", "customers.csv", "-k", 3, "--report", "report.html").status == 0
    assert "high income, low spending" in Path("report.html").read_text()


def test_fewer_distinct_rows_than_clusters_is_a_warning(centra):
    Path("twins.csv").write_text("x,y\n1,1\n1,1\n5,6\n5,6\n")
    result = centra("fit", "twins.csv", "-k", 3, "--json").json
    assert [size for size in result["sizes"] if size] == [2, 2]
    assert any("distinct" in warning for warning in result["warnings"])


def test_cell_text_cannot_drive_the_terminal(centra):
    customers().rename({"income": "\x1b[2J[bold]in\u202ecome"}).write_parquet("customers.parquet")
    run = centra("fit", "customers.parquet", "-k", 3)
    failed = centra("fit", "customers.parquet", "--columns", "absent")
    for text in (run.out, failed.err):
        assert "[2J[bold]in" in text
        assert not {"\x1b", "\u202e"} & set(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv"),
        (["input.csv", "--out", "./input.csv"], "it is the input file"),
        (["input.csv", "--model", "input.csv"], "it is the input file"),
        (["input.csv", "--report", "input.csv"], "it is the input file"),
        (["input.csv", "--out", "a.csv", "--model", "a.csv"], "same name"),
        (["input.csv", "--out", "a.csv", "--report", "absent/report.html"], "no folder"),
        (["input.csv", "--out", "a.docx"], ".csv, .tsv, .xlsx, .parquet and .npy"),
        (["input.csv", "--out", "a.csv", "-k", 500], "500 clusters from 120 rows"),
        (["input.csv", "--metric", "manhattan"], "manhattan"),
        (["input.csv", "--seed", "x"], "--seed"),
        (["input.csv", "--colour"], "--colour"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(centra, arguments, cause):
    customers().write_csv("input.csv")
    run = centra("fit", *arguments)
    assert run.status != 0
    assert run.out == ""
    assert run.err.startswith("error: ")
    assert run.err.count("\n") == 1
    assert cause in run.err
    assert os.listdir() == ["input.csv"]
    assert pl.read_csv("input.csv").equals(customers())


def test_standard_input_is_read_and_never_overwritten(tmp_path):
    path = tmp_path / "input.csv"
    customers().write_csv(path)

    def run(*options):
        with path.open() as stdin:
            command = [sys.executable, "-m", "centra.cli", "fit", "-", "-k", "3", *options]
            return subprocess.run(command, stdin=stdin, capture_output=True, text=True)

    assert "it is the input file" in run("--out", path).stderr
    assert run().stdout.startswith("standard input: 120 rows, 2 features, 3 clusters")
