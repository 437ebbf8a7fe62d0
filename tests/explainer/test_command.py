import tempfile
import webbrowser

import pytest

from centra.cli import main
from centra.explainer.inputs.presets import PRESETS


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    addresses = []
    monkeypatch.setattr(webbrowser, "open", lambda address: addresses.append(address) or True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return addresses


def test_by_default_the_page_opens(opened, tmp_path):
    assert main(["explain"]) == 0
    assert opened == [page.as_uri() for page in tmp_path.glob("*/k-means.html")] != []


def test_with_out_nothing_opens(opened, tmp_path):
    assert main(["explain", "--out", "page.html", "--pyodide-url", "/vendor/pyodide"]) == 0
    assert '"pyodide_url": "/vendor/pyodide/"' in (tmp_path / "page.html").read_text("utf-8")
    assert not opened


@pytest.mark.parametrize(
    ("arguments", "inertias"),
    [
        ([], ["124.67", "4", "4"]),
        (["--preset", "tie-on-a-line"], ["39.25", "4", "4"]),
        (["--preset", "local-optimum", "--init", "0,0; 4,0"], ["1", "1"]),
        (["--preset", "four-points", "-k", "1"], ["68", "68"]),
        (["--points", "A 0,0; B 2,0; C 8,0; D 10,0", "--init", "first"], ["34.67", "4", "4"]),
    ],
)
def test_text_prints_the_round_table(arguments, inertias, opened, capsys):
    assert main(["explain", "--text", *arguments]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line[:5].strip().isdigit()]
    assert [row[-1] for row in rows] == inertias
    assert not opened


def test_reading_options_reach_the_reader(tmp_path, capsys):
    (tmp_path / "points.txt").write_text("x|y\n0,5|0\n1,5|0\n9|1\n")
    assert main(["explain", "points.txt", "--separator", "|", "--decimal", ",", "--text"]) == 0
    assert "(1, 0)" in capsys.readouterr().out


def test_a_column_name_cannot_steer_the_terminal(tmp_path, capsys):
    (tmp_path / "points.csv").write_text("x\x1b[2J,y\n0,0\n1,0\n9,1\n")
    assert main(["explain", "points.csv", "--text"]) == 0
    assert "\x1b" not in "".join(capsys.readouterr())


def test_list_names_every_preset(capsys):
    assert main(["explain", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(PRESETS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-k", "9"], "k = 9 is more than the 8 points"),
        (["--points", "1,2; 3,x"], 'point 2 holds "x"'),
        (["--points", "1,2", "--preset", "ring"], "only one of"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(arguments, message, tmp_path, capsys):
    assert main(["explain", "--out", "page.html", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "points.html").write_text("1,2\n3,4\n")
    assert main(["explain", "points.html", "--format", "csv", "--out", "points.html"]) == 1
    assert (tmp_path / "points.html").read_text() == "1,2\n3,4\n"
