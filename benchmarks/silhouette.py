"""Time `silhouette_score` against scikit-learn's, and compare their answers."""

import numpy as np
from harness import best_time
from sklearn import metrics

import centra

# Rows, features, clusters and dtype.
WORKLOADS = [
    (20_000, 2, 8, "float64"),
    (20_000, 20, 8, "float64"),
    (20_000, 20, 2, "float64"),
    (20_000, 20, 500, "float64"),
    (4_000, 100, 2_000, "float64"),
    (20_000, 128, 8, "float32"),
    (10_000, 300, 8, "float64"),
    (10_000, 768, 8, "float32"),
]


def timed(score, X, labels):
    """The best of a few runs, which leaves out compilation, and the score."""
    return best_time(lambda: float(score(X, labels)), seconds=30, most=2)


def main() -> None:
    print("| rows × features | k | dtype | scikit-learn | centra | times as fast | difference |")
    print("|---|--:|---|--:|--:|--:|--:|")
    rng = np.random.default_rng(0)
    for n_rows, n_features, k, dtype in WORKLOADS:
        labels = rng.integers(k, size=n_rows)
        centers = rng.normal(scale=3, size=(k, n_features))
        X = (centers[labels] + rng.normal(size=(n_rows, n_features))).astype(dtype)
        ours, our_score = timed(centra.silhouette_score, X, labels)
        theirs, their_score = timed(metrics.silhouette_score, X, labels)
        print(
            f"| {n_rows:,} × {n_features} | {k} | {dtype} | {theirs:.2f} s | {ours:.3f} s "
            f"| {theirs / ours:.1f} | {abs(our_score - their_score):.0e} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
