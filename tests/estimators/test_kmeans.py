import numpy as np
import pytest
import reference
import sklearn.cluster
from cluster_fixture import loopback_cluster
from sklearn.datasets import load_iris

import centra
from centra import KMeans, k_means, kmeans_plusplus

X = load_iris().data


@pytest.mark.usefixtures("one_thread")
def test_from_one_start_it_is_scikit_learns_lloyd():
    ours, theirs = (Model(3, init=X[:3], tol=0).fit(X) for Model in (KMeans, sklearn.cluster.KMeans))
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.n_iter_ == theirs.n_iter_
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    np.testing.assert_allclose(ours.transform(X), theirs.transform(X))
    assert ours.score(X) == pytest.approx(theirs.score(X))


@pytest.mark.parametrize(
    "options",
    [
        {"init": [[0, 0, 0, 0]] * 5 + [[9, 9, 9, 9]], "empty": "keep"},
        {"init": "random", "n_init": 1, "refine": False},
        {"init": "first", "max_iter": 0},
        {"init": "first", "tol": 0.5},
        {"metric": "cosine"},
        {"size_min": 22},
        {"size_max": 27},
    ],
    ids=str,
)
def test_options_reach_the_engine(options):
    model, result = KMeans(6, random_state=1, **options).fit(X), centra.fit(X, 6, random_state=1, **options)
    assert np.array_equal(model.cluster_centers_, result.centers)
    assert np.array_equal(model.labels_, result.labels)
    assert (model.n_iter_, model.converged_) == (result.n_iter, result.converged)
    assert model.inertia_ > 0
    assert model.inertia_ != KMeans(6, random_state=1).fit(X).inertia_


def test_cosine_ignores_the_length_of_new_rows():
    model = KMeans(3, metric="cosine", random_state=0).fit(X)
    stretched = X * 2.0 ** np.arange(-75, 75)[:, None]
    assert np.array_equal(model.predict(stretched), model.labels_)
    cosines = X / np.linalg.norm(X, axis=1, keepdims=True) @ model.cluster_centers_.T
    np.testing.assert_allclose(model.transform(stretched) ** 2, 2 - 2 * cosines, atol=1e-14)


@pytest.mark.parametrize("form", [np.asfortranarray, np.ndarray.tolist, np.int64, np.float32, np.float16])
def test_assigned_centres_are_used_with_or_without_a_fit(form):
    centers = np.array([[7.0, 3, 6, 2], [5, 3, 1, 0]])
    for model in (KMeans(), KMeans(3).fit(X)):
        model.cluster_centers_ = form(centers)
        assert np.array_equal(model.predict(X), reference.nearest(X, centers))
        np.testing.assert_allclose(model.transform(X) ** 2, reference.squared_distances(X, centers))
        assert len(model.get_feature_names_out()) == 2


def test_centres_edited_in_place_are_used_and_checked():
    model = KMeans(3).fit(X)
    model.predict(X)
    model.cluster_centers_[:] = model.cluster_centers_[::-1].copy()
    assert np.array_equal(model.predict(X), 2 - model.labels_)
    model.cluster_centers_[1, 2] = np.nan
    with pytest.raises(ValueError, match="cluster_centers_ contains NaN at row 1, column 2"):
        model.predict(X)


def test_watching_changes_nothing_and_prints_each_rounds_inertia(capsys):
    model = KMeans(2, init=[[0], [1]], verbose=1).fit([[0], [1], [10]])
    assert capsys.readouterr().out.splitlines() == [
        "Initialization complete",
        "Iteration 0, inertia 81.0.",
        "Iteration 1, inertia 21.25.",
        "Iteration 2, inertia 0.5.",
        "Converged at iteration 2: strict convergence.",
        "Final inertia 0.5.",
    ]
    assert model.cluster_centers_.tolist() == [[0.5], [10]]


def test_dask_arrays_give_the_same_model_and_lazy_labels():
    array = pytest.importorskip("dask.array")
    rows, local = array.from_array(X, chunks=(40, 4)), KMeans(3, init=X[:3]).fit(X)
    with loopback_cluster(processes=False):
        spread = KMeans(3, init=X[:3]).fit(rows)
        assert np.array_equal(spread.cluster_centers_, local.cluster_centers_)
        assert isinstance(spread.predict(rows), array.Array)
        assert np.array_equal(spread.predict(rows).compute(), local.labels_)
        assert np.array_equal(spread.transform(rows).compute(), local.transform(X))


def test_k_means_returns_the_estimators_results():
    centers, labels, inertia, n_iter = k_means(
        [[0], [4], [20], [24]], 2, sample_weight=[3, 1, 1, 7], init=[[0], [24]], return_n_iter=True
    )
    assert (centers.tolist(), labels.tolist(), inertia, n_iter) == ([[1], [23.5]], [0, 0, 1, 1], 26, 2)


def test_seeds_are_never_rows_without_weight():
    weights = np.arange(150) % 2
    for seed in range(10):
        centers, indices = kmeans_plusplus(X, 20, sample_weight=weights, random_state=seed)
        assert weights[indices].all()
        assert np.array_equal(centers, X[indices])


def test_more_trials_give_better_seeds():
    def mean_inertia(trials):
        starts = [kmeans_plusplus(X, 8, n_local_trials=trials, random_state=seed)[0] for seed in range(20)]
        return np.mean([reference.squared_distances(X, start).min(axis=1).sum() for start in starts])

    assert mean_inertia(20) < 0.8 * mean_inertia(1)
