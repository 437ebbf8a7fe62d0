"""One seed gives one result, and centra is safe inside other programs."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from awkward import awkward_rows

import centra
from centra.data.threads import default_threads

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

#: Needs two small kernels, and prints the labels and whether it had to compile.
PREDICT = """
import numpy as np
from centra.clustering import predict
from centra.kernels.jit import on_first_compile
with on_first_compile(lambda: print("compiled")):
    print(predict(np.array([[0.0], [10]]), np.array([[9.0], [1]]), "euclidean", None))
"""


def start(code, **env):
    return subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | env, stdout=subprocess.PIPE, text=True
    )


def output(process):
    text, _ = process.communicate(timeout=300)
    assert process.returncode == 0
    return text


def fingerprint(result):
    return result.centers.tobytes(), result.labels.tobytes(), result.inertia, result.n_iter


@pytest.mark.parametrize(
    ("n", "d", "k"), [(150_000, 3, 40), (40_000, 12, 30), (9_000, 130, 260), (3_000, 10, 40)]
)
def test_any_thread_count_gives_the_same_bits(n, d, k):
    X, weights = awkward_rows("noise", 0, n, d, np.float32), np.random.default_rng(0).random(n)
    options = {"sample_weight": weights, "random_state": 1, "tol": 1e-2, "refine": 0.1, "n_init": 2}
    assert len({fingerprint(centra.fit(X, k, n_threads=threads, **options)) for threads in (1, 2, 7)}) == 1


def test_concurrent_callers_do_not_disturb_each_other():
    X = awkward_rows("noise", 0, 20_000, 100, np.float32)

    def run(seed):
        return fingerprint(centra.fit(X, 40, random_state=seed % 2, max_iter=5, n_threads=3))

    with ThreadPoolExecutor(6) as callers:
        assert list(callers.map(run, range(12))) == [run(0), run(1)] * 6


def test_thread_limits_are_followed(monkeypatch):
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        assert default_threads() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert default_threads() == 1


@posix_only
def test_a_forked_child_can_use_threads_again():
    code = """
import os, threading, numpy as np, centra
X = np.random.default_rng(0).random((200_000, 4))
fit = lambda: centra.fit(X, 20, init="first", max_iter=3, n_threads=2).inertia
expected = fit()
if (child := os.fork()) == 0:
    os._exit(int(fit() != expected or threading.active_count() < 2))
print(os.waitpid(child, 0)[1])
"""
    assert output(start(code)) == "0\n"


@posix_only
def test_ctrl_c_stops_a_fit_within_a_second():
    process = start("""
import numpy as np, centra
X = np.random.default_rng(0).random((300_000, 256), np.float32)
centra.fit(X[:3000], 500, init="first", max_iter=2)
try:
    print("ready", flush=True)
    centra.fit(X, 30_000, init="first", n_threads=2)
except KeyboardInterrupt:
    print("stopped", flush=True)
""")
    assert process.stdout.readline() == "ready\n"
    time.sleep(1.5)
    process.send_signal(signal.SIGINT)
    sent = time.monotonic()
    assert process.stdout.readline() == "stopped\n"
    assert time.monotonic() - sent < 1
    output(process)


def test_two_cold_processes_share_a_cache_that_survives_damage(tmp_path):
    cache = {"CENTRA_CACHE_DIR": str(tmp_path)}
    for process in [start(PREDICT, **cache) for _ in range(2)]:
        assert output(process).endswith("[1 0]\n")
    assert output(start(PREDICT, **cache)) == "[1 0]\n"
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert output(start(PREDICT, **cache)) == "compiled\n[1 0]\n"


def test_an_install_is_never_written_to_and_a_changed_callee_is_noticed(tmp_path):
    copy = shutil.copytree(Path(centra.__file__).parent, tmp_path / "site" / "centra")
    files = set(copy.rglob("*"))
    env = {"PYTHONPATH": str(copy.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    (tmp_path / "file").touch()  # nobody, not even root, can make a folder inside a file
    assert (
        output(start(PREDICT, CENTRA_CACHE_DIR=str(tmp_path / "file" / "cache"), **env))
        == "compiled\n[1 0]\n"
    )
    assert set(copy.rglob("*")) == files

    output(start(PREDICT))
    assert output(start(PREDICT, **env)) == "[1 0]\n"
    with (copy / "kernels" / "simd" / "vector_type.py").open("a") as source:
        source.write(f"# {tmp_path}\n")
    assert output(start(PREDICT, **env)) == "compiled\n[1 0]\n"


def test_a_fit_does_not_import_the_heavy_libraries():
    code = """
import sys, centra
centra.fit([[0, 0], [1, 1], [5, 5]], 2)
print({"sklearn", "polars"} & set(sys.modules))
"""
    assert output(start(code)) == "set()\n"
