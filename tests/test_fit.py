import numpy as np
import pandas as pd
import pytest
import reference
from awkward import awkward_rows

import centra
from centra.fitting import FewDistinctRowsWarning

ROWS = [[0.0, 1], [1, 1], [10, 0], [11, 0]]


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[0, 1], [2, np.inf]], {}, "infinity at row 1, column 1"),
        ([[0, None], [2, 3]], {}, "NaN at row 0, column 1"),
        (np.ma.masked_equal(ROWS, 10), {}, "masked"),
        (np.empty((0, 2)), {}, "no rows"),
        ([[0, 1], [2]], {}, "ragged"),
        ([0, 1, 2], {}, "2-D"),
        ([[0, 1], [2, "tall"]], {}, "tall.* row 1, column 1"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": [1.0, 2]}), {}, "row 1, column 0"),
        (np.array([[1j], [2]]), {}, "Complex"),
        (np.zeros((2, 1), "datetime64[D]"), {}, "must hold numbers"),
        ([[1e200], [0]], {}, "overflow"),
        ([[1e-200], [0]], {}, "underflow"),
        (ROWS, {"n_clusters": 5}, "more clusters than rows"),
        (ROWS, {"n_clusters": 0}, "n_clusters must be at least 1"),
        (ROWS, {"sample_weight": [1, -1, 1, 1]}, "-1.0 at row 1"),
        (ROWS, {"sample_weight": [1, 1, np.nan, 1]}, "nan at row 2"),
        (ROWS, {"sample_weight": [0, 0, 0, 0]}, "zero everywhere"),
        (ROWS, {"sample_weight": [1, 1]}, "4 rows"),
        (ROWS, {"max_iter": -1}, "max_iter must be at least 0"),
        (ROWS, {"max_iter": 2.5}, "max_iter must be a whole number"),
        (ROWS, {"max_iter": True}, "max_iter must be a whole number"),
        (ROWS, {"tol": np.nan}, "tol"),
        (ROWS, {"init": "best"}, "init must be one of"),
        (ROWS, {"init": [[0, 0]]}, "number of clusters"),
        (ROWS, {"init": [[0], [1]]}, "number of features"),
        (ROWS, {"init": [[0, 0], [np.nan, 1]]}, "init contains NaN"),
        (ROWS, {"empty": "drop"}, "empty must be one of"),
        (ROWS, {"refine": -1}, "refine"),
        (ROWS, {"n_threads": 0}, "n_threads"),
        (ROWS, {"random_state": "seed"}, "random_state"),
        ([[1, 1], [0, 0]], {"metric": "cosine"}, "row 1 of X is all zeros"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        centra.fit(X, **{"n_clusters": 2} | options)


@pytest.mark.parametrize(
    ("dtype", "returned"),
    [
        (bool, "f8"),
        ("u1", "f8"),
        ("i2", "f8"),
        ("i8", "f8"),
        ("f2", "f4"),
        ("f4", "f4"),
        (np.longdouble, "f8"),
    ],
)
def test_any_real_dtype_is_ordinary_input(dtype, returned):
    X = np.random.default_rng(0).integers(4, size=(3000, 6)).astype(dtype)
    result = centra.fit(X, 7, random_state=0, refine=False)
    np.testing.assert_array_equal(
        result.centers, centra.fit(X.astype(returned), 7, random_state=0, refine=False).centers
    )
    assert result.centers.dtype == returned
    np.testing.assert_array_equal(result.predict(X), result.labels)


def test_no_rounds_returns_the_start_with_its_labels_and_inertia():
    result = centra.fit(ROWS, 2, init="first", max_iter=0)
    assert result.centers.tolist() == ROWS[:2]
    assert (result.labels.tolist(), result.inertia, result.n_iter, result.converged) == (
        [0, 1, 1, 1],
        183,
        0,
        False,
    )


def test_a_callable_start_gets_the_rows_and_a_random_state():
    def last_rows(X, n_clusters, random_state):
        assert isinstance(random_state, np.random.RandomState)
        return X[-n_clusters:]

    assert centra.fit(ROWS, 2, init=last_rows, max_iter=0).centers.tolist() == ROWS[2:]


def test_random_starts_are_distinct_rows_of_some_weight():
    X = np.r_[np.zeros(500), 1, 2, 3, 4][:, None]
    for seed in range(10):
        start = centra.fit(
            X, 4, sample_weight=X[:, 0] != 2, init="random", max_iter=0, n_init=1, random_state=seed
        )
        assert sorted(start.centers.ravel()) == [0, 1, 3, 4]


@pytest.mark.parametrize("init", ["k-means++", "random", "first", "uniform"])
@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 0.7, 9)])
def test_too_few_distinct_rows_warn_and_invent_no_centre(init, weights):
    X = np.tile([[0.3, 0.1], [0.7, 0.1], [0.3, 9]], (3, 1))
    with pytest.warns(FewDistinctRowsWarning):
        result = centra.fit(X, 5, sample_weight=weights, init=init, random_state=0)
    assert result.converged
    assert {tuple(center) for center in result.centers} == {tuple(row) for row in X}


