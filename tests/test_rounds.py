import json
from pathlib import Path

import numpy as np
import pytest
import reference
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st

import centra

LESSONS = json.loads((Path(__file__).parent / "cases" / "lessons.json").read_text())


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson["id"])
def test_rounds_reproduce_the_worked_lessons(lesson):
    # Listed first and read afterwards: a round must outlive the next.
    found = list(centra.rounds(lesson["points"], len(lesson["init"]), init=lesson["init"], empty="keep"))
    assert len(found) == len(lesson["rounds"])
    for each, expected in zip(found, lesson["rounds"], strict=True):
        for name, value in expected.items():
            np.testing.assert_allclose(getattr(each, name), value, rtol=1e-12, err_msg=name)


@given(
    st.sampled_from(sorted(KINDS)), st.integers(0, 999), st.sampled_from(["keep", "relocate"]), st.booleans()
)
def test_centres_are_exact_means_and_inertia_never_rises(kind, seed, empty, weighted):
    X = awkward_rows(kind, seed, 60, 3)
    weights = (
        np.random.default_rng(seed).random(60) * 10.0 ** np.arange(-3, 3).repeat(10) if weighted else None
    )
    options = {
        "sample_weight": weights,
        "init": "uniform",
        "empty": empty,
        "random_state": seed,
        "max_iter": 6,
    }
    history = []
    for each in centra.rounds(X, 5, **options):
        history += each.inertia_after_assign, each.inertia_after_move
        for cluster in np.flatnonzero(each.sizes):
            members = each.labels == cluster
            mean = reference.exact_mean(X[members], weights[members] if weighted else None)
            np.testing.assert_array_max_ulp(each.centers[cluster], mean, 1)
    assert (np.diff(history) <= 1e-12 * np.array(history[:-1])).all()


def test_fit_ends_where_rounds_do():
    X = awkward_rows("noise", 0, 2000, 5, np.float32)
    *_, last = centra.rounds(X, 9, random_state=3)
    result = centra.fit(X, 9, random_state=3, tol=0, refine=False)
    np.testing.assert_array_equal(result.centers, last.centers, strict=True)
    assert (result.n_iter, result.converged, result.inertia) == (last.number, True, last.inertia_after_move)


def test_changing_a_round_does_not_steer_the_run():
    X = awkward_rows("noise", 0, 200, 2)
    for each in centra.rounds(X, 4, init="first"):
        inertia = each.inertia_after_move
        each.centers[:] = each.labels[:] = each.sizes[:] = 0
    assert inertia == centra.fit(X, 4, init="first", tol=0).inertia


def test_many_empty_clusters_are_refilled_at_once_despite_duplicates():
    X = np.repeat(np.arange(12.0), 50)[:, None]
    first = next(centra.rounds(X, 6, init="first"))
    assert first.sizes.all()
    assert len(np.unique(first.centers)) == 6
