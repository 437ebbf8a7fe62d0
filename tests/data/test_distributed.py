import os
import pickle
import signal
import socket
import sys

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import reference
from cluster_fixture import client, loopback_cluster  # noqa: F401

import centra
from centra.algorithms.seeding import sampled
from centra.data.dask import dataset as dask_dataset
from centra.data.dask.scheduler import connected
from centra.data.opening import open_dataset

X = np.random.default_rng(0).standard_normal((9000, 12))
OPTIONS = {"random_state": 0, "max_iter": 12, "refine": False}


def assert_same(result, other):
    np.testing.assert_array_equal(result.centers, other.centers, strict=True)
    np.testing.assert_array_equal(np.asarray(result.labels), other.labels)
    assert (result.inertia, result.n_iter) == (other.inertia, other.n_iter)


def test_without_a_cluster_predict_is_lazy_and_fit_says_what_to_do():
    model, seen = centra.fit(X, 5, **OPTIONS), []
    rows = da.from_array(X, chunks=((4000, 0, 5000), 5)).map_blocks(lambda c: seen.append(1) or c, meta=X)
    labels, distances = model.nearest(rows)
    assert not seen
    assert labels.chunks == ((4000, 0, 5000),)
    np.testing.assert_array_equal(labels.compute(), model.labels, strict=True)
    np.testing.assert_array_equal(distances.compute(), model.nearest(X)[1])
    with pytest.raises(ValueError, match="no cluster is active"):
        centra.fit(rows, 5)


def test_a_lazy_prediction_names_a_bad_row_by_its_place_in_the_whole():
    bad = X.copy()
    bad[7000, 3] = np.inf
    with pytest.raises(ValueError, match="infinity at row 7000, column 3"):
        centra.fit(X, 2, **OPTIONS).predict(da.from_array(bad, chunks=(2000, -1))).compute()


def test_a_killed_worker_changes_nothing():
    import psutil

    expected, seen = [], []
    local = centra.fit(X, 30, on_round=lambda each: expected.append(each.changed), **OPTIONS)
    with loopback_cluster(processes=True) as cluster:

        def kill_a_holder(each):
            seen.append(each.changed)
            if each.number == 4:
                (holder, *_), *_ = cluster.who_has(each._data.parts).values()
                victims.append(cluster.run(os.getpid)[holder])
                os.kill(victims[0], signal.SIGKILL)

        victims, family = [], [psutil.Process(), *psutil.Process().children(recursive=True)]
        ports = [port for each in family for port in each.net_connections() if port.status == "LISTEN"]
        assert {port.laddr.ip for port in ports} == {"127.0.0.1"}
        assert_same(
            centra.fit(da.from_array(X, chunks=(1000, -1)), 30, on_round=kill_a_holder, **OPTIONS), local
        )
        assert victims[0] not in cluster.run(os.getpid).values()
    assert seen == expected


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("centra.data.dask.scheduler._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with (
            pytest.raises(ValueError, match=f"cannot reach a Dask scheduler at {address}"),
            connected(address),
        ):
            pass


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"centra\[dask\]"):
        centra.fit(da.from_array(X), 2)


@pytest.mark.usefixtures("client")
class TestOnACluster:
    @pytest.mark.parametrize(("dtype", "metric"), [(np.float16, "cosine"), (np.uint8, "euclidean")])
    def test_uneven_chunks_and_lazy_weights_give_the_local_bits(self, dtype, metric):
        rows, weights = np.abs(X * 40).astype(dtype), np.r_[np.zeros(5000), np.arange(4000) / 7]
        lazy = da.from_array(rows, chunks=((1, 0, 4700, 30, 30, 4239), 7))
        options = OPTIONS | {"metric": metric, "max_iter": 4}
        result = centra.fit(lazy, 6, sample_weight=da.from_array(weights, chunks=777), memory=0, **options)
        assert isinstance(result.labels, da.Array)
        assert_same(result, centra.fit(rows, 6, sample_weight=weights, **options))

    def test_sampled_seeding_and_sums_added_on_the_workers_give_the_local_bits(self, monkeypatch):
        monkeypatch.setattr(sampled, "_MOST_ROWS", 0)
        monkeypatch.setattr(sampled, "_SHORT_DRAWS", 256)
        monkeypatch.setattr(dask_dataset, "_FAN_IN", 2)
        monkeypatch.setattr("centra.data.dask.arrays._JOINED_BYTES", (1, 1))
        options = OPTIONS | {"max_iter": 3}
        assert_same(
            centra.fit(da.from_array(X, chunks=(2000, -1)), 8, **options), centra.fit(X, 8, **options)
        )

    def test_a_copied_part_counts_changes_as_the_original_does(self):
        data, centers = open_dataset(da.from_array(X), 7), X[:7].copy()
        moved = data.assign(centers).ledger.means
        copy = pickle.loads(pickle.dumps(data.parts[0].result()))
        changed = np.count_nonzero(reference.nearest(X, centers) != reference.nearest(X, moved))
        # Twice, as when the answer is lost and the task runs again.
        assert [copy.assign(data._asker, moved, centers).changed for _ in range(2)] == [changed] * 2

    def test_the_estimator_takes_a_frame_and_keeps_its_labels_lazy(self):
        frame = pd.DataFrame({"a": X[:, 0], "b": pd.array(np.arange(9000) % 5, "Int64")})
        lazy = dd.from_pandas(frame, npartitions=4).query("a > 0")
        model = centra.KMeans(3, **OPTIONS).fit(lazy)
        expected = centra.KMeans(3, **OPTIONS).fit(frame.query("a > 0"))
        assert list(model.feature_names_in_) == ["a", "b"]
        for labels in (model.labels_, model.predict(lazy)):
            np.testing.assert_array_equal(labels.compute(), expected.labels_)

    def test_a_checkpoint_moves_from_the_cluster_to_one_machine(self, tmp_path):
        def stop(each):
            if each.number == 4:
                raise InterruptedError

        options = OPTIONS | {"init": "random", "n_init": 1, "checkpoint": tmp_path / "fit"}
        with pytest.raises(InterruptedError):
            centra.fit(da.from_array(X, chunks=(3000, -1)), 6, on_round=stop, **options)
        assert_same(centra.fit(X, 6, **options), centra.fit(X, 6, **options | {"checkpoint": None}))

    @pytest.mark.parametrize(
        ("rows", "weights", "message"),
        [
            (da.ones(5), None, "must be 2-D"),
            (da.ones((5, 2), dtype=complex), None, "Complex"),
            (dd.from_pandas(pd.DataFrame({"a": [1, 2], "b": ["x", "y"]})), None, "column 'b' holds"),
            (da.ones((5, 2)), da.from_array(np.array([1, 1, 1, -2, 1]), chunks=2), "-2.0 at row 3"),
            (da.ones((5, 2)), da.ones(4), "X has 5 rows"),
        ],
    )
    def test_bad_input_is_named(self, rows, weights, message):
        with pytest.raises(ValueError, match=message):
            centra.fit(rows, 2, sample_weight=weights)
