import numpy as np
import polars as pl
import pytest

from centra.explainer import explain
from centra.explainer.textbook.scene import parse_points

POINTS = [[0, 0], [2, 0], [800, 0], [1000, 0]]
MEANS = [[1, 0], [900, 0]]


def blobs(n_rows, n_features):
    return np.random.default_rng(0).normal(size=(n_rows, n_features)) + 6 * (np.arange(n_rows) % 3)[:, None]


def test_points_can_be_typed_in_many_ways():
    points, names = parse_points(["1 2", "", "(3, -4)", "A 5,6e1", "Gate 4: west: [7, .5]", "P = (0, 0)"])
    assert points == [[1, 2], [3, -4], [5, 60], [7, 0.5], [0, 0]]
    assert names == ["B", "C", "A", "Gate 4: west", "P"]


@pytest.mark.parametrize(
    "source",
    [
        POINTS,
        np.array(POINTS),
        dict(zip("ABCD", POINTS, strict=True)),
        ["0 0", "2 0", "800 0", "1000 0"],
        pl.DataFrame(POINTS, schema=["x", "y"], orient="row"),
    ],
    ids=["list", "array", "dict", "typed", "frame"],
)
def test_a_few_points_are_traced_unscaled(source):
    lesson = explain(source, init=[[0, 0], [800, 0]])
    assert lesson.rounds[-1].centers == MEANS
    assert lesson.recording.script


@pytest.mark.parametrize("line", [[0, 1, 9, 10], np.array([0, 1, 9, 10])], ids=["list", "array"])
def test_bare_numbers_are_points_on_a_line(line):
    assert explain(line, init=[0, 1]).rounds[-1].centers == [[0.5], [9.5]]


def test_a_file_of_named_points_keeps_names_and_units(tmp_path):
    path = tmp_path / "towns.csv"
    path.write_text("name,x,y\nAyr,0,0\nBath,2,0\nCork,800,0\nDover,1000,0\n")
    lesson = explain(path, init=[[0, 0], [800, 0]])
    assert lesson.recording.scene.names == ["Ayr", "Bath", "Cork", "Dover"]
    assert lesson.rounds[-1].centers == MEANS


@pytest.mark.parametrize("cell", ["", "2x", "oops"])
def test_a_malformed_point_in_a_file_is_not_filled_in(tmp_path, cell):
    path = tmp_path / "points.csv"
    path.write_text(f"name,x,y\nA,0,0\nB,{cell},1\nC,8,0\nD,9,1\nE,9,3\n")
    with pytest.raises(ValueError, match='column "x"'):
        explain(path)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (POINTS, {"n_clusters": 5}, "k = 5 is more than the 4 points"),
        (POINTS, {"n_clusters": 0}, "whole number of at least 1"),
        (POINTS, {"n_clusters": 1.5}, "whole number of at least 1"),
        ([[0, 0], [1]], {}, "point 2 has 1 coordinate, but point 1 has 2"),
        (["0 0", "B 1 x"], {}, 'point 2 holds "x", which is not a number'),
        ([[0, 0], [1, float("nan")]], {}, "point 2 holds nan"),
        ([[0, 0], [1, 1e200]], {}, "finite and within"),
        (np.array([[0, 0], [1, np.nan], [2, 2]]), {}, "row 2"),
        ([], {}, "there are no points"),
        (POINTS, {"init": "best"}, "the start must be one of"),
        (POINTS, {"init": [[0, 0]], "n_clusters": 2}, "k = 2, but the start has 1 centre"),
        (POINTS, {"init": [0, 1]}, "centres have 1 coordinate, but the points have 2"),
        (POINTS, {"names": ["A"]}, "1 name for 4 points"),
        (POINTS, {"preset": "ring"}, "not both"),
        (None, {"preset": "rings"}, "choose from two-squares"),
        (None, {"scale": "log"}, "scale cannot apply to a preset"),
        (blobs(100, 2), {"n_clusters": 65}, "more clusters than the 64"),
    ],
)
def test_bad_input_is_named(points, options, message):
    with pytest.raises(ValueError, match=message):
        explain(points, **options)


def test_many_features_are_replayed_on_principal_components():
    X = blobs(90, 5)
    lesson = explain(X, 3, init="first")
    means = np.array([X[j::3].mean(axis=0) for j in range(3)])
    assert lesson.recording.script is None
    assert "principal components" in lesson.recording.scene.teaches
    assert lesson.rounds[-1].labels == [0, 1, 2] * 30
    assert lesson.rounds[-1].inertia_after_move == pytest.approx(((X - means[[0, 1, 2] * 30]) ** 2).sum())
    widest = np.linalg.eigvalsh(np.cov(X.T))[::-1][:2]
    np.testing.assert_allclose(np.var(lesson.recording.scene.points, axis=0, ddof=1), widest)


def test_many_rows_are_all_clustered_and_a_stated_sample_drawn():
    lesson = explain(blobs(6000, 2), 3, init="first")
    assert lesson.rounds[-1].sizes == pytest.approx([2000] * 3, abs=2)
    assert len(lesson.recording.scene.points) == 1500
    assert "All 6,000 rows are clustered, and a random 1,500 drawn" in lesson.recording.scene.teaches


def test_a_long_table_is_scaled_and_its_start_with_it():
    random = np.random.default_rng(0)
    ages = np.tile([25, 65], 50) + random.normal(size=100)
    table = pl.DataFrame({"income": random.normal(50_000, 9000, 100), "age": ages})
    lesson = explain(table, init=[[50_000, 25], [50_000, 65]])
    assert lesson.rounds[0].labels == [0, 1] * 50
    assert "after standard scaling" in lesson.recording.scene.teaches


def test_a_typed_name_may_have_several_words_but_a_mistyped_coordinate_joins_none():
    assert parse_points(["New York 1,2", "Rio de Janeiro (3 4)"]) == (
        [[1, 2], [3, 4]],
        ["New York", "Rio de Janeiro"],
    )
    with pytest.raises(ValueError, match='holds "x"'):
        parse_points(["A x,2"])
