import copy
import pickle

import numpy as np
import pytest
import reference
import scipy.sparse
import sklearn.cluster
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from centra import MiniBatchKMeans

DIGITS = load_digits().data


def blobs(sizes, centers, seed=0):
    rng = np.random.default_rng(seed)
    rows = np.repeat(np.array(centers, float), sizes, axis=0)
    return rng.permutation(rows + rng.standard_normal(rows.shape))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(
    st.sampled_from(list(KINDS)),
    st.integers(0, 999),
    st.sampled_from([1, 3, 40]),
    st.integers(1, 12),
    st.sampled_from([np.float32, np.float64]),
)
def test_labels_and_inertia_belong_to_the_centres_returned(kind, seed, d, k, dtype):
    X, weights = awkward_rows(kind, seed, 300, d, dtype), np.arange(300) % 3
    model = MiniBatchKMeans(k, batch_size=32, max_iter=3, random_state=seed).fit(X, sample_weight=weights)
    centers = model.cluster_centers_
    assert centers.dtype == dtype
    assert np.array_equal(model.labels_, reference.nearest(X, centers))
    assert model.inertia_ == pytest.approx(reference.inertia(X, centers, model.labels_, weights), 1e-12, 0)
    assert len(set(model.labels_[weights > 0])) == min(k, len(np.unique(X[weights > 0], axis=0)))


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.coo_array])
@pytest.mark.usefixtures("one_thread")
def test_partial_fit_takes_scikit_learns_steps(form):
    rng = np.random.default_rng(0)
    X, weights = rng.random((600, 5)), rng.random(600)
    ours, theirs = (
        Model(7, init=X[:7], reassignment_ratio=0)
        for Model in (MiniBatchKMeans, sklearn.cluster.MiniBatchKMeans)
    )
    for batch in np.split(np.arange(600), 12):
        ours.partial_fit(form(X[batch]), sample_weight=weights[batch])
        theirs.partial_fit(X[batch], sample_weight=weights[batch])
        np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
        assert np.array_equal(ours.labels_, theirs.labels_)
    assert (ours.n_steps_, ours.inertia_) == (12, pytest.approx(theirs.inertia_))


def test_small_float32_moves_add_up_far_from_the_origin():
    model = MiniBatchKMeans(1).partial_fit(np.full((1000, 1), 2**20, np.float32))
    for _ in range(250):
        model.partial_fit(np.full((4, 1), 2**20 + 8, np.float32))  # each move is a quarter of a float32 step
    assert model.cluster_centers_.tolist() == [[2**20 + 4]]


def test_partial_fit_tries_several_starts_on_its_first_batch():
    corners = 12 * np.indices((2, 2)).reshape(2, -1).T
    X = blobs([50] * 4, corners)

    def found(n_init):
        models = (MiniBatchKMeans(4, init="random", n_init=n_init, random_state=seed) for seed in range(20))
        return sum(model.partial_fit(X).inertia_ < 500 for model in models)

    assert found(1) < found("auto") <= found(20) == 20


@pytest.mark.parametrize("seed", range(5))
def test_a_small_distant_cluster_is_kept(seed):
    places = [[0, 0], [10, 0], [300, 300]]
    X = blobs([10_000, 10_000, 40], places, seed)
    fitted = MiniBatchKMeans(3, random_state=seed, max_no_improvement=None, max_iter=10).fit(X)
    streamed = MiniBatchKMeans(3, init=places, random_state=seed)
    for batch in np.array_split(X, 40):
        streamed.partial_fit(batch)
    for model in (fitted, streamed):
        assert np.bincount(model.predict(X)).min() == 40


def test_a_given_centre_on_one_rare_row_is_kept_though_no_batch_has_the_row():
    X = blobs([50_000, 1], [[0, 0], [1000, 0]])
    model = MiniBatchKMeans(2, init=[[0, 0], [1000, 0]], compute_labels=False, random_state=0).fit(X)
    assert model.cluster_centers_[1] == pytest.approx([1000, 0], abs=5)


@pytest.mark.parametrize("compute_labels", [True, False])
def test_a_centre_that_no_row_needs_is_put_to_use(compute_labels):
    X = blobs([3000, 3000], [[0, 0], [10, 0]])
    fitted = MiniBatchKMeans(2, init=[[5, 0], [1e6, 0]], compute_labels=compute_labels, random_state=0)
    streamed = copy.deepcopy(fitted)
    for batch in np.split(X, 60):
        streamed.partial_fit(batch)
    assert sorted(np.bincount(fitted.fit(X).predict(X))) == [3000, 3000]
    assert np.bincount(streamed.predict(X), minlength=2).min() > 2000


