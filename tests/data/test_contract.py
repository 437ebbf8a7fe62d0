"""What every kind of container must do, against the plain float64 reference."""

import numpy as np
import pytest
import reference
from awkward import awkward_rows
from cluster_fixture import client  # noqa: F401

import centra


def read_only(X, _):
    X = X.copy()
    X.flags.writeable = False
    return X


def data_frame(X, _):
    import pandas as pd

    return pd.DataFrame(X)


def sparse_rows(X, _):
    from scipy import sparse

    return sparse.csr_array(X)


def memory_map(X, folder):
    path = folder / f"{len(list(folder.iterdir()))}.npy"
    np.save(path, X)
    return np.load(path, mmap_mode="r")


def dask_array(X, _):
    import dask.array as da

    return da.from_array(X, chunks=(len(X) // 3 + 1, 50))


def dask_frame(X, folder):
    import dask.dataframe as dd

    return dd.from_pandas(data_frame(X, folder), npartitions=3)


#: Each takes an array and a scratch folder.
CONTAINERS = {
    "array": lambda X, _: X,
    "read-only": read_only,
    "fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: np.repeat(X, 2, axis=1)[:, ::2],
    "big-endian": lambda X, _: X.astype(X.dtype.newbyteorder(">")),
    "frame": data_frame,
    "memory map": memory_map,
    "dask array": dask_array,
    "dask frame": dask_frame,
    "sparse": sparse_rows,
}
PROBLEMS = [
    ("noise", 3000, 3, 40, np.float32),
    ("ties", 2500, 12, 9, np.float64),
    ("huge offset", 1500, 70, 33, np.float64),
    ("outlier", 60, 2, 4, np.float64),
]


@pytest.fixture(params=CONTAINERS)
def contain(request, tmp_path):
    if request.param.startswith("dask"):
        request.getfixturevalue("client")
    return lambda X: CONTAINERS[request.param](X, tmp_path)


@pytest.mark.parametrize(("kind", "n", "d", "k", "dtype"), PROBLEMS)
@pytest.mark.parametrize("weighted", [False, True])
def test_a_fit_is_exact_and_the_same_in_any_container(contain, kind, n, d, k, dtype, weighted):
    X = awkward_rows(kind, 0, n, d, dtype)
    weights = np.random.default_rng(1).integers(4, size=n) / 3 if weighted else None
    options = {"sample_weight": weights, "random_state": 0, "max_iter": 4, "refine": False}
    given, before = contain(X), X.copy()
    result, plain = centra.fit(given, k, **options), centra.fit(before, k, **options)

    labels = np.asarray(result.labels)
    np.testing.assert_array_equal(X, before)
    np.testing.assert_array_equal(result.centers, plain.centers, strict=True)
    np.testing.assert_array_equal(labels, reference.nearest(X, result.centers))
    np.testing.assert_array_equal(np.asarray(result.predict(given)), labels)
    np.testing.assert_array_equal(result.sizes, np.bincount(labels, minlength=k))
    assert result.inertia == pytest.approx(reference.inertia(X, result.centers, labels, weights), rel=1e-12)
    assert result.score(given, weights) == pytest.approx(-result.inertia, rel=1e-12)
    distances = np.sqrt(reference.squared_distances(X, result.centers))
    np.testing.assert_allclose(np.asarray(result.transform(given)), distances, rtol=50 * np.finfo(dtype).eps)


def test_centres_are_the_exact_means_after_an_outlier_passes_through(contain):
    X = np.random.default_rng(0).random((400, 2))
    X[7] = 1e15
    *_, last = centra.rounds(contain(X), 3, init=X[:3])
    for cluster, center in enumerate(last.centers):
        np.testing.assert_array_equal(center, reference.exact_mean(X[np.asarray(last.labels) == cluster]))


def test_an_empty_cluster_takes_the_farthest_row(contain):
    X = np.array([[0.0], [1], [20], [21], [30], [39]])
    first = next(centra.rounds(contain(X), 3, init=[[0], [25], [1000]]))
    np.testing.assert_allclose(first.centers.ravel(), [0.5, 71 / 3, 39])


def test_refinement_keeps_the_promises(contain):
    X = awkward_rows("noise", 0, 300, 2)
    plain = centra.fit(contain(X), 12, random_state=0, refine=False)
    refined = centra.fit(contain(X), 12, random_state=0)
    assert refined.inertia < plain.inertia
    np.testing.assert_array_equal(np.asarray(refined.labels), reference.nearest(X, refined.centers))


def test_a_nan_is_named_by_row_and_column(contain):
    X = np.ones((2000, 3))
    X[1717, 2] = np.nan
    with pytest.raises(ValueError, match="NaN at row 1717, column 2"):
        centra.fit(contain(X), 2)
