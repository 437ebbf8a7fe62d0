"""20 rounds over a sample of shapes, dtypes and kinds of data, against the full-precision peers."""

import warnings

import contenders
import harness
import numpy as np

KINDS = ("clustered", "correlated", "structureless")
SHAPES = [
    (100, 1, 2), (100, 16, 8), (100, 1536, 4), (300, 3, 100), (1000, 2, 8), (1000, 48, 32), (1000, 768, 256),
    (3000, 8, 3), (10_000, 1, 64), (10_000, 5, 2), (10_000, 24, 1024), (10_000, 256, 16), (10_000, 1536, 100),
    (20_000, 2, 16_384), (20_000, 16, 16_384), (30_000, 96, 4096), (100_000, 4, 8), (100_000, 8, 1024),
    (100_000, 32, 40), (100_000, 64, 4), (100_000, 40, 256), (50_000, 1536, 2), (1_000_000, 1, 4),
    (1_000_000, 6, 100), (1_000_000, 20, 8), (500_000, 128, 32), (10_000_000, 2, 16),
]  # fmt: skip
#: Each shape twice, so that every kind and dtype meets small and large shapes.
CELLS = [
    (*shape, KINDS[(at + turn) % 3], ("float32", "float64")[turn])
    for at, shape in enumerate(SHAPES)
    for turn in (0, 1)
]


def rows_of(n, d, k, kind, dtype):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, d), dtype)
    if kind == "clustered":
        X += (4 * rng.standard_normal((k // 2 + 1, d), dtype))[rng.integers(k // 2 + 1, size=n)]
    elif kind == "correlated":
        X = 0.05 * X + np.einsum(
            "ij,jk->ik", rng.standard_normal((n, 3), dtype), rng.standard_normal((3, d), dtype)
        )
    return X, X[rng.choice(n, k, replace=False)]


def measure(contender, cells):
    warnings.simplefilter("ignore")
    times, run = [], contenders.ALL[contender]
    for cell in cells:
        X, start = rows_of(*cell)
        if contender == "centra":
            run(X, start)  # compiles
        times.append(harness.best_time(lambda X=X, start=start: run(X, start), seconds=0.4, most=30)[0])
    return times


def main():
    names = ["centra", *contenders.FULL_PRECISION]
    times = np.array(
        [harness.in_process(measure, who, CELLS, env=contenders.environment_of(who)) for who in names]
    )
    ratios, rivals = times[1:].min(axis=0) / times[0], times[1:].argmin(axis=0) + 1
    cells = [
        f"{cell[3]}: {times[0, at] * 1e3:.3g} ms, {ratios[at]:.1f}× {names[rivals[at]]}"
        for at, cell in enumerate(CELLS)
    ]
    harness.print_table(
        ["n × d, k", "float32", "float64"],
        [[f"{n:,} × {d}, {k:,}", *cells[2 * at : 2 * at + 2]] for at, (n, d, k) in enumerate(SHAPES)],
    )
    print(f"Geometric mean {harness.geometric_mean(ratios):.1f}×;", end=" ")
    print(f"slower than a peer in {(ratios < 1).sum()} of {len(CELLS)} cells.")


if __name__ == "__main__":
    main()
