"""Small inputs on which other k-means libraries go wrong. Each case names the check that it must pass."""

import json
import multiprocessing
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import reference
import scipy.sparse
from sklearn.exceptions import ConvergenceWarning

import centra
from centra.data.dense.block import DenseBlock

CASES = json.loads((Path(__file__).parents[1] / "cases" / "hard_inputs.json").read_text())
SEEDS = range(20)


@dataclass
class Case:
    spec: dict

    def __post_init__(self):
        spec = self.spec
        self.expected, self.weights = spec["expected"], spec.get("sample_weight")
        self.params, self.tile = dict(spec["params"]), spec.get("tile", [1, 1])
        if "recipe_code" in spec:
            rows = eval(spec["recipe_code"], {"np": np, "rng": np.random.default_rng(0)})
        else:
            rows = np.tile(np.array(spec["X"], float), self.tile)
        self.X = rows.astype(spec["dtype"])
        if "container" in spec:
            self.X = scipy.sparse.csr_array(self.X)
        if spec.get("container") == "csr_int64":
            self.X.indices, self.X.indptr = self.X.indices.astype(np.int64), self.X.indptr.astype(np.int64)
        if isinstance(self.params.get("init"), list):
            self.params["init"] = np.tile(self.params["init"], (1, self.tile[1]))

    def fit(self, X=None, **changes):
        model = getattr(centra, self.spec.get("estimator", "KMeans"))(**self.params | changes)
        return model.fit(self.X if X is None else X, sample_weight=self.weights)

    def assert_partition(self, labels):
        assert reference.same_partition(labels, np.tile(self.expected["partition"], self.tile[0]))

    def assert_solved_by(self, model):
        self.assert_partition(model.labels_)
        partition, centers = self.expected["partition"], model.cluster_centers_
        wanted = np.tile(self.expected["centers"], (1, self.tile[1])).astype(centers.dtype)
        np.testing.assert_array_max_ulp(centers[model.labels_[: len(partition)]], wanted[partition])
        # The stated inertia is about the true means; rounding those to float32 adds a little.
        rounding = 1e-3 if (wanted[:, :1] != np.array(self.expected["centers"])[:, :1]).any() else 1e-12
        assert model.inertia_ == pytest.approx(self.expected["inertia"], rel=rounding, abs=0)


def check_fit(case):
    case.assert_solved_by(case.fit())


def check_predict(case):
    model = case.fit()
    case.assert_solved_by(model)
    assert np.array_equal(model.predict(case.X), model.labels_)


def check_partition(case):
    try:
        labels = case.fit().labels_
    except ValueError as error:
        if "or_error" not in case.expected or "rescale" not in str(error):
            raise
    else:
        case.assert_partition(labels)


def check_transform(case):
    assert case.fit().transform(case.X).min(axis=1).tolist() == case.expected["min_distance"]


def check_error(case):
    with pytest.raises(ValueError, match=r"sample_weight|NaN at row 2|n_clusters=4"):
        case.fit()


def check_dups(case):
    with pytest.warns(ConvergenceWarning, match="duplicate"):
        model = case.fit()
    assert model.inertia_ == 0
    assert {*map(tuple, model.cluster_centers_)} == {*map(tuple, case.X)}
    assert model.n_iter_ < 5


def check_warns(case):
    assert case.fit().converged_ is False
    assert case.fit(max_iter=300).converged_ is True


def check_readonly(case):
    case.X.setflags(write=False)
    model = case.fit()
    model.cluster_centers_.setflags(write=False)
    case.assert_solved_by(model)
    assert np.array_equal(model.predict(case.X), model.labels_)
    assert np.array_equal(model.transform(case.X).argmin(axis=1), model.labels_)
    assert model.score(case.X) == -model.inertia_


def check_unchanged(case):
    before = case.X.tobytes()
    case.fit()
    assert case.X.tobytes() == before


def check_dtype(case):
    for fitted, given in [(np.float32, np.float64), (np.float64, np.float32)]:
        model = case.fit(case.X.astype(fitted))
        case.assert_solved_by(model)
        assert np.array_equal(model.predict(case.X.astype(given)), model.labels_)


def check_k_used(case):
    for seed in SEEDS:
        assert len(set(case.fit(random_state=seed).labels_)) == case.expected["distinct_labels"]


def _peak_bytes(call):
    call()  # compiling allocates too
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def check_stepcost(case):
    """Work is counted rather than timed: the rows measured, and the memory for any table of all rows."""
    measured, distances = [], DenseBlock.distances

    def counted(block, *args):
        measured.append(block.n_samples)
        return distances(block, *args)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DenseBlock, "distances", counted)
        n_steps = case.fit().n_steps_
    assert n_steps == len(case.X) // 1024
    assert n_steps * 1024 <= sum(measured) <= 2 * n_steps * 1024
    # Labels take 4 bytes a row. Probabilities to draw by, as scikit-learn builds at each step, would take 8.
    small = _peak_bytes(lambda: case.fit(case.X[:10_000], max_iter=40))
    assert _peak_bytes(case.fit) < small + 6 * len(case.X)


def check_scale(case):
    assert np.array_equal(case.fit().labels_, case.fit(case.X * 2.0**-12).labels_)


def check_bisect_dups(case):
    for seed in SEEDS:
        with pytest.warns(ConvergenceWarning, match="duplicate"):
            assert case.fit(random_state=seed).inertia_ == 0


def check_grid(case):
    blobs = case.X.reshape(49, 20, 2)
    planted = ((blobs - blobs.mean(axis=1, keepdims=True)) ** 2).sum()
    assert max(case.fit(random_state=seed).inertia_ for seed in SEEDS) <= 1.01 * planted


def check_sweep(case):
    inertias = [each.inertia for each in centra.choose_k(case.X, range(1, 41), **case.params).evidence]
    assert len(inertias) == 40
    assert (np.diff(inertias) <= 0).all()


def check_seeds(case):
    for seed in SEEDS:
        case.assert_solved_by(case.fit(random_state=seed))


def check_pp_list(case):
    centers, _ = centra.kmeans_plusplus(case.spec["X"], **case.params)
    assert sorted(centers.tolist()) == case.expected["centers"]


def check_memory(case):
    # Kernels allocate nothing, so tracemalloc sees every array.
    limit = {"peak_memory": case.X.nbytes + 128 * len(case.X), "elkan_memory": 30e6}[case.spec["id"]]
    assert _peak_bytes(case.fit) <= limit


def check_threads(case):
    one, two = case.fit(n_threads=1), case.fit(n_threads=2)
    assert one.cluster_centers_.tobytes() == two.cluster_centers_.tobytes()
    assert np.array_equal(one.labels_, two.labels_)
    assert one.inertia_ == two.inertia_


def check_fork(case):
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system cannot fork")
    X = np.tile(case.X, (40, 1))  # enough rows to wake the second thread
    inertia = case.fit(X, n_threads=2).inertia_

    def refit():
        assert case.fit(X, n_threads=2).inertia_ == inertia

    child = multiprocessing.get_context("fork").Process(target=refit, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("spec", CASES, ids=lambda spec: spec["id"])
def test_hard_input(spec):
    globals()[f"check_{spec['check']}"](Case(spec))
