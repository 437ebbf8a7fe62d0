"""The estimators inside scikit-learn's machinery."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import reference
import sklearn
import sklearn.cluster
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from centra import BisectingKMeans, KMeans, MiniBatchKMeans
from centra.fitting import FewDistinctRowsWarning

IRIS = load_iris(as_frame=True).data
X = np.ascontiguousarray(IRIS)
every_estimator = pytest.mark.parametrize("Estimator", [KMeans, MiniBatchKMeans, BisectingKMeans])

_SAME_AS_SCIKIT_LEARN = "random draws differ between weighted and repeated rows"
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": _SAME_AS_SCIKIT_LEARN,
    "check_sample_weight_equivalence_on_sparse_data": _SAME_AS_SCIKIT_LEARN,
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [KMeans(), MiniBatchKMeans(), BisectingKMeans()],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
    xfail_strict=False,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@every_estimator
@pytest.mark.usefixtures("one_thread")
def test_takes_every_parameter_with_the_same_default_and_gives_every_attribute(Estimator):
    theirs = getattr(sklearn.cluster, Estimator.__name__)()
    assert theirs.get_params().items() <= Estimator().get_params().items()
    public = {name for name in dir(theirs.fit(IRIS)) if not name.startswith("_")}
    assert public <= set(dir(Estimator().fit(IRIS)))


@every_estimator
def test_grid_search_over_a_pipeline_gives_the_same_scores_in_two_processes(Estimator):
    pipeline = make_pipeline(StandardScaler(), Estimator(random_state=0))
    grid = {f"{Estimator.__name__.lower()}__n_clusters": [2, 5]}
    folds = KFold(2, shuffle=True, random_state=0)
    alone, together = (
        GridSearchCV(pipeline, grid, cv=folds, n_jobs=jobs, error_score="raise").fit(X) for jobs in (1, 2)
    )
    assert list(together.best_params_.values()) == [5]
    assert together.cv_results_["mean_test_score"].tolist() == alone.cv_results_["mean_test_score"].tolist()


@every_estimator
def test_weights_are_routed_through_a_pipeline(Estimator):
    weights = np.arange(150.0)
    with sklearn.config_context(enable_metadata_routing=True):
        model = Estimator(3, random_state=0).set_fit_request(sample_weight=True)
        pipeline = make_pipeline(model.set_score_request(sample_weight=True)).fit(X, sample_weight=weights)
        score = pipeline.score(X, sample_weight=weights)
    centers = model.cluster_centers_
    assert model.inertia_ == pytest.approx(reference.inertia(X, centers, model.labels_, weights))
    assert -score == pytest.approx(reference.inertia(X, centers, reference.nearest(X, centers), weights))


@every_estimator
@pytest.mark.parametrize(("library", "Frame"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)])
def test_set_output_gives_frames_with_a_column_a_cluster(Estimator, library, Frame):
    model = Estimator(2, random_state=0).set_output(transform=library)
    frame = Frame(IRIS.to_dict("list"))
    for distances in (model.fit_transform(frame), model.transform(frame)):
        assert isinstance(distances, Frame)
        assert list(distances.columns) == [f"{Estimator.__name__.lower()}{label}" for label in (0, 1)]
        np.testing.assert_allclose(
            distances.to_numpy() ** 2, reference.squared_distances(X, model.cluster_centers_)
        )


@every_estimator
def test_column_names_are_checked_and_forgotten_at_the_next_fit(Estimator):
    check_dataframe_column_names_consistency(Estimator.__name__, Estimator(2))
    model = Estimator(2).fit(IRIS)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X), "feature_names_in_")


@every_estimator
def test_a_pickled_model_predicts_its_labels(Estimator):
    model = Estimator(5, random_state=0).fit(X)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.labels_)


@every_estimator
def test_a_failed_fit_leaves_the_last_model_whole(Estimator):
    model = Estimator(3, random_state=0)
    broken = pd.DataFrame({"a": [1, 2, np.nan, 4]})
    with pytest.raises(ValueError, match="NaN at row 2, column 0"):
        model.fit(broken)
    with pytest.raises(NotFittedError):
        model.predict(X)
    model.fit(IRIS)
    with pytest.raises(ValueError, match="NaN"):
        model.fit(broken)
    assert np.array_equal(model.predict(IRIS), model.labels_)


@every_estimator
@pytest.mark.parametrize("category", [ConvergenceWarning, FewDistinctRowsWarning])
@pytest.mark.parametrize("init", ["k-means++", "random", "uniform", "first"])
def test_too_few_distinct_rows_warn_and_invent_no_centre(Estimator, category, init):
    rows = np.repeat([[0.1, 7], [0.3, 2], [0.7, 1]], 7, axis=0)
    with pytest.warns(category, match=r"distinct clusters \(3\)"):
        model = Estimator(5, init=init, random_state=0).fit(rows)
    assert {*map(tuple, model.cluster_centers_)} == {*map(tuple, rows)}
    assert model.inertia_ == 0
    assert np.array_equal(model.predict(rows), model.labels_)


@every_estimator
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_one_seed_gives_the_same_bits_at_any_thread_count(Estimator, dtype):
    rows = np.random.default_rng(0).standard_normal((12_000, 96)).astype(dtype)
    one, three = (Estimator(12, random_state=0, max_iter=5, n_threads=n).fit(rows) for n in (1, 3))
    assert one.cluster_centers_.tobytes() == three.cluster_centers_.tobytes()
    assert np.array_equal(one.labels_, three.labels_)
    assert one.inertia_ == three.inertia_


@every_estimator
@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda rows: np.repeat(rows, 2, 1)[:, ::2],
        np.uint8,
    ],
    ids=["fortran", "list", "frame", "strided", "bytes"],
)
def test_any_form_of_the_rows_gives_the_same_model(Estimator, form):
    rows = (X * 10).round()
    plain, other = (Estimator(4, random_state=0).fit(each) for each in (rows, form(rows)))
    assert np.array_equal(other.cluster_centers_, plain.cluster_centers_)
    assert np.array_equal(other.predict(form(rows)), plain.labels_)


BAD_OPTIONS = {
    "n_clusters": [0, 2.5, "3", None, 151],
    "init": ["best", None],
    "n_init": [0, "many"],
    "max_iter": [-1, 1.5, True],
    "tol": [-1, np.nan],
    "verbose": [-1, "yes"],
    "random_state": [-1, "seed"],
    "n_threads": [0],
    "copy_x": ["no"],
    "algorithm": ["fast"],
    "metric": ["manhattan"],
    "bisecting_strategy": ["widest"],
    "batch_size": [0, 0.5],
    "compute_labels": ["no"],
    "max_no_improvement": [-1],
    "init_size": [0],
    "reassignment_ratio": [-0.1],
}


@every_estimator
def test_a_bad_option_is_named(Estimator):
    for name in BAD_OPTIONS.keys() & Estimator().get_params().keys():
        for value in BAD_OPTIONS[name]:
            with pytest.raises((ValueError, TypeError), match=name):
                Estimator(**{name: value}).fit(X)
