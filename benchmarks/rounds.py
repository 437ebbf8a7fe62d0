"""20 rounds from one start on the standard workloads, against every peer."""

import math

import charts
import contenders
import harness
import workloads


def measure(contender, name, k):
    X, run = workloads.load(name), contenders.ALL[contender]
    if contender == "its rabitq" and X.shape[1] % 8:  # it refuses such data
        return math.inf, math.inf
    start = workloads.start_for(X, k)
    run(X[: max(8 * k, 4000)], start)  # imports and compiles
    seconds, centers = harness.best_time(lambda: run(X, start), most=5)
    return seconds, harness.inertia_of(X, centers)


def blas_kernels(contender):
    from threadpoolctl import threadpool_info

    X = workloads.load("patches")[:4000]
    contenders.ALL[contender](X, X[:4])
    return sorted(
        {str(library["architecture"]) for library in threadpool_info() if "architecture" in library}
    )


def main():
    rows, full, every, bars = [], [], [], {}
    for name, k in workloads.STANDARD:
        workloads.path_of(name)
        results = {
            who: harness.in_process(measure, who, name, k, env=contenders.environment_of(who))
            for who in contenders.ALL
        }
        ours, inertia = results["centra"]
        counted = {
            who: time
            for who, (time, theirs) in results.items()
            if who in contenders.FULL_PRECISION or theirs <= 1.01 * inertia
        }
        full.append(min(counted[who] for who in contenders.FULL_PRECISION) / ours)
        every.append(min(time for who, time in counted.items() if who != "centra") / ours)
        cells = [f"{time:.3f}" if who in counted else f"({time:.3f})" for who, (time, _) in results.items()]
        cells = [cell.replace("(inf)", "refuses") for cell in cells]
        rows.append([f"{name} {k}", *cells, f"{full[-1]:.1f}×", f"{every[-1]:.1f}×"])
        bars[f"{name}, k={k}"] = {who: counted[who] for who in ("centra", "scikit-learn", "faiss")}
        bars[f"{name}, k={k}"]["SuperKMeans, best mode"] = min(
            time for who, time in counted.items() if who not in bars[f"{name}, k={k}"]
        )
    means = [f"**{harness.geometric_mean(ratios):.1f}×**" for ratios in (full, every)]
    rows.append(["geometric mean", *[""] * len(contenders.ALL), *means])
    harness.print_table(
        ["seconds", *contenders.ALL, "against the best full-precision peer", "against the best of all"], rows
    )
    kernels = {
        who: harness.in_process(blas_kernels, who, env=contenders.environment_of(who))
        for who in contenders.FULL_PRECISION
    }
    print("BLAS kernels: " + "; ".join(f"{who} {', '.join(names)}" for who, names in kernels.items()) + ".")
    charts.speed(bars)


if __name__ == "__main__":
    main()
