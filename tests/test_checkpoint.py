import errno
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import centra
from centra import model_file

X = np.random.default_rng(0).standard_normal((6000, 4))
KILLED_RUN = """
import os, signal, sys
import numpy as np, centra
X = np.random.default_rng(0).standard_normal((6000, 4))
kill = lambda each: each.number == 9 and os.kill(os.getpid(), signal.SIGKILL)
centra.fit(X, 20, random_state=1, checkpoint=sys.argv[1], on_round=kill)
"""


class Killed(BaseException):
    pass


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # hundreds of writes, none of which must outlast a crash
    return tmp_path / "fit.checkpoint"


def fit_until_write(last, monkeypatch, *args, **options):
    """Whether the fit ended before its write number `last`, which kills it."""
    writes, write = iter(range(last - 1)), model_file.write

    def dying_write(*contents):
        write(*contents)
        if next(writes, None) is None:
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(model_file, "write", dying_write)
        try:
            return centra.fit(*args, **options)
        except Killed:
            return None


def assert_same(result, other):
    np.testing.assert_array_equal(result.centers, other.centers, strict=True)
    np.testing.assert_array_equal(result.labels, other.labels)
    assert (result.inertia, result.n_iter, result.converged) == (other.inertia, other.n_iter, other.converged)


def test_a_killed_process_resumes_near_where_it_was(path):
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, path], check=False)
    assert killed.returncode == -signal.SIGKILL
    unbroken, resumed = [], []
    expected = centra.fit(X, 20, random_state=1, on_round=lambda r: unbroken.append((r.number, r.changed)))
    result = centra.fit(
        X, 20, random_state=1, checkpoint=path, on_round=lambda r: resumed.append((r.number, r.changed))
    )
    assert_same(result, expected)
    assert resumed == unbroken[8:]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"init": "random", "n_init": 3, "refine": False},
        {"init": X[:12], "tol": 0},
        {"max_iter": 11},
        {"size_min": 480, "size_max": 520, "refine": False, "max_iter": 20},
        {"metric": "cosine", "sample_weight": np.arange(6000) % 3, "refine": 0.2},
    ],
)
def test_a_fit_killed_again_and_again_ends_as_an_unbroken_one(path, monkeypatch, options):
    options = options | {"random_state": 0}
    kills = 0
    while (result := fit_until_write(7, monkeypatch, X, 12, checkpoint=path, **options)) is None:
        kills += 1
        assert kills < 200, "the fit makes no progress"
    assert kills > 0
    assert_same(result, centra.fit(X, 12, **options))


def test_an_unseeded_fit_goes_on_with_its_own_random_numbers(path, monkeypatch):
    options = {"init": "random", "n_init": 4, "refine": 0.1}
    np.random.seed(3)  # noqa: NPY002
    expected = centra.fit(X, 12, **options)
    np.random.seed(3)  # noqa: NPY002
    assert fit_until_write(5, monkeypatch, X, 12, checkpoint=path, **options) is None
    assert_same(centra.fit(X, 12, checkpoint=path, **options), expected)


def test_a_finished_checkpoint_gives_its_result_with_any_threads_and_memory(path):
    first, rounds = centra.fit(X, 5, random_state=0, checkpoint=path), []
    again = centra.fit(X, 5, random_state=0, checkpoint=path, n_threads=1, memory=0, on_round=rounds.append)
    assert_same(again, first)
    assert not rounds


def changed_cell():
    other = X.copy()
    other[4321, 2] += 1e-9
    return other


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"X": changed_cell()}, "data"),
        ({"X": X[[0, 2, 1, *range(3, 6000)]]}, "data"),
        ({"X": X[:, [1, 0, 2, 3]]}, "data"),
        ({"sample_weight": np.r_[2, np.ones(5999)]}, "weights"),
        ({"n_clusters": 4}, "n_clusters"),
        ({"random_state": 1}, "random_state"),
        ({"init": X[1:4]}, "init"),
        ({"tol": 0}, "tol"),
    ],
)
def test_a_checkpoint_of_another_fit_is_refused_and_kept(path, change, named):
    options = {"X": X, "n_clusters": 3, "random_state": 0, "max_iter": 3, "checkpoint": path}
    options |= {"init": X[:3]} if "init" in change else {}
    centra.fit(**options)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"of another fit .*{named}"):
        centra.fit(**options | change)
    assert path.read_bytes() == before


def test_another_file_is_never_overwritten(path):
    for write in (centra.fit(X, 2, refine=False).save, lambda path: path.write_text("a,b\n")):
        write(path)
        before = path.read_bytes()
        with pytest.raises(ValueError, match="not a centra checkpoint"):
            centra.fit(X, 2, checkpoint=path)
        assert path.read_bytes() == before


def test_a_full_disk_is_named_and_the_last_checkpoint_still_serves(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    options = {"random_state": 0, "refine": False}
    assert fit_until_write(4, monkeypatch, X, 12, checkpoint=path, **options) is None
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match=r"cannot write .*fit\.checkpoint: No space left"):
            centra.fit(X, 12, checkpoint=path, **options)
    assert list(path.parent.iterdir()) == [path]
    assert_same(centra.fit(X, 12, checkpoint=path, **options), centra.fit(X, 12, **options))
