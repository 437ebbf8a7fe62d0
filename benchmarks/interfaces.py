"""Default fits through each interface, on awkward inputs, and at 10 times the rows."""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import harness
import numpy as np
import table_job


def _mixture(rng, n, d):
    return 3 * rng.standard_normal((12, d))[rng.integers(12, size=n)] + rng.standard_normal((n, d))


def _frame(rng, n):
    import pandas as pd

    return pd.DataFrame(_mixture(rng, n, 12)).add_prefix("x")


#: name: (rows, clusters, a maker of X)
CASES = {
    "small table": (500, 4, lambda rng, n: _mixture(rng, n, 6)),
    "wide table": (1000, 10, lambda rng, n: _mixture(rng, n, 2000)),
    "many duplicates": (50_000, 30, lambda rng, n: rng.integers(4, size=(n, 5)).astype(float)),
    "sorted rows": (50_000, 50, lambda rng, n: np.sort(_mixture(rng, n, 8), axis=0)),
    "heavy tails": (50_000, 40, lambda rng, n: rng.lognormal(0, 2.5, (n, 30))),
    "k close to n": (400, None, lambda rng, n: _mixture(rng, n, 10)),
    "data frame": (50_000, 12, _frame),
    "weights": (50_000, 25, lambda rng, n: _mixture(rng, n, 20)),
}


def problem(case, scale):
    n, k, make = CASES[case]
    rng = np.random.default_rng(0)
    return (
        make(rng, n * scale),
        k or n * scale * 9 // 10,
        rng.random(n * scale) if case == "weights" else None,
    )


def measure(interface, scale):
    warnings.simplefilter("ignore")
    library = __import__("sklearn.cluster" if interface == "scikit-learn" else "centra", fromlist=["KMeans"])

    def fit(X, k, weights, seed):
        if interface == "function":
            return library.fit(X, k, sample_weight=weights, random_state=seed).inertia
        return (
            library.KMeans(k, random_state=seed, **({"refine": False} if interface == "plain" else {}))
            .fit(X, sample_weight=weights)
            .inertia_
        )

    results = []
    for case in CASES:
        given = problem(case, scale)
        if interface != "scikit-learn" or not results:
            fit(*given, 0)  # imports and compiles
        results.append(
            np.mean(
                [
                    harness.best_time(lambda seed=seed, given=given: fit(*given, seed), most=1)
                    for seed in range(3 if scale == 1 else 2)
                ],
                axis=0,
            )
        )
    return results


def command(*arguments, env=None, most=2):
    call = [sys.executable, *arguments]
    return harness.best_time(
        lambda: subprocess.run(call, env=harness.environment(env), check=True, capture_output=True), 60, most
    )[0]


def command_line(case, scale, folder):
    import polars as pl

    X, k, weights = problem(case, scale)
    table = pl.DataFrame(np.asarray(X), orient="row")
    path, out = os.path.join(folder, "rows.csv"), os.path.join(folder, "labelled.csv")
    (table if weights is None else table.with_columns(w=weights)).write_csv(path)
    weighted = () if weights is None else ("--weights", "w")
    ours = command("-m", "centra.cli", "fit", path, "-k", str(k), "--out", out, *weighted)
    theirs = command("-c", table_job.SCRIPT, path, str(k), out, most=1)
    return f"{ours:.2f} s, {theirs / ours:.1f}×"


def start_up(folder):
    penguins = (
        "-m",
        "centra.cli",
        "fit",
        str(Path(__file__).parent.parent / "examples" / "penguins.csv"),
        "-k",
        "3",
    )
    cache = {"CENTRA_CACHE_DIR": os.path.join(folder, "cache")}
    times = {
        "`import centra`": command("-c", "import centra", most=5),
        "`centra --help`": command("-m", "centra.cli", "--help", most=5),
        "`centra fit examples/penguins.csv -k 3`, the first time ever": command(*penguins, env=cache, most=1),
        "the same, afterwards": command(*penguins, env=cache, most=5),
    }
    harness.print_table(
        ["start-up", "seconds"], [[name, f"{seconds:.2f}"] for name, seconds in times.items()]
    )


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            theirs, *ours = (
                harness.in_process(measure, who, scale)
                for who in ("scikit-learn", "plain", "estimator", "function")
            )
            for at, case in enumerate(CASES):
                cells = [
                    f"{found[at][0] * 1e3:,.1f} ms, {theirs[at][0] / found[at][0]:.1f}×" for found in ours
                ]
                inertia = f"{ours[1][at][1] / theirs[at][1] - 1:+.1%}"
                rows.append(
                    [
                        f"{case}, {CASES[case][0] * scale:,} rows",
                        *cells,
                        inertia,
                        command_line(case, scale, folder),
                    ]
                )
        header = ["", "`KMeans(refine=False)`", "`KMeans`", "`fit`", "their inertia", "`centra fit` on a CSV"]
        harness.print_table(header, [rows[at + half] for at in range(len(CASES)) for half in (0, len(CASES))])
        start_up(folder)


if __name__ == "__main__":
    main()
