"""Runs each contender in a process of its own, with the best BLAS that it can have."""

import importlib
import inspect
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

HAS_AVX512 = np._core._multiarray_umath.__cpu_features__.get("AVX512BW", False)
#: faiss bundles an OpenBLAS that does not know recent processors and falls back to a slow kernel.
FAISS_ENV = {"OPENBLAS_CORETYPE": "SkylakeX"} if HAS_AVX512 else {}
AVX2_ENV = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}
_UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")


def environment(extra=None):
    return {name: value for name, value in os.environ.items() if name not in _UNSET} | (extra or {})


def in_process(function, *args, env=None):
    """Call a benchmark script's top-level function in a new interpreter. JSON goes both ways."""
    call = json.dumps([Path(inspect.getfile(function)).stem, function.__name__, args])
    done = subprocess.run(
        [sys.executable, __file__, call], env=environment(env), capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{function.__name__}{args} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def best_time(call, seconds=1.5, most=3):
    """The best time of up to `most` calls, stopping once `seconds` are spent, and the last result."""
    times = []
    while len(times) < most and sum(times) < seconds:
        began = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - began)
    return min(times), result


def inertia_of(X, centers):
    """On all rows, in float64, by no contender's own code."""
    origin = np.mean(centers, axis=0, dtype=np.float64)
    centers = centers - origin
    halves, total = (centers**2).sum(axis=1) / 2, 0.0
    step = max(4_000_000 // max(centers.shape), 1)
    for first in range(0, len(X), step):
        rows = X[first : first + step] - origin
        total += ((rows - centers[(halves - rows @ centers.T).argmin(axis=1)]) ** 2).sum()
    return float(total)


def geometric_mean(ratios):
    return float(np.exp(np.mean(np.log(list(ratios)))))


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


if __name__ == "__main__":
    module, name, arguments = json.loads(sys.argv[1])
    answer = getattr(importlib.import_module(module), name)(*arguments)
    print("\n" + json.dumps(answer, default=lambda value: value.tolist()))