def test_centres_on_lone_rows_move_into_the_crowd_unless_reassignment_is_off():
    X = np.random.default_rng(0).standard_normal((4000, 200))
    start = np.r_[np.zeros((1, 200)), X[:9]]  # in 200 dimensions, each row is nearer to 0 than to any other
    for ratio, is_spread in [(0.01, True), (0, False)]:
        model = MiniBatchKMeans(10, init=start, reassignment_ratio=ratio, random_state=0).fit(X)
        assert (np.bincount(model.labels_).min() > 50) == is_spread


def test_rows_are_drawn_by_weight():
    X = np.tile([[0.0], [1], [1e6]], (2000, 1))
    model = MiniBatchKMeans(1, random_state=0).fit(X, sample_weight=np.tile([1, 3, 0], 2000))
    assert model.cluster_centers_[0, 0] == pytest.approx(0.75, abs=0.02)


@pytest.mark.usefixtures("one_thread")
def test_inertia_is_no_worse_than_scikit_learns():
    ours, theirs = (
        np.mean([Model(30, batch_size=256, random_state=seed).fit(DIGITS).inertia_ for seed in range(3)])
        for Model in (MiniBatchKMeans, sklearn.cluster.MiniBatchKMeans)
    )
    assert ours <= theirs


def test_a_start_on_many_rows_escapes_poor_optima():
    grid = 10 * np.indices((5, 5)).reshape(2, -1).T
    X = blobs([4000] * 25, grid)
    for seed in range(5):
        assert MiniBatchKMeans(25, init="random", random_state=seed).fit(X).inertia_ < 1.05 * X.size


@pytest.mark.parametrize("tol", [0, 1e-5])
def test_units_change_nothing(tol):
    large, small = (MiniBatchKMeans(10, tol=tol, random_state=0).fit(DIGITS * unit) for unit in (1, 2.0**-30))
    assert large.n_steps_ == small.n_steps_
    assert np.array_equal(large.cluster_centers_ * 2.0**-30, small.cluster_centers_)


def test_without_labels_the_inertia_is_estimated_and_old_labels_go():
    model = MiniBatchKMeans(10, random_state=0).fit(DIGITS, sample_weight=3)
    exact = model.inertia_
    model.set_params(compute_labels=False).fit(DIGITS, sample_weight=3)
    assert model.inertia_ == pytest.approx(exact, rel=0.05)
    assert not hasattr(model, "labels_")


def test_a_stream_resumes_from_a_pickle_and_survives_a_bad_batch():
    model = MiniBatchKMeans(10, random_state=0).partial_fit(DIGITS[:500])
    restored = pickle.loads(pickle.dumps(model))
    with pytest.raises(ValueError, match="NaN"):
        restored.partial_fit(DIGITS[:5] * np.nan)
    with pytest.raises(ValueError, match="expecting 64 features"):
        restored.partial_fit(DIGITS[:5, :3])
    for each in (model, restored):
        each.partial_fit(DIGITS[500:])
    assert np.array_equal(restored.cluster_centers_, model.cluster_centers_)


def test_a_stream_goes_on_from_edited_centres_and_keeps_their_dtype():
    model = MiniBatchKMeans(2, init="first").partial_fit(np.float32([[0], [10]]))
    model.cluster_centers_[1] = 100
    model.partial_fit(np.float64([[2], [102]]))
    assert model.cluster_centers_.tolist() == [[1], [101]]
    assert model.cluster_centers_.dtype == np.float32


def test_a_nan_is_found_though_no_batch_would_draw_it():
    X = np.ones((200_000, 2))
    X[123_456, 1] = np.nan
    with pytest.raises(ValueError, match="row 123456, column 1"):
        MiniBatchKMeans(2, compute_labels=False).fit(X)


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({"batch_size": 5}, [30] * 3),
        ({"batch_size": 50, "n_init": 2}, [150] * 2),
        ({"init_size": 77, "n_init": 1}, [77]),
        ({"init_size": 9999, "n_init": 1}, [len(DIGITS)]),
    ],
)
def test_the_number_of_starts_and_the_rows_that_they_see(options, sizes):
    seen = []

    def init(rows, k, random_state):
        seen.append(len(rows))
        return rows[:k]

    MiniBatchKMeans(10, init=init, max_iter=1, **options).fit(DIGITS)
    assert seen == sizes
