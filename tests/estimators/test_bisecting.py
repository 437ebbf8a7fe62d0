import numpy as np
import pytest
import reference
import scipy.sparse
import sklearn.cluster
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

import centra
from centra import BisectingKMeans

DIGITS = load_digits().data
kinds, seeds, dtypes = (
    st.sampled_from(list(KINDS)),
    st.integers(0, 999),
    st.sampled_from([np.float32, np.float64]),
)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(kinds, seeds, st.sampled_from([1, 3, 17]), st.integers(1, 12), st.sampled_from([1, 300]), dtypes)
def test_centres_are_true_means_and_predict_gives_the_labels(kind, seed, d, k, max_iter, dtype):
    X, weights = awkward_rows(kind, seed, 60, d, dtype), np.arange(60) % 3
    model = BisectingKMeans(k, max_iter=max_iter, random_state=seed).fit(X, sample_weight=weights)
    centers, labels = model.cluster_centers_, model.labels_
    assert np.array_equal(model.predict(X), labels)
    assert len(set(labels)) == min(k, len(np.unique(X[weights > 0], axis=0)))
    assert model.inertia_ == pytest.approx(reference.inertia(X, centers, labels, weights), 1e-12, 0)
    for label in set(labels):
        mean = reference.exact_mean(X[labels == label], weights[labels == label])
        np.testing.assert_array_max_ulp(centers[label], mean.astype(dtype))


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@given(kinds, seeds, st.sampled_from([2, 16, 33, 200]), dtypes)
def test_the_screens_for_two_centres_never_change_a_label(form, kind, seed, d, dtype):
    X = awkward_rows(kind, seed, 200, d, dtype)
    centers = X[:2]
    for each in centra.rounds(form(X), 2, init=centers, empty="keep"):
        labels = reference.nearest(X, centers)
        assert np.array_equal(each.labels, labels)
        assert each.sizes.tolist() == np.bincount(labels, minlength=2).tolist()
        centers = each.centers


@pytest.mark.parametrize("strategy", ["biggest_inertia", "largest_cluster"])
@pytest.mark.usefixtures("one_thread")
def test_from_the_same_starts_it_grows_scikit_learns_tree(strategy):
    X = np.random.default_rng(0).random((900, 4))
    options = {
        "init": lambda rows, k, random_state: rows[:k].copy(),
        "tol": 0,
        "bisecting_strategy": strategy,
    }
    ours, theirs = (
        Model(13, **options).fit(X) for Model in (BisectingKMeans, sklearn.cluster.BisectingKMeans)
    )
    assert np.array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert np.array_equal(ours.predict(X[::-1] * 1.1), theirs.predict(X[::-1] * 1.1))


@pytest.mark.usefixtures("one_thread")
def test_inertia_is_within_a_percent_of_scikit_learns():
    X = np.tile(DIGITS, (3, 1))  # enough rows for the first split to start on a sample
    ours, theirs = (
        np.mean([Model(20, random_state=seed).fit(X).inertia_ for seed in range(5)])
        for Model in (BisectingKMeans, sklearn.cluster.BisectingKMeans)
    )
    assert ours <= 1.01 * theirs


def test_more_starts_give_better_splits():
    few, many = (
        np.mean([BisectingKMeans(4, n_init=n, random_state=seed).fit(DIGITS).inertia_ for seed in range(5)])
        for n in (1, 8)
    )
    assert many < few


def test_a_start_on_a_lone_distant_row_survives_the_sample():
    X = np.random.default_rng(0).standard_normal((50_000, 2))
    X[777] = 1e5
    labels = BisectingKMeans(2, init="k-means++", random_state=0).fit(X).labels_
    assert np.flatnonzero(labels == labels[777]).tolist() == [777]


@pytest.mark.parametrize("form", [scipy.sparse.csc_array, scipy.sparse.coo_matrix])
def test_sparse_rows_give_the_dense_model(form):
    dense, sparse = (BisectingKMeans(9, random_state=0).fit(X) for X in (DIGITS, form(DIGITS)))
    assert np.array_equal(sparse.cluster_centers_, dense.cluster_centers_)
    assert np.array_equal(dense.predict(form(DIGITS)), sparse.labels_)


def test_a_tree_deeper_than_pythons_stack_is_fine():
    X = 1.3 ** np.arange(-300.0, 1000)[:, None]
    peel = {"init": lambda rows, k, random_state: rows[-2:], "max_iter": 1}  # takes off one row at a time
    model = BisectingKMeans(1200, **peel).fit(X)
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.labels_[-3:].tolist() == [1197, 1198, 1199]


def test_an_array_is_refused_as_the_start():
    with pytest.raises(ValueError, match="each split needs its own start"):
        BisectingKMeans(2, init=DIGITS[:2]).fit(DIGITS)
