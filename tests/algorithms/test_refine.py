import itertools

import numpy as np
import pytest
import reference
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import centra

#: Proven least inertias of Fisher's iris (du Merle, Hansen, Jaumard and Mladenović 2000).
IRIS_OPTIMA = {
    2: 152.348,
    3: 78.8514,
    4: 57.2285,
    5: 46.4462,
    6: 39.0400,
    7: 34.2982,
    8: 29.9889,
    9: 27.7861,
    10: 25.8341,
}


def test_default_fits_reach_the_proven_optima_of_iris():
    X = load_iris().data
    reached = [
        centra.fit(X, k, random_state=seed).inertia < best + 1e-4
        for k, best in IRIS_OPTIMA.items()
        for seed in range(20)
    ]
    assert np.mean(reached) >= 0.97


@given(st.integers(0, 10**6))
def test_tiny_weighted_problems_end_at_the_best_partition(seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.random((7, 2)), rng.random(7) + 0.1
    members = np.array(list(itertools.product(range(3), repeat=7)))[:, None, :] == np.arange(3)[:, None]
    explained = (((members * weights) @ X) ** 2).sum(axis=2) / np.maximum(members @ weights, 1e-300)
    least = weights @ (X**2).sum(axis=1) - explained.sum(axis=1).max()
    assert centra.fit(X, 3, sample_weight=weights, random_state=seed).inertia == pytest.approx(least)


@pytest.mark.filterwarnings("ignore::centra.fitting.FewDistinctRowsWarning")
@given(
    st.sampled_from(sorted(KINDS)),
    st.integers(0, 999),
    st.sampled_from([20, 1500, 9000]),
    st.sampled_from([2, 7, 19]),
    st.booleans(),
)
def test_refining_never_hurts_and_ends_at_a_fixed_point(kind, seed, n, k, weighted):
    X = awkward_rows(kind, seed, n, 3, np.float32)
    options = {"random_state": seed, "tol": 0, "sample_weight": np.arange(n) % 3 * 0.7 if weighted else None}
    plain, result = centra.fit(X, k, refine=False, **options), centra.fit(X, k, **options)
    assert result.inertia <= plain.inertia
    assert result.n_iter == plain.n_iter
    np.testing.assert_array_equal(result.labels, reference.nearest(X, result.centers))
    again = centra.fit(X, k, init=result.centers, **options)
    np.testing.assert_array_equal(again.centers, result.centers)


def test_large_data_is_refined_too():
    rng = np.random.default_rng(0)
    planted = rng.integers(100, size=200_000)
    grid = 7.0 * np.indices((10, 10)).reshape(2, -1).T
    X = grid[planted] + rng.standard_normal((len(planted), 2))
    best = reference.inertia(X, grid, planted)
    assert centra.fit(X, 100, init="random", n_init=1, random_state=0, refine=False).inertia > 1.2 * best
    assert centra.fit(X, 100, init="random", n_init=1, random_state=0).inertia < 1.001 * best


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_summary_keeps_small_distant_groups_and_ignores_threads(metric):
    rng = np.random.default_rng(0)
    planted = np.concatenate([rng.integers(8, size=30_000), np.arange(8, 12).repeat(3)])
    middles = np.diag([10.0] * 8 + [3000.0] * 4)
    X = middles[planted] + rng.standard_normal((len(planted), 12)) * (1 if metric == "euclidean" else 0.01)
    options = {"init": X[:12], "metric": metric, "random_state": 0}
    one, two = (centra.fit(X, 12, refine=True, n_threads=n, **options) for n in (1, 2))
    assert adjusted_rand_score(planted, centra.fit(X, 12, **options).labels) < 0.99
    assert adjusted_rand_score(planted, one.labels) == 1
    np.testing.assert_array_equal(one.centers, two.centers)


def test_a_given_start_is_refined_only_on_request():
    X = [[0, 0], [0, 1], [4, 0], [4, 1]]
    assert centra.fit(X, 2, init="first").inertia == 16
    assert centra.fit(X, 2, init="first", refine=True).inertia == 1
