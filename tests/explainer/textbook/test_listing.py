import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import centra
from centra.explainer import explain
from centra.explainer.inputs.presets import PRESETS, preset_scene

LESSONS = json.loads(Path(__file__).with_name("lesson_rounds.json").read_text())
COUNTS = ("number", "labels", "changed", "sizes")
MEASURES = ("centers", "shift", "inertia_after_assign", "inertia_after_move")


def assert_same_rounds(traced, expected):
    assert len(traced) == len(expected)
    for row, other in zip(traced, expected, strict=True):
        for name in COUNTS:
            np.testing.assert_array_equal(getattr(row, name), other[name], err_msg=name)
        for name in MEASURES:
            np.testing.assert_allclose(getattr(row, name), other[name], rtol=1e-11, atol=1e-15, err_msg=name)


def engine_rounds(points, initial):
    found = centra.rounds(np.array(points, float), len(initial), init=np.array(initial, float), empty="keep")
    return [{name: getattr(row, name) for name in COUNTS + MEASURES} for row in found]


@pytest.mark.parametrize("lesson", LESSONS)
def test_listing_gives_the_worked_rounds(lesson):
    assert_same_rounds(explain(preset=lesson).rounds, LESSONS[lesson])


@pytest.mark.parametrize("preset", PRESETS)
def test_listing_agrees_with_the_engine_on_every_preset(preset):
    scene = preset_scene(preset)
    assert_same_rounds(explain(preset=preset).rounds, engine_rounds(scene.points, scene.start.centers))


@st.composite
def grids_full_of_ties(draw):
    width = draw(st.integers(1, 2))
    point = st.lists(st.integers(-5, 5), min_size=width, max_size=width)
    points = draw(st.lists(point, min_size=1, max_size=12))
    return points, draw(st.lists(point, min_size=1, max_size=min(4, len(points))))


@pytest.mark.filterwarnings("ignore:.*distinct")
@settings(max_examples=120, deadline=None, derandomize=True)
@given(grids_full_of_ties())
def test_listing_agrees_with_the_engine_on_any_small_grid(case):
    points, initial = case
    assert_same_rounds(explain(points, init=initial).rounds, engine_rounds(points, initial))


def test_download_runs_on_the_standard_library_alone(tmp_path):
    script = tmp_path / "kmeans.py"
    script.write_text(explain(preset="four-points").recording.script)
    printed = subprocess.run([sys.executable, "-I", "-S", script], capture_output=True, text=True, check=True)
    assert printed.stdout.splitlines() == [
        "centers: [[1.0, 0.0], [9.0, 0.0]]",
        "labels:  [0, 0, 1, 1]",
        "inertia: [8.0, 4.0, 4.0]",
    ]
