"""Any two of the options work together, or are refused with the reason."""

import itertools

import numpy as np
import pytest
import reference
from awkward import awkward_rows
from cluster_fixture import client  # noqa: F401
from scipy import sparse

import centra

N, K = 600, 5
SETTINGS = {
    "weights": {"sample_weight": np.arange(N) % 3 + 0.5},
    "cosine": {"metric": "cosine"},
    "size limits": {"size_min": 110, "size_max": 130},
    "refinement": {"refine": True},
    "restarts": {"n_init": 3},
    "small budget": {"memory": "10kB"},
}
CONTAINERS = ("sparse", "memory map", "dask")
OPTIONS = [*SETTINGS, *CONTAINERS, "one feature", "checkpoint", "saved model"]
PAIRS = [pair for pair in itertools.combinations(OPTIONS, 2) if not set(pair) <= set(CONTAINERS)]


def contained(X, pair, folder, request):
    if "dask" in pair:
        import dask.array

        request.getfixturevalue("client")
        return dask.array.from_array(X, chunks=(250, -1))
    if "memory map" in pair:
        np.save(folder / "rows.npy", X)
        return np.load(folder / "rows.npy", mmap_mode="r")
    return sparse.csr_array(X) if "sparse" in pair else X


@pytest.mark.filterwarnings("ignore::centra.fitting.FewDistinctRowsWarning")  # one feature has two directions
@pytest.mark.parametrize("pair", PAIRS, ids=" + ".join)
def test_a_pair_gives_what_a_plain_array_does(pair, tmp_path, request):
    X = awkward_rows("noise", 0, N, 1 if "one feature" in pair else 4)
    options = {"refine": False, "random_state": 0}
    for name in pair:
        options |= SETTINGS.get(name, {})
    given = contained(X, pair, tmp_path, request)
    if pair == ("size limits", "dask"):
        with pytest.raises((TypeError, ValueError), match="Dask"):
            centra.fit(given, K, **options)
        return
    result = centra.fit(given, K, checkpoint=tmp_path / "notes" if "checkpoint" in pair else None, **options)
    if "saved model" in pair:
        result.save(tmp_path / "model.npz")
        result = centra.load(tmp_path / "model.npz")

    rows = X / np.linalg.norm(X, axis=1, keepdims=True) if "cosine" in pair else X
    labels, nearest = np.asarray(result.labels), reference.nearest(rows, result.centers)
    np.testing.assert_allclose(
        result.centers, centra.fit(X, K, **options | {"memory": None}).centers, atol=1e-12
    )
    np.testing.assert_array_equal(np.asarray(result.predict(given)), nearest)
    assert result.inertia == pytest.approx(
        reference.inertia(rows, result.centers, labels, options.get("sample_weight"))
    )
    if "size limits" in pair:
        assert 110 <= np.bincount(labels).min() <= np.bincount(labels).max() <= 130
    else:
        np.testing.assert_array_equal(labels, nearest)
