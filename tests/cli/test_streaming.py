"""A streamed file or folder must give what the same rows give when they are read whole."""

import gzip
import os
import socket
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from cluster_fixture import client  # noqa: F401
from polars.testing import assert_frame_equal

from centra.data.dask import shipping
from centra.data.memory import scratch
from centra.tables.reading import batches, streaming

STREAMED = ("--memory", "1kB")
RESULT = (
    "rows",
    "rows_used",
    "cells_filled",
    "columns",
    "left_out",
    "k",
    "sizes",
    "names",
    "inertia",
    "warnings",
)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 9000)
    monkeypatch.setattr(batches, "BATCH_CELLS", 2000)
    monkeypatch.setattr(streaming, "HEAD_ROWS", 50)
    monkeypatch.setattr(scratch, "TILE_VALUES", 1500)
    monkeypatch.setattr(scratch, "_MOST_VALUES_IN_MEMORY", 0)


def points(n=1200, d=6):
    rng = np.random.default_rng(0)
    return rng.integers(20, 200, (4, d))[rng.integers(4, size=n)] + rng.random((n, d)) * 30


def customers():
    """With what only the whole table shows: a late gap, a column that starts constant, a late fraction."""
    rows, number = points(d=3).round(2), np.arange(1200)
    return pl.DataFrame(
        {
            "id": number,
            "remark": [f'said "hi",\nthen {at}' if at % 7 == 0 else "=1+1" for at in number],
            "income": pl.Series(rows[:, 0]).scatter([900, 1100], None),
            "spend": np.where(number < 600, 5.0, rows[:, 1]),
            "visits": np.where(number < 1000, rows[:, 2].round(), rows[:, 2]),
            "late": pl.Series(rows[:, 0] * 2).scatter(range(400), None),
        }
    )


def assert_same_result(found, expected):
    assert {name: found[name] for name in RESULT} == {name: expected[name] for name in RESULT}
    np.testing.assert_allclose(found["centers"], expected["centers"], rtol=1e-12)


def write_semicolons(path):
    text = customers().write_csv(separator=";", decimal_comma=True, line_terminator="\r\n")
    path.write_bytes(f"Kundenübersicht\r\n\r\n{text}\r\nSource: our shop\r\n".encode("utf-8-sig"))


WRITERS = {
    "rows.csv": lambda path: customers().write_csv(path),
    "export.csv": write_semicolons,
    "rows.csv.gz": lambda path: path.write_bytes(gzip.compress(customers().write_csv().encode())),
    "rows.parquet": lambda path: customers().write_parquet(path, row_group_size=250),
    "lists.parquet": lambda path: pl.DataFrame({"vector": points().astype("f4")}).write_parquet(path),
    "half.npy": lambda path: np.save(path, points().astype(np.float16)),
    "bytes.npy": lambda path: np.save(path, points().astype(np.uint8).reshape(-1, 2, 3)),
    "gaps.npy": lambda path: np.save(path, np.where(points() > 215, np.nan, points()).astype(np.float16)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_streamed_file_gives_the_same_fit_and_rows(centra, name, monkeypatch):
    WRITERS[name](Path(name))
    expected = centra("fit", name, "-k", 4, "--json", "--out", "whole.csv", "--model", "model.npz").json
    assert centra("predict", "model.npz", name, "--out", "whole.parquet").status == 0
    monkeypatch.setattr("centra.tables.reading.source.read_table", None)
    assert_same_result(centra("fit", name, "-k", 4, "--json", "--out", "out.csv", *STREAMED).json, expected)
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert centra("predict", "model.npz", name, "--out", "out.parquet", *STREAMED).status == 0
    assert_frame_equal(pl.read_parquet("out.parquet"), pl.read_parquet("whole.parquet"))


def write_shards(suffix):
    """The same rows whole and in a folder, as exporters leave one."""
    rows = points().astype(np.float16) if suffix == ".npy" else customers()
    write = {
        ".npy": np.save,
        ".csv": lambda p, f: f.write_csv(p),
        ".parquet": lambda p, f: f.write_parquet(p),
    }
    Path("shards").mkdir()
    Path("shards/_SUCCESS").touch()
    write[suffix](f"whole{suffix}", rows)
    for number, (first, last) in {1: (0, 300), 2: (300, 300), 9: (300, 1000), 10: (1000, 1200)}.items():
        shard = rows[first:last]
        reordered = shard[:, ::-1] if number == 10 and suffix != ".npy" else shard
        write[suffix](f"shards/part-{number}{suffix}", reordered)
    return f"whole{suffix}"


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        (".csv", ("-k", 4, "--missing", "drop", "--weights", "spend")),
        (".parquet", ("-k", 4, "--scale", "robust")),
        (".npy", ("-k", 4, "--metric", "cosine")),
        (".npy", ("-k", 4, "--exclude", "column_2", "--scale", "log")),
        (".npy", ("-k", "3..4", "--report", "report.html")),
    ],
)
def test_a_folder_of_shards_is_one_table(centra, suffix, options):
    expected = centra("fit", write_shards(suffix), *options, "--json", "--out", "whole-out.parquet").json
    assert_same_result(centra("fit", "shards", *options, "--json", "--out", "labels.npy").json, expected)
    clusters = pl.read_parquet("whole-out.parquet")["cluster"].fill_null(-1).to_numpy()
    np.testing.assert_array_equal(np.load("labels.npy"), clusters.astype(np.int32), strict=True)


