"""scikit-learn's own tests, from the installed package, with centra's names in place of its own."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest
import sklearn.cluster

import centra

NAMES = ["KMeans", "MiniBatchKMeans", "BisectingKMeans", "k_means", "kmeans_plusplus"]

_OWN_INTERNALS = "calls only scikit-learn's private functions, so it would pass without running centra"
EXCLUDED = {
    "test_relocate_empty_clusters": _OWN_INTERNALS,
    "test_minibatch_update_consistency": _OWN_INTERNALS,
    "test_minibatch_reassign": _OWN_INTERNALS,
    "test_euclidean_distance": _OWN_INTERNALS,
    "test_inertia": _OWN_INTERNALS,
    "test_is_same_clustering": _OWN_INTERNALS,
    "test_kmeans_plusplus_sample_candidates": _OWN_INTERNALS,
    "test_kmeans_blas_limited_in_openmp_loop": "spies on the private Lloyd loop",
    "test_kmeans_tol_scaled_by_mean_feature_variance": "reads the private _tol",
    "test_kmeans_plusplus_sparse_int64_indices": "pins a refusal of 64-bit indices, which work here",
    "test_kmeans_init_auto_with_initial_centroids": "reads the private _n_init",
    "test_n_init_auto": "reads the private _n_init",
    "test_minibatch_kmeans_init_size": "reads the private _init_size",
    "test_sample_weight_init": "calls the private _init_centroids",
    "test_sample_weight_zero": "calls the private _init_centroids",
    "test_warning_elkan_1_cluster": "pins a warning about algorithm='elkan', which changes nothing here",
}


@pytest.fixture
def global_random_seed():
    return 42  # scikit-learn's default


@pytest.fixture(params=[np.float32, np.float64])
def global_dtype(request):
    return request.param


def _tests_of(name):
    path = Path(sklearn.cluster.__file__).parent / "tests" / f"{name}.py"
    spec = importlib.util.spec_from_file_location(f"upstream_{name}", path)
    module = importlib.util.module_from_spec(spec)
    with pytest.MonkeyPatch.context() as patch:
        for each in NAMES:
            patch.setattr(sklearn.cluster, each, getattr(centra, each))
        spec.loader.exec_module(module)
    tests = {key: test for key, test in vars(module).items() if key.startswith("test_")}
    return module, {key: staticmethod(test) for key, test in tests.items() if key not in EXCLUDED}


_k_means, _k_means_tests = _tests_of("test_k_means")
_bisect, _bisect_tests = _tests_of("test_bisect_k_means")
TestKMeans = type("TestKMeans", (), _k_means_tests)
TestBisecting = type("TestBisecting", (), _bisect_tests)


def test_the_borrowed_tests_run_centra():
    seen = vars(_k_means) | vars(_bisect)
    assert all(seen[name] is getattr(centra, name) for name in NAMES)
    assert len(_k_means_tests) > 40
    assert len(_bisect_tests) > 8
