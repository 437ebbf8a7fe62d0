"""Seeding to convergence on the standard workloads, against scikit-learn's defaults."""

import time

import harness
import numpy as np
import workloads

#: Seeds are tried until there are this many, or these seconds are spent.
MOST_SEEDS, SECONDS = 10, 12


def _timed(module, name, spent):
    """Make a library's seeding function note its time, so that one fit gives both figures."""
    function = getattr(module, name)

    def timed(*args, **kwargs):
        seconds, result = harness.best_time(lambda: function(*args, **kwargs), most=1)
        spent.append(seconds)
        return result

    setattr(module, name, timed)


def measure(contender, name, k):
    """Mean seconds, seconds of seeding and inertia, and the number of seeds."""
    X, seeding = workloads.load(name), []
    if contender == "scikit-learn":
        from sklearn.cluster import KMeans, _kmeans

        _timed(_kmeans, "_kmeans_plusplus", seeding)
        options = {}
    else:
        from centra import KMeans
        from centra.algorithms.seeding import starts

        _timed(starts, "greedy_seeds", seeding)
        options = {"refine": contender == "refined"}
        KMeans(k, random_state=0, **options).fit(X)  # loads or compiles the kernels
        seeding.clear()
    times, inertias = [], []
    while len(times) < MOST_SEEDS and sum(times) < SECONDS:
        began = time.perf_counter()
        model = KMeans(k, random_state=len(times), **options).fit(X)
        times.append(time.perf_counter() - began)
        inertias.append(model.cluster_centers_)
    return (
        np.mean(times),
        np.mean(seeding),
        np.mean([harness.inertia_of(X, centers) for centers in inertias]),
        len(times),
    )


def main():
    rows, columns = [], []
    for name, k in workloads.STANDARD:
        theirs, plain, refined = (
            harness.in_process(measure, who, name, k) for who in ("scikit-learn", "plain", "refined")
        )
        columns.append(
            [
                theirs[1] / plain[1],
                theirs[0] / plain[0],
                plain[2] / theirs[2],
                theirs[0] / refined[0],
                refined[2] / theirs[2],
            ]
        )
        rows.append(
            [f"{name} {k}", f"{theirs[0]:.2f} s ({theirs[3]})", f"{plain[0]:.3f} s", *_ratios(columns[-1])]
        )
    means = _ratios([harness.geometric_mean(column) for column in zip(*columns, strict=True)])
    rows.append(["geometric mean", "", "", *(f"**{mean}**" for mean in means)])
    header = [
        "",
        "scikit-learn (seeds)",
        "`refine=False`",
        "its seeding",
        "its whole fit",
        "its inertia",
        "default fit",
        "its inertia",
    ]
    harness.print_table(header, rows)


def _ratios(values):
    return [f"{value - 1:+.2%}" if at in (2, 4) else f"{value:.1f}×" for at, value in enumerate(values)]


if __name__ == "__main__":
    main()
