import tracemalloc

import numpy as np
import pytest
import reference
from awkward import awkward_rows
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linear_sum_assignment, linprog

import centra
from centra.algorithms.size_limits import transport

KINDS = ["noise", "ties", "near ties", "duplicates", "huge offset", "tight groups", "outlier"]


def least_cost(costs, least, most):
    """A seat for each row that a cluster may hold; stand-in rows may fill only the optional ones."""
    n, k = costs.shape
    stand_ins = np.tile(np.where(np.arange(most) < least, np.inf, 0), (k * most - n, k))
    seats = np.vstack([np.repeat(costs, most, axis=1), stand_ins])
    return seats[linear_sum_assignment(seats)].sum()


def assert_optimal(X, result, least, most, weights=None):
    costs = reference.squared_distances(X, result.centers) * (1 if weights is None else weights[:, None])
    np.testing.assert_array_equal(result.sizes, np.bincount(result.labels, minlength=len(result.centers)))
    assert least <= result.sizes.min() <= result.sizes.max() <= most
    assert result.inertia == pytest.approx(costs[np.arange(len(X)), result.labels].sum(), rel=1e-12)
    assert result.inertia == pytest.approx(least_cost(costs, least, most), rel=1e-11, abs=1e-25)


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@given(
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 1000),
    k=st.sampled_from([1, 2, 7, 8, 35]),
    n=st.sampled_from([35, 56, 70]),
    slack=st.tuples(st.sampled_from([0, 1, None]), st.sampled_from([0, 2, None])),
    max_iter=st.sampled_from([0, 2, 50]),
    weighted=st.booleans(),
    contain=st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_the_labels_are_the_cheapest_within_the_limits(kind, seed, k, n, slack, max_iter, weighted, contain):
    X = awkward_rows(kind, seed, n, 3)
    weights = np.random.default_rng(seed).integers(4, size=n) / 3 if weighted else None
    least = 0 if slack[0] is None else max(n // k - slack[0], 0)
    most = None if slack[1] is None else -(-n // k) + slack[1]
    options = {"size_min": least, "size_max": most, "max_iter": max_iter, "refine": False}
    result = centra.fit(contain(X), k, sample_weight=weights, random_state=seed, **options)
    assert_optimal(X, result, least, most or n - least * (k - 1), weights)


@pytest.mark.parametrize(("least", "most"), [(500, 500), (400, 3000), (0, 550)])
def test_a_long_way_to_balance_ends_at_the_linear_programs_optimum(least, most, monkeypatch):
    monkeypatch.setattr(transport, "_WORK_AT_ONCE", 200_000)
    X = np.random.default_rng(0).lognormal(size=(3000, 2))
    start = X[np.argsort(X.sum(axis=1))[-6:]]
    result = centra.fit(X, 6, init=start, max_iter=0, size_min=least, size_max=most)
    sizes = sparse.kron(np.ones((1, 3000)), sparse.eye(6))
    best = linprog(
        reference.squared_distances(X, start).ravel(),
        A_ub=sparse.vstack([sizes, -sizes]),
        b_ub=[most] * 6 + [-least] * 6,
        A_eq=sparse.kron(sparse.eye(3000), np.ones((1, 6))),
        b_eq=np.ones(3000),
    )
    assert least <= result.sizes.min() <= result.sizes.max() <= most
    assert result.inertia == pytest.approx(best.fun, rel=1e-9)


def test_a_far_start_leaves_no_rounding_behind():
    X = awkward_rows("noise", 0, 60, 2)
    start = [[0, 0], [1, 0], [1e12, 0], [0, -1e15]]
    assert_optimal(X, centra.fit(X, 4, init=start, size_min=15, size_max=15, max_iter=1), 15, 15)


def test_rounding_beside_a_vast_outlier_does_not_keep_rows_moving():
    X = awkward_rows("noise", 0, 150, 2)
    X[0] = 1e22
    assert centra.fit(X, 6, init="first", size_max=27, tol=0).converged


def test_an_outlier_does_not_blur_the_other_clusters():
    X = awkward_rows("noise", 0, 150, 2)
    X[0] = 1e9
    result = centra.fit(X, 6, init="first", size_max=27)
    others = result.labels != result.labels[0]
    costs = reference.squared_distances(X[others], result.centers)
    own = costs[np.arange(len(costs)), result.labels[others]].sum()
    assert result.converged
    assert own == pytest.approx(least_cost(np.delete(costs, result.labels[0], axis=1), 0, 27), rel=1e-9)


def test_inertia_never_rises_and_the_centres_end_as_means():
    X, inertias = awkward_rows("noise", 1, 200, 2), []
    watch = lambda each: inertias.extend([each.inertia_after_assign, each.inertia_after_move])  # noqa: E731
    result = centra.fit(X, 6, init="first", tol=0, size_min=30, size_max=35, on_round=watch)
    assert len(inertias) > 6
    assert (np.diff(inertias) <= 1e-12).all()
    for cluster, center in enumerate(result.centers):
        np.testing.assert_array_equal(center, reference.exact_mean(X[result.labels == cluster]))


def test_refinement_lowers_the_inertia_within_the_limits():
    X, options = np.random.default_rng(0).lognormal(size=(240, 2)), {"size_min": 14, "size_max": 18}
    plain = [centra.fit(X, 15, random_state=seed, refine=False, **options).inertia for seed in range(4)]
    results = [centra.fit(X, 15, random_state=seed, **options) for seed in range(4)]
    gains = np.subtract(plain, [result.inertia for result in results])
    assert gains.min() >= 0
    assert gains.max() > 0
    assert_optimal(X, results[0], 14, 18)


def test_limits_that_do_not_bind_cost_no_quality():
    X = awkward_rows("tight groups", 0, 200, 2)
    result = centra.fit(X, 5, size_min=2, size_max=150, random_state=0)
    assert result.inertia == pytest.approx(centra.fit(X, 5, random_state=0).inertia, rel=1e-12)


@pytest.mark.parametrize("n_init", [1, 3])
def test_one_feature_keeps_the_limits_but_predicts_the_nearest_centre(n_init):
    X = np.array([[0.0], [1], [2], [3], [4], [20]])
    result = centra.fit(X, 2, size_min=3, n_init=n_init, random_state=0)
    assert sorted(result.centers.ravel()) == [1, 9]
    assert reference.same_partition(result.labels, [0, 0, 0, 1, 1, 1])
    assert reference.same_partition(result.predict(X), [0, 0, 0, 0, 0, 1])


@pytest.mark.parametrize("contain", [np.asarray, sparse.csr_array])
def test_cosine_limits_work_on_directions(contain):
    X = awkward_rows("mixed rows", 0, 60, 4)
    result = centra.fit(contain(X), 5, metric="cosine", size_max=12, random_state=0)
    np.testing.assert_allclose(np.linalg.norm(result.centers, axis=1), 1)
    assert_optimal(X / np.linalg.norm(X, axis=1, keepdims=True), result, 0, 12)


def test_one_seed_gives_one_result_at_any_thread_count():
    X, options = awkward_rows("ties", 0, 20_000, 6), {"size_max": 700, "max_iter": 3, "random_state": 0}
    one, three = (centra.fit(X, 30, n_threads=count, **options) for count in (1, 3))
    np.testing.assert_array_equal(one.labels, three.labels)
    np.testing.assert_array_equal(one.centers, three.centers)


def test_there_is_no_table_of_rows_by_clusters():
    X, options = awkward_rows("noise", 0, 100_000, 2), {"size_max": 520, "max_iter": 0, "init": "first"}
    centra.fit(X[:1000], 2, **options)  # loads the kernels
    tracemalloc.start()
    centra.fit(X, 200, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 200 * 2


def test_the_limits_are_kept_in_the_model_file(tmp_path):
    centra.fit(np.arange(10.0)[:, None], 2, size_min=np.int64(4), size_max=6).save(tmp_path / "model.npz")
    model = centra.load(tmp_path / "model.npz")
    assert (model.size_min, model.size_max) == (4, 6)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"size_min": 4}, "need 12 rows, but there are 10; size_min can be 3 at most"),
        ({"size_max": 3}, "hold 9 rows, but there are 10; size_max must be at least 4"),
        ({"size_min": 3, "size_max": 2}, "size_min=3 is more than size_max=2"),
        ({"size_min": -1}, "size_min must be at least 0"),
        ({"size_max": 4.5}, "size_max must be a whole number"),
    ],
)
def test_impossible_limits_are_refused_with_the_numbers(limits, message):
    with pytest.raises(ValueError, match=message):
        centra.fit(np.arange(10.0)[:, None], 3, **limits)


def test_too_many_clusters_are_refused():
    with pytest.raises(ValueError, match="up to 10000 clusters, not 10001"):
        centra.fit(np.arange(20_002.0)[:, None], 10_001, size_max=2)