def refusal(centra, *arguments):
    """The one line of error, once it is clear that the earlier output is intact."""
    Path("out.csv").write_text("earlier")
    run = centra("fit", *arguments, "-k", 4, "--out", "out.csv")
    assert (run.status, Path("out.csv").read_text()) == (1, "earlier")
    assert not list(Path().glob(".centra-*"))
    (line,) = (line for line in run.err.splitlines() if "Compiling" not in line)
    return line


def test_shards_with_other_columns_are_named(centra):
    write_shards(".csv")
    customers().rename({"spend": "outlay"}).write_csv("shards/part-9.csv")
    assert refusal(centra, "shards").endswith(
        'part-9.csv has other columns than part-1.csv: it lacks "spend" and adds "outlay"'
    )


def test_arrays_of_other_widths_and_mixed_formats_are_named(centra):
    write_shards(".npy")
    np.save("shards/part-9.npy", points(d=7))
    assert "part-9.npy has other columns" in refusal(centra, "shards")
    customers().write_csv("shards/more.csv")
    assert "holds .csv and .npy files" in refusal(centra, "shards")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("rows.csv", "cut off"),
        ("rows.csv.gz", "cut off"),
        ("rows.parquet", "damaged"),
        ("half.npy", "damaged"),
    ],
)
def test_a_truncated_file_is_named(centra, name, cause):
    WRITERS[name](path := Path(name))
    path.write_bytes(path.read_bytes()[:-20])
    line = refusal(centra, name, *STREAMED)
    assert name in line
    assert cause in line


def test_a_bad_cell_is_named_by_its_line_in_the_file(centra):
    lines = [f"{a},{b}" for a, b in points(d=2)]
    lines[1000] = "12k,3"
    Path("rows.csv").write_text("\n".join(["a,b", *lines]))
    assert 'column "a" holds text in line 1002 ("12k")' in refusal(centra, "rows.csv", *STREAMED)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("shift", ["", " "], ids=["even", "odd"])  # one of them cuts a letter in two
def test_the_first_batch_settles_the_encoding(centra, encoding, shift):
    lines = [f"{shift}город,доход", *(f"{'Нижний Новгород ' * 40},{at / 7}" for at in range(60))]
    Path("rows.csv").write_text("\n".join(lines), encoding=encoding)
    assert centra("fit", "rows.csv", "-k", 2, "--json", *STREAMED).json["columns"] == ["доход"]


def test_legacy_text_that_starts_as_ascii_needs_its_encoding(centra):
    Path("rows.csv").write_text(customers().write_csv() + "1200,café,1,1,1,1\n", encoding="cp1252")
    assert "pass --encoding" in refusal(centra, "rows.csv", *STREAMED)
    assert centra("fit", "rows.csv", "-k", 2, "--encoding", "cp1252", *STREAMED).status == 0


def test_no_output_goes_among_the_shards(centra):
    write_shards(".csv")
    before = Path("shards/part-1.csv").read_bytes()
    assert "among the input's shards" in centra("fit", "shards", "--out", "shards/part-1.csv").err
    assert Path("shards/part-1.csv").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and posix_fallocate")