def test_the_stop_follows_neither_units_nor_a_distant_row():
    X = awkward_rows("noise", 0, 40_000, 2)
    run = centra.fit(X, 10, init=X[:10])
    assert run.converged
    assert run.n_iter < centra.fit(X, 10, init=X[:10], tol=0).n_iter
    assert centra.fit(X * 2.0**-40, 10, init=X[:10] * 2.0**-40).n_iter == run.n_iter
    weights = np.r_[np.ones(len(X)), 1e-12]
    assert (
        centra.fit(
            np.r_[X, [[1e11, 0]]], 10, init=X[:10], sample_weight=weights * np.r_[np.ones(len(X)), 1e-2]
        ).n_iter
        >= run.n_iter - 1
    )


def test_more_starts_find_a_lower_inertia():
    X = awkward_rows("noise", 0, 500, 2)
    one, many = (
        [centra.fit(X, 20, n_init=n, refine=False, random_state=s).inertia for s in range(5)] for n in (1, 20)
    )
    assert np.mean(many) < np.mean(one)


def test_cosine_finds_directions():
    rng = np.random.default_rng(0)
    planted = rng.integers(3, size=600)
    X = (np.eye(5)[planted] + 0.1 * rng.standard_normal((600, 5))) * 10.0 ** rng.integers(-150, 150, (600, 1))
    result = centra.fit(X, 3, metric="cosine", random_state=0)
    assert reference.same_partition(result.labels, planted)
    np.testing.assert_allclose(np.linalg.norm(result.centers, axis=1), 1)
    np.testing.assert_array_equal(result.predict(X), result.labels)


@pytest.mark.parametrize(("n", "d", "k"), [(1, 4, 3), (5000, 3, 300), (3000, 100, 50)])
def test_predict_is_exact_for_rows_of_either_dtype_and_any_size(n, d, k):
    for fitted, given in (("f4", "f8"), ("f8", "f4")):
        model = centra.fit(awkward_rows("noise", 0, 2 * k, d, fitted), k, init="first", max_iter=1)
        X = awkward_rows("mixed rows", 1, n, d, given)
        np.testing.assert_array_equal(model.predict(X), reference.nearest(X, model.centers))
    with pytest.raises(ValueError, match="expecting"):
        model.predict(np.ones((n, d + 1)))


@pytest.mark.parametrize("n_rows", [1, 5, 300, 5000])
@pytest.mark.parametrize("n_features", [3, 40, 64, 200])
def test_float64_rows_are_not_rounded_to_float32_centres(n_rows, n_features):
    rng = np.random.default_rng(0)
    centers = (1e4 + rng.standard_normal((2, n_features))).astype(np.float32)
    model = centra.fit(centers, 2, init=centers, max_iter=0)
    for _ in range(10):
        rows = centers.mean(axis=0, dtype=np.float64) + 1e-4 * rng.standard_normal((n_rows, n_features))
        np.testing.assert_array_equal(model.predict(rows), reference.nearest(rows, centers))


@pytest.mark.parametrize("order", ["C", "F"])
def test_few_centres_label_many_wide_rows_and_a_bad_one_is_named(order):
    X = np.random.default_rng(0).standard_normal((6000, 333)).astype(np.float32, order=order)
    model = centra.fit(X[:50], 5, random_state=0)
    np.testing.assert_array_equal(model.predict(X, n_threads=2), reference.nearest(X, model.centers))
    X[5990, 332] = np.nan
    with pytest.raises(ValueError, match="NaN at row 5990, column 332"):
        model.predict(X, n_threads=2)
