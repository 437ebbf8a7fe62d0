"""The scripts in examples/, run as a user would run them."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.usefixtures("one_thread")


@pytest.fixture
def run(monkeypatch, capsys):
    def output_of(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return output_of


def test_the_photo_is_redrawn_closely_in_sixteen_colours(run, tmp_path):
    printed = run("quantise_colours.py", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as redrawn:
        assert len(redrawn.getcolors()) == 16
        error = np.sqrt(np.mean((np.asarray(redrawn, float) - load_sample_image("china.jpg")) ** 2))
    assert error < 11
    assert float(printed.split()[-3]) == pytest.approx(error, abs=0.06)


def test_text_falls_into_subjects(run):
    subjects = [set(line.split()[2:]) for line in run("cluster_text.py").splitlines()]
    assert len(subjects) == 10
    assert any({"exception", "clause"} <= subject for subject in subjects)
    assert not any({"exception", "string"} <= subject for subject in subjects)


def test_faiss_searches_with_the_codebook(run):
    pytest.importorskip("faiss")
    assert float(run("faiss_codebook.py").split()[-1]) >= 0.85
