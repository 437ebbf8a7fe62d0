import tracemalloc

import numpy as np
import pytest
import reference
from awkward import KINDS, awkward_rows
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import centra
from centra.data.opening import open_dataset

PLAIN = {"random_state": 0, "refine": False}


def thinned(X, density, seed=0):
    return X * (np.random.default_rng(seed).random(X.shape) < density)


def documents(n=1500, d=700, dtype=np.float64):
    """Rows of length 1 with a few words each, so that many are equally far from every seed."""
    rng = np.random.default_rng(0)
    X = np.zeros((n, d))
    X[np.arange(n)[:, None], rng.integers(d, size=(n, 4))] = rng.random((n, 4))
    return (X / np.linalg.norm(X, axis=1, keepdims=True)).astype(dtype)


def assert_same_fit(result, expected):
    np.testing.assert_array_equal(result.centers, expected.centers, strict=True)
    np.testing.assert_array_equal(result.labels, expected.labels)
    assert result.inertia == pytest.approx(expected.inertia, rel=1e-12)


@given(
    kind=st.sampled_from(sorted(KINDS)),
    seed=st.integers(0, 1000),
    d=st.sampled_from([1, 5, 8, 21, 530]),
    k=st.sampled_from([1, 3, 32, 35]),
    density=st.sampled_from([0.02, 0.4, 1]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_labels_and_distances_are_those_of_the_dense_rows(kind, seed, d, k, density, dtype):
    both = thinned(awkward_rows(kind, seed, 60 + k, d, dtype), density, seed)
    X, centers = both[:60], both[-k - 2 : -2].copy()
    data, squares = open_dataset(sparse.csr_array(X), k), reference.squared_distances(X, centers)
    np.testing.assert_array_equal(data.labels(centers), squares.argmin(1))
    np.testing.assert_allclose(data.distances(centers), squares.min(1), rtol=1e-13)
    np.testing.assert_allclose(
        data.transform(centers), np.sqrt(squares), rtol=500 * np.finfo(dtype).eps, atol=2e-45
    )


def test_values_beyond_float32_keep_their_labels():
    X = thinned(awkward_rows("noise", 0, 80, 20), 0.3)
    for scale in (1e100, 1e-100):
        labels = open_dataset(sparse.csr_array(X * scale), 5).labels(X[:5] * scale)
        np.testing.assert_array_equal(labels, reference.nearest(X * scale, X[:5] * scale))


def test_within_lists_the_rows_below_their_limits():
    X = thinned(awkward_rows("huge offset", 3, 700, 30), 0.2)
    squares = reference.squared_distances(X, X[:40])
    limits = np.median(squares, axis=1) * (1 + 1e-9)
    pairs = open_dataset(sparse.csr_array(X), 40).within(X[:40].copy(), limits)
    listed = np.full(squares.shape, np.inf)
    for starts in pairs.starts:
        for point in range(40):
            run = slice(*starts[point : point + 2])
            listed[pairs.rows[run], point] = pairs.distances[run]
    np.testing.assert_allclose(listed, np.where(squares < limits[:, None], squares, np.inf), rtol=1e-13)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("init", ["k-means++", "random", "uniform"])
def test_a_fit_has_the_bits_of_the_dense_fit(metric, dtype, init):
    X, weights = documents(dtype=dtype), np.random.default_rng(1).integers(4, size=1500) / 3
    options = {"metric": metric, "init": init, "n_init": 1, "sample_weight": weights, "max_iter": 5, **PLAIN}
    assert_same_fit(centra.fit(sparse.csr_array(X), 9, **options), centra.fit(X, 9, **options))


def test_the_thread_count_changes_no_bit():
    X = sparse.random_array((9000, 3000), density=0.01, rng=0)
    one, three = (centra.fit(X, 40, n_threads=count, max_iter=4, **PLAIN) for count in (1, 3))
    assert_same_fit(one, three)
    assert one.inertia == three.inertia


@pytest.mark.parametrize("dtype", [bool, np.int8, np.int64, np.float32])
@pytest.mark.parametrize(
    "form", ["csr_matrix", "csc_array", "coo_array", "lil_matrix", "dok_array", "bsr_array", "dia_array"]
)
def test_every_format_and_dtype_is_ordinary_input(form, dtype):
    X = thinned(np.random.default_rng(0).integers(9, size=(40, 6)), 0.5).astype(dtype)
    assert_same_fit(centra.fit(getattr(sparse, form)(X), 3, **PLAIN), centra.fit(X, 3, **PLAIN))


@pytest.mark.parametrize("index_dtype", [np.int32, np.int64])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_repeated_and_unsorted_entries_add_up_and_stay_as_given(index_dtype, metric):
    rng = np.random.default_rng(0)
    X = sparse.csr_array((rng.integers(1, 9, 300) / 4, rng.integers(5, size=300), np.arange(0, 301, 6)))
    X.indices, X.indptr = X.indices.astype(index_dtype), X.indptr.astype(index_dtype)
    for array in (X.data, X.indices, X.indptr):
        array.flags.writeable = False
    options = {"metric": metric, **PLAIN}
    assert_same_fit(centra.fit(X, 4, **options), centra.fit(X.toarray(), 4, **options))
    assert X.nnz == 300


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_order_of_a_rows_entries_changes_no_centre(metric):
    X = thinned(awkward_rows("noise", 0, 200, 50), 0.5)
    mirrored = sparse.csr_array(X[:, ::-1])
    falling = sparse.csr_array((mirrored.data, 49 - mirrored.indices, mirrored.indptr), shape=X.shape)
    options = {"metric": metric, **PLAIN}
    assert_same_fit(centra.fit(falling, 4, **options), centra.fit(X, 4, **options))


def test_a_large_offset_costs_no_accuracy():
    X = sparse.csr_array(np.float32(262144) + np.array([[0], [1], [2], [10], [11], [12]], np.float32))
    result = centra.fit(X, 2, init=[[262144], [262156]])
    assert (result.centers.ravel().tolist(), result.inertia) == ([262145, 262155], 4)


def test_a_matrix_without_entries_is_one_point():
    result = centra.fit(sparse.csr_array((5, 3)), 1)
    assert (result.centers.tolist(), result.inertia) == ([[0, 0, 0]], 0)


def test_the_rows_are_never_made_dense():
    X = sparse.random_array((20_000, 20_000), density=5e-4, rng=0, format="csr")
    centra.fit(X[:3000], 4, random_state=0)  # loads the kernels
    tracemalloc.start()
    centra.fit(X, 4, random_state=0).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2 * 8 / 30


@pytest.mark.parametrize(
    ("value", "metric", "message"),
    [
        (np.nan, "euclidean", "NaN at row 1200, column 7"),
        (np.inf, "cosine", "infinity at row 1200, column 7"),
        (1e200, "euclidean", "row 1200, column 7; beyond"),
        (0, "cosine", "row 1200 of X is all zeros"),
    ],
)
def test_an_unusable_row_is_named(value, metric, message):
    X = documents()
    X[1199 + (metric == "cosine") : 1201] = 0
    X[1200, 7] = value
    with pytest.raises(ValueError, match=message):
        centra.fit(sparse.csc_array(X), 2, metric=metric)


def test_malformed_matrices_are_refused():
    X = sparse.csr_array(np.eye(3))
    with pytest.raises(ValueError, match="Complex"):
        centra.fit(X * 1j, 2)
    with pytest.raises(ValueError, match="must be 2-D"):
        centra.fit(sparse.coo_array(np.ones(3)), 2)
    X.indices[1] = 3
    with pytest.raises(ValueError, match="indices must be < 3"):
        centra.fit(X, 2)