def test_a_full_disk_is_named(centra, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    write_shards(".csv")
    for name in ("full.csv", "full.parquet", "full.npy"):
        Path(name).symlink_to("/dev/full")
        run = centra("fit", "shards", "-k", 2, "--out", name)
        assert run.status == 1
        assert "No space left" in run.err
    monkeypatch.setattr(os, "fsync", full)
    assert "cannot write out.csv: No space left" in refusal(centra, "shards")
    monkeypatch.setattr(os, "posix_fallocate", full)
    assert "No space left on device; set TMPDIR" in refusal(centra, "shards")


def test_a_checkpoint_is_resumed_and_needs_one_k(centra):
    options = write_shards(".npy"), "--json", "--checkpoint", "fit.checkpoint"
    first = centra("fit", *options, "-k", 4).json
    assert centra("fit", "shards", *options[1:], "-k", 4).json["centers"] == first["centers"]
    assert "another fit (with other n_clusters)" in centra("fit", *options, "-k", 5).err
    assert "a single number of clusters" in centra("fit", *options).err


def test_an_unreachable_scheduler_and_a_missing_extra_are_named(centra, monkeypatch):
    monkeypatch.setattr("centra.data.dask.scheduler._SECONDS_TO_CONNECT", 0.2)
    whole = write_shards(".npy")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert "cannot reach a Dask scheduler" in refusal(centra, whole, "--scheduler", address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "centra[dask]" in refusal(centra, whole, "--scheduler", address)


@pytest.mark.parametrize(("suffix", "most_in_graph"), [(".npy", 0), (".csv", 0), (".parquet", 1e6)])
def test_a_scheduler_gives_the_local_result(centra, client, monkeypatch, suffix, most_in_graph):  # noqa: F811
    monkeypatch.setattr(shipping, "_MOST_BYTES_IN_GRAPH", most_in_graph)
    if suffix == ".npy":
        monkeypatch.setattr(shipping, "_copied", None)  # the workers map the shards themselves
    expected = centra("fit", write_shards(suffix), "-k", 2, "--json").json
    done = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    run = centra("fit", "shards", "-k", 2, "--json", "--scheduler", client.scheduler.address)
    assert_same_result(run.json, expected)
    assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > done


def test_a_unit_that_changes_between_shards_is_refused(centra):
    Path("shards").mkdir()
    for number, unit in enumerate(["kg", "g"]):
        Path(f"shards/{number}.csv").write_text(f"mass,size\n1.5 {unit},2.5\n4 {unit},7.5\n")
    assert 'column "mass" changes its unit after data row 2' in centra("fit", "shards", "-k", 2).err


def write_pairs(pairs, tail="", encoding="utf-8"):
    lines = ["größe\tpreis", *("\t".join(pair) for pair in pairs)]
    Path("rows.txt").write_text("\n".join(lines) + "\n" + tail, encoding=encoding)


THREE_DECIMALS = [(f"{1 + at % 7},{at % 1000:03}", f"{1 + at % 5},250") for at in range(3000)]


@pytest.mark.parametrize(
    "saved", [{}, {"tail": "\t\n" * 20_000}, {"encoding": "utf-16"}], ids=["plain", "empty rows", "utf-16"]
)
def test_later_batches_are_read_as_the_first_was(centra, saved):
    pairs = [("1,5", "2,5"), *THREE_DECIMALS]
    write_pairs(pairs, **saved)
    found = centra("fit", "rows.txt", "-k", 1, "--json", *STREAMED).json
    assert found["columns"] == ["größe", "preis"]
    values = [[float(cell.replace(",", ".")) for cell in pair] for pair in pairs]
    np.testing.assert_allclose(found["centers"], [np.mean(values, axis=0)])


def test_a_decimal_mark_that_shows_only_later_is_asked_for(centra):
    write_pairs([*THREE_DECIMALS, ("1,5", "2,5")])
    assert 'and then ","; pass --decimal' in centra("fit", "rows.txt", "-k", 1, *STREAMED).err
    assert centra("fit", "rows.txt", "-k", 1, "--decimal", ",", *STREAMED).status == 0


def test_totals_without_a_label_are_pointed_out(centra):
    write_pairs([("1.5", "2.25"), ("2.5", "3.75")] * 2000, tail="8000\t12000\n")
    assert "--skip-footer 1 drops it" in centra("fit", "rows.txt", "-k", 2, *STREAMED).err
