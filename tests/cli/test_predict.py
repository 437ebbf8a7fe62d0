from pathlib import Path

import numpy as np
import pytest
from sample_tables import PENGUINS, customers

from centra import fit


@pytest.fixture
def model(centra):
    customers().write_csv("customers.csv")
    assert centra("fit", "customers.csv", "-k", 3, "--model", "model.npz").status == 0
    return "model.npz"


def test_training_file_gets_the_clusters_that_fit_gave_it(centra):
    fitted = centra("fit", PENGUINS, "-k", 4, "--model", "model.npz", "--out", "fit.csv", "--json").json
    again = centra("predict", "model.npz", PENGUINS, "--out", "predict.csv", "--json").json
    assert Path("predict.csv").read_bytes() == Path("fit.csv").read_bytes()
    for field in ("rows", "rows_used", "columns", "k", "sizes", "centers", "names"):
        assert again[field] == fitted[field]
    assert again["inertia"] == pytest.approx(fitted["inertia"])


def test_new_rows_are_labelled_and_far_ones_flagged(centra, model):
    Path("new.csv").write_text("who;SPENDING;Income\nA;88,5;91000\nB;;\nC;50;30\n")
    result = centra("predict", model, "new.csv", "--json").json
    assert (result["labels"], result["far_rows"]) == ([2, None, 0], [2])
    run = centra("predict", model, "new.csv")
    assert [line.split() for line in run.out.strip().splitlines()[-3:]] == [
        ["1", "2"],
        ["2", "none"],
        ["3", "0"],
    ]
    assert "Check the units" in run.err


def test_plain_clustering_predicts_an_array(centra):
    points = customers().to_numpy()
    clustering = fit(points, 3, random_state=0)
    clustering.save("model.npz")
    np.save("points.npy", points)
    assert centra("predict", "model.npz", "points.npy", "--json").json["labels"] == clustering.labels.tolist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["model.npz", PENGUINS], 'no column "income" and "spending"'),
        (["customers.csv", "model.npz"], "customers.csv is not a centra model"),
        (["model.npz", "customers.csv", "--out", "customers.csv"], "it is the input file"),
        (["model.npz", "customers.csv", "--out", "model.npz"], "it is the input file"),
    ],
)
def test_bad_input_is_one_line(centra, model, arguments, cause):
    run = centra("predict", *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert cause in run.err
