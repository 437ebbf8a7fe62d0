"""Time `centra fit` on a large CSV against the pandas and scikit-learn script that it replaces.

Each side is a whole process, imports included, that reads the file, standardises it, finds k clusters
and writes every row with its label. Run: python benchmarks/table_job.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

N_FEATURES = 20
N_CLUSTERS = 8

SCRIPT = """
import sys
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

source, k, out = sys.argv[1:]
frame = pd.read_csv(source)
weights = frame.pop("w") if "w" in frame else None
X = StandardScaler().fit_transform(frame)
frame["cluster"] = KMeans(int(k), random_state=0).fit_predict(X, sample_weight=weights)
frame.to_csv(out, index=False)
"""


def write_table(path: Path, n_rows: int) -> np.ndarray:
    """Write overlapping Gaussian groups in columns of different units, and return the values."""
    rng = np.random.default_rng(0)
    groups = rng.normal(size=(N_CLUSTERS, N_FEATURES))[rng.integers(N_CLUSTERS, size=n_rows)]
    values = ((groups + rng.normal(size=groups.shape)) * np.geomspace(1, 1000, N_FEATURES)).round(4)
    pl.DataFrame(values, schema=[f"measure_{j}" for j in range(N_FEATURES)]).write_csv(path)
    return values


def seconds(command: list[object]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
    return time.perf_counter() - start


def inertia(values: np.ndarray, out: Path) -> float:
    """Of the labels in `out`, on standardised values: one measure for both sides."""
    labels = pl.read_csv(out, columns=["cluster"])["cluster"].to_numpy()
    variances = values.var(axis=0)
    return sum((values[labels == j].var(axis=0) / variances).sum() * np.sum(labels == j) for j in set(labels))


def main(n_rows: int = 1_000_000, repeats: int = 3) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "table.csv"), Path(folder, "labelled.csv")
        values = write_table(source, n_rows)
        commands = {
            "pandas and scikit-learn": ["-c", SCRIPT, source, N_CLUSTERS, out],
            "centra fit": ["-m", "centra.cli", "fit", source, "-k", N_CLUSTERS, "--out", out],
        }
        seconds(commands["centra fit"])  # fills the compile cache, and the file cache for both
        times: dict[str, list[float]] = {name: [] for name in commands}
        inertias = {}
        for _ in range(repeats):  # in turn, so that a busy spell hits both sides
            for name, command in commands.items():
                times[name].append(seconds(command))
                inertias[name] = inertia(values, out)

    baseline = statistics.median(times["pandas and scikit-learn"])
    print(f"| CSV of {n_rows:,} × {N_FEATURES}, k={N_CLUSTERS} | median s | range s | time ratio | inertia |")
    print("|---|--:|--:|--:|--:|")
    for name, runs in times.items():
        median, spread = statistics.median(runs), f"{min(runs):.2f} to {max(runs):.2f}"
        print(f"| {name} | {median:.2f} | {spread} | {median / baseline:.2f} | {inertias[name]:,.0f} |")


if __name__ == "__main__":
    main()
