import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics

from centra import silhouette_score
from centra.quality.silhouette.score import mean_silhouette


def blobs(n_rows, n_features, k, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.append([0, 1], rng.choice(k, n_rows - 2, p=rng.dirichlet(np.ones(k)))))
    return rng.normal(size=(n_rows, n_features)) + 2 * rng.normal(size=(k, n_features))[labels], labels


def from_differences(X, labels):
    """scikit-learn's score of distances that no offset can spoil."""
    return metrics.silhouette_score(cdist(X, X), labels, metric="precomputed")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.integers(42, 700), st.sampled_from([1, 2, 3, 17, 47, 48, 130]), st.integers(2, 40), st.integers(0, 99)
)
def test_equals_scikit_learn_for_any_shape(n_rows, n_features, k, seed):
    X, labels = blobs(n_rows, n_features, k, seed)
    assert silhouette_score(X, labels) == pytest.approx(metrics.silhouette_score(X, labels), abs=1e-6)


def test_matches_a_worked_example():
    expected = ((10 - 1) / 10 + (9 - 1) / 9 + 0) / 3  # the lone row scores 0
    assert silhouette_score([[0], [1], [10]], ["a", "a", "b"]) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("n_features", [2, 100])
@pytest.mark.parametrize(("dtype", "offset"), [(np.float64, 1e12), (np.float32, 1e5)])
def test_keeps_its_accuracy_far_from_the_origin(dtype, offset, n_features):
    X, labels = blobs(300, n_features, 4)
    X = (X + offset).astype(dtype)
    assert silhouette_score(X, labels) == pytest.approx(from_differences(X, labels), abs=1e-6)


@pytest.mark.parametrize("n_features", [2, 100])
@pytest.mark.parametrize("distance", [1e9, 1e45])
@pytest.mark.parametrize("label", [0, 9])
def test_a_distant_row_does_not_blur_the_near_ones(distance, label, n_features):
    X, labels = blobs(300, n_features, 4)
    X[0], labels[0] = distance, label
    assert silhouette_score(X, labels) == pytest.approx(from_differences(X, labels), abs=1e-6)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_does_not_depend_on_the_unit(unit):
    X, labels = blobs(200, 5, 3)
    assert silhouette_score(X * unit, labels) == pytest.approx(from_differences(X, labels), abs=1e-6)


def test_repeated_rows_of_many_equal_values_cause_no_drift():
    rng = np.random.default_rng(0)
    X = np.repeat(0.1 * rng.integers(2, size=(6, 3000)), 40, axis=0)
    labels = np.repeat([0, 0, 1, 1, 1, 2], 40)
    assert silhouette_score(X, labels) == pytest.approx(from_differences(X, labels), abs=1e-6)


def test_identical_rows_score_zero():
    assert silhouette_score(np.ones((6, 2)), [0, 0, 0, 1, 1, 1]) == 0


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.coo_array,
        np.ndarray.tolist,
        lambda X: X.astype(np.int8),
        lambda X: X.astype(np.float16),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    ],
)
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
def test_takes_any_kind_of_array(convert, metric):
    X, labels = blobs(150, 6, 3)
    X = X.round()
    X[3] = 0
    expected = metrics.silhouette_score(X, labels, metric=metric)
    assert silhouette_score(convert(X), labels, metric=metric) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "minkowski", "p": 3},
        {"metric": "chebyshev"},
        {"metric": lambda a, b: abs(a[0] - b[0])},
        {"sample_size": 40, "random_state": 7},
    ],
)
def test_takes_scikit_learns_options(options):
    X, labels = blobs(80, 4, 3)
    expected = metrics.silhouette_score(X, labels, **options)
    assert silhouette_score(X, labels, **options) == pytest.approx(expected, abs=1e-6)


def test_takes_precomputed_distances_of_more_than_one_strip():
    X, labels = blobs(1200, 3, 4)
    expected = metrics.silhouette_score(X, labels)
    assert silhouette_score(cdist(X, X), labels, metric="precomputed") == pytest.approx(expected, abs=1e-9)


def test_weighted_score_follows_its_definition():
    X, labels = blobs(200, 3, 3)
    weights = np.random.default_rng(1).uniform(0.1, 5, 200)
    scores = []
    for row, distances in enumerate(cdist(X, X)):
        groups = [(labels == label) & (np.arange(200) != row) for label in range(3)]
        means = [np.average(distances[group], weights=weights[group]) for group in groups]
        own = means.pop(labels[row])
        scores.append((min(means) - own) / max(min(means), own))
    found = mean_silhouette(X, labels, weights, "euclidean", None)
    assert found == pytest.approx(np.average(scores, weights=weights), abs=1e-6)


def test_thread_count_changes_no_bit():
    X, labels = blobs(4000, 10, 3)
    assert silhouette_score(X, labels, n_threads=1) == silhouette_score(X, labels, n_threads=2)


@pytest.mark.parametrize("k", [2, 1000])
def test_memory_grows_with_the_rows_alone(k):
    X, labels = blobs(8000, 2, k)
    silhouette_score(X[:50], np.arange(50) % 2)  # compiles
    tracemalloc.start()
    silhouette_score(X, labels)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * len(X)


@pytest.mark.parametrize(
    ("X", "labels", "options", "message"),
    [
        (np.eye(3), [0, 0, 0], {}, "Number of labels is 1"),
        (np.eye(3), [0, 1, 2], {}, "Number of labels is 3"),
        (np.eye(3), [0, 1], {}, "each of the 3 rows"),
        (np.eye(3), [0, 1, np.nan], {}, "NaN in row 2"),
        ([[0], [np.nan], [2]], [0, 1, 1], {}, "NaN"),
        (np.eye(3), [0, 1, 1], {"metric": "precomputed"}, "diagonal"),
        (np.zeros((3, 2)), [0, 1, 1], {"metric": "precomputed"}, "square"),
        (np.eye(3), [0, 1, 1], {"metric": "nearness"}, "nearness"),
        (np.eye(3), [0, 1, 1], {"sample_size": 0}, "sample_size"),
    ],
)
def test_names_what_is_wrong_with_the_input(X, labels, options, message):
    with pytest.raises(ValueError, match=message):
        silhouette_score(X, labels, **options)


@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_missing_text_label_is_named_by_its_row(missing):
    with pytest.raises(ValueError, match="in row 2"):
        silhouette_score(np.eye(4), np.array(["a", "b", missing, "a"], dtype=object))


def test_agrees_with_scikit_learn_on_a_great_many_pairs():
    X, labels = np.random.default_rng(0).normal(size=(1500, 3)), np.arange(1500) // 2
    assert silhouette_score(X, labels) == pytest.approx(metrics.silhouette_score(X, labels), abs=1e-6)
