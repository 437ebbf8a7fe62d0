"""Mini-batch and bisecting k-means beside scikit-learn's, and the cosine beside faiss's spherical mode."""

import importlib

import numpy as np
import workloads
from harness import FAISS_ENV, best_time, geometric_mean, in_process, inertia_of, print_table
from variants import passages

DEFAULT_FITS = [
    ("pixels", 16),
    ("patches", 64),
    ("sift", 256),
    ("fashion", 10),
    ("fashion", 256),
    ("text", 50),
]
COSINE_FITS = [("sift", 256), ("fashion", 10), ("fashion", 256), ("tokens", 1024)]
SEEDS = range(3)
ROUNDS = 20


def default_fits(library, estimator, name, k):
    """The mean seconds and inertia over the seeds. A bisecting model is judged by the labels of its tree."""
    X = passages(20_000) if name == "text" else workloads.load(name)
    Model = getattr(importlib.import_module(library), estimator)
    if library == "centra":
        Model(k).fit(X)  # loads the compiled kernels
    runs = []
    for seed in SEEDS:
        seconds, model = best_time(lambda seed=seed: Model(k, random_state=seed).fit(X), most=1)
        runs.append((seconds, labelled_inertia(X, model.cluster_centers_, model.labels_)))
    return np.mean(runs, axis=0)


def labelled_inertia(X, centers, labels):
    total = 0.0
    for label, center in enumerate(centers.astype(np.float64)):
        rows = X[labels == label].astype(np.float64)
        if isinstance(rows, np.ndarray):
            total += ((rows - center) ** 2).sum()
        else:
            total += rows.data @ rows.data - 2 * (rows @ center).sum() + rows.shape[0] * (center @ center)
    return total


def cosine_rounds(library, name, k):
    """Both get rows of length 1 and the same start, though only faiss needs them scaled."""
    X = workloads.load(name)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    start = workloads.start_for(X, k)

    def ours():
        from centra import fit

        return fit(X, k, init=start, metric="cosine", max_iter=ROUNDS, tol=0).centers

    def theirs():
        from faiss import Kmeans

        model = Kmeans(X.shape[1], k, niter=ROUNDS, spherical=True, max_points_per_centroid=len(X))
        model.train(X, init_centroids=start)
        return model.centroids

    if library == "centra":
        ours()  # loads the compiled kernels
    seconds, centers = best_time(ours if library == "centra" else theirs)
    return seconds, inertia_of(X, centers)


def print_comparison(title, peer, results):
    rows = [
        [f"{name}, k={k}", f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}×", f"{low / high - 1:+.2%}"]
        for (name, k), ((theirs, high), (ours, low)) in results.items()
    ]
    mean = geometric_mean(theirs[0] / ours[0] for theirs, ours in results.values())
    header = [title, f"{peer}, s", "centra, s", "speed-up", "inertia"]
    print_table(header, [*rows, ["geometric mean", "", "", f"{mean:.1f}×", ""]])


def main():
    for estimator in ("MiniBatchKMeans", "BisectingKMeans"):
        results = {
            case: [
                in_process(default_fits, library, estimator, *case)
                for library in ("sklearn.cluster", "centra")
            ]
            for case in DEFAULT_FITS
        }
        print_comparison(f"`{estimator}`, defaults, mean of {len(SEEDS)} seeds", "scikit-learn", results)
    results = {
        case: [
            in_process(cosine_rounds, "faiss", *case, env=FAISS_ENV),
            in_process(cosine_rounds, "centra", *case),
        ]
        for case in COSINE_FITS
    }
    print_comparison(f"cosine, {ROUNDS} rounds", "faiss", results)


if __name__ == "__main__":
    main()
