"""Inertia against time under default settings, beside scikit-learn and bkmeans.

`optima.py FOLDER` adds its point sets (NAME.txt), and the optima in its proven.tsv (file, k, inertia).
"""

import sys
import time
from pathlib import Path

import charts
import harness
import numpy as np
import workloads

CONTENDERS = ("centra", "centra, refine=False", "scikit-learn", "scikit-learn, n_init=10", "bkmeans")
PROBLEMS = [
    ("cancer", 20), ("cancer", 60), ("digits", 20), ("digits", 100), ("pixels:5000", 50),
    ("pixels:100000", 20), ("patches:8000", 200), ("patches:50000", 50), ("sift:20000", 100),
]  # fmt: skip


def rows_of(name):
    from sklearn import datasets

    if name.endswith(".txt"):
        return np.loadtxt(name)
    if name == "digits":
        return datasets.load_digits().data
    if name == "cancer":
        X = datasets.load_breast_cancer().data
        return (X - X.mean(axis=0)) / X.std(axis=0)
    name, count = name.split(":")
    return np.ascontiguousarray(np.random.default_rng(0).permutation(workloads.load(name))[: int(count), :64])


def _model(contender, k, seed):
    if contender == "bkmeans":
        return __import__("bkmeans").BKMeans(n_clusters=k, random_state=seed)
    home = "centra" if contender.startswith("centra") else "sklearn.cluster"
    options = {"centra, refine=False": {"refine": False}, "scikit-learn, n_init=10": {"n_init": 10}}.get(
        contender, {}
    )
    return __import__(home, fromlist=["KMeans"]).KMeans(k, random_state=seed, **options)


def measure(contender, problems, most_seeds):
    """For each problem, the seconds and inertia of each seed; slow problems get fewer seeds."""
    results = []
    for name, k in problems:
        X, runs = rows_of(name), []
        if contender.startswith("centra") or not results:
            _model(contender, k, 0).fit(X)  # imports and compiles
        while len(runs) < most_seeds and (len(runs) < 2 or sum(seconds for seconds, _ in runs) < 2):
            began = time.perf_counter()
            centers = _model(contender, k, len(runs)).fit(X).cluster_centers_
            runs.append((time.perf_counter() - began, centers))
        results.append([(seconds, harness.inertia_of(X, centers)) for seconds, centers in runs])
    return results


def proven(folder):
    lines = [line.split() for line in (folder / "proven.tsv").read_text().splitlines()[1:]]
    problems, rows = [(str(folder / name), int(k)) for name, k, _ in lines], []
    for who in CONTENDERS:
        runs = np.array(harness.in_process(measure, who, problems, 30))
        excess = runs[..., 1] / np.array([float(line[2]) for line in lines])[:, None] - 1
        rows.append(
            [who, f"{(excess < 1e-7).mean():.1%}", f"{excess.mean():.4%}", f"{runs[..., 0].mean() * 1e3:.2f}"]
        )
    harness.print_table(
        [f"{len(lines)} proven optima, 30 seeds", "fits that reach it", "mean excess", "ms a fit"], rows
    )
    return {name for name, _, _ in lines}


def main():
    problems = list(PROBLEMS)
    if len(sys.argv) > 1:
        folder = Path(sys.argv[1])
        known = proven(folder)
        problems += [
            (str(path), k)
            for path in sorted(folder.glob("*.txt"))
            if path.name not in known
            for k in (20, 200)
        ]
    means = {
        who: np.array([np.mean(runs, axis=0) for runs in harness.in_process(measure, who, problems, 10)])
        for who in CONTENDERS
    }
    bar = np.minimum(means["bkmeans"][:, 1], means["scikit-learn, n_init=10"][:, 1])
    rows = [
        [f"{Path(name).stem}, k={k}"]
        + [f"{found[at, 1] / bar[at] - 1:+.2%}, {found[at, 0] * 1e3:.0f} ms" for found in means.values()]
        + [f"{means['bkmeans'][at, 0] / means['centra'][at, 0]:.1f}×"]
        for at, (name, k) in enumerate(problems)
    ]
    harness.print_table(["", *CONTENDERS, "speed against bkmeans"], rows)
    charts.quality(
        {
            who: (found[:, 0] / means["scikit-learn"][:, 0], found[:, 1] / bar - 1)
            for who, found in means.items()
        }
    )


if __name__ == "__main__":
    main()
