"""Sparse rows, one feature and size limits, each beside the package that people use for it."""

import importlib.util
from pathlib import Path

import numpy as np
import workloads
from harness import best_time, in_process, print_table
from scipy import sparse

_TEXT_PACKAGES = ["matplotlib", "numba", "numpy", "pandas", "scipy", "sklearn"]
_PASSAGE_LINES = 60


def passages(n_features):
    """TF-IDF of the words and word pairs in the source of some installed packages, cut into passages."""
    path = workloads.FOLDER / f"passages-{n_features}.npz"
    if not path.exists():
        from sklearn.feature_extraction.text import TfidfVectorizer

        texts = []
        for package in _TEXT_PACKAGES:
            for file in sorted(Path(importlib.util.find_spec(package).origin).parent.rglob("*.py")):
                lines = file.read_text("utf-8", "replace").splitlines()
                texts += [
                    " ".join(lines[at : at + _PASSAGE_LINES]) for at in range(0, len(lines), _PASSAGE_LINES)
                ]
        words = TfidfVectorizer(max_features=n_features, stop_words="english", ngram_range=(1, 2))
        workloads.FOLDER.mkdir(exist_ok=True)
        sparse.save_npz(path, words.fit_transform(texts), compressed=False)
    return sparse.load_npz(path)


def windows(n_samples):
    """Random 4 × 4 windows on the colour planes of scikit-learn's two photos."""
    from sklearn.datasets import load_sample_images

    planes = [photo[..., colour] for photo in load_sample_images().images for colour in range(3)]
    rows = np.concatenate(
        [np.lib.stride_tricks.sliding_window_view(plane, (4, 4)).reshape(-1, 16) for plane in planes]
    )
    return np.random.default_rng(0).choice(rows, n_samples, replace=False).astype(np.float32)


def inertia_by_labels(X, labels):
    """About each cluster's own mean, in float64, by no contender's code."""
    X, members = sparse.csr_array(X, dtype=np.float64), sparse.eye_array(labels.max() + 1).tocsr()[labels].T
    return float((X**2).sum() - (((members @ X) ** 2).sum(axis=1) / members.sum(axis=1).clip(1)).sum())


def timed(fit, X, warm_up):
    """Seconds and inertia. `fit` returns labels; it first runs on a few rows, to load its code."""
    fit(X[:warm_up])
    seconds, labels = best_time(lambda: fit(X))
    return seconds, inertia_by_labels(X, labels)


def on_text(contender, n_features, k):
    from sklearn.cluster import KMeans

    import centra

    fits = {
        "scikit-learn": lambda X: KMeans(k, random_state=0).fit(X).labels_,
        "default": lambda X: centra.fit(X, k, random_state=0).labels,
        "unrefined": lambda X: centra.fit(X, k, random_state=0, refine=False).labels,
    }
    return timed(fits[contender], passages(n_features), 2 * k)


def on_one_feature(contender, k):
    # Real values, nearly all distinct: a weighted sum of each window.
    values = windows(10**6) @ np.random.default_rng(0).random(16)
    if contender == "ckmeans":
        import ckmeans

        seconds, groups = best_time(lambda: ckmeans.ckmeans(values, k))
        return seconds, sum(group.var() * len(group) for group in groups)
    import centra

    return timed(lambda X: centra.fit(X, k).labels, values[:, None], 100_000)


def within_limits(contender, n_samples, k, slack):
    def fit(X):
        limits = {"size_min": int(len(X) / k * (1 - slack)), "size_max": int(len(X) / k * (1 + slack))}
        if contender == "centra":
            import centra

            return centra.fit(X, k, random_state=0, **limits).labels
        from k_means_constrained import KMeansConstrained

        return KMeansConstrained(k, random_state=0, **limits).fit(X).labels_

    return timed(fit, windows(n_samples), 20 * k)


def compared(peer, ours):
    return f"{peer[0]:.2f}", f"{ours[0]:.3f}", f"{peer[0] / ours[0]:.1f}", f"{ours[1] / peer[1] - 1:+.2%}"


def main():
    results = ["centra, s", "times as fast", "inertia"]
    rows = []
    for n_features, k in [(20_000, 20), (100_000, 100)]:
        peer = in_process(on_text, "scikit-learn", n_features, k)
        for setting in ("default", "unrefined"):
            ours = in_process(on_text, setting, n_features, k)
            rows.append((passages(n_features).shape, k, setting, *compared(peer, ours)))
    print_table(["TF-IDF", "k", "centra's settings", "scikit-learn, s", *results], rows)

    rows = [
        (k, *compared(in_process(on_one_feature, "ckmeans", k), in_process(on_one_feature, "centra", k)))
        for k in (7, 64)
    ]
    print_table(["k, on a million values", "ckmeans, s", *results], rows)

    rows = []
    for problem in [(2000, 20, 0.0), (10_000, 10, 0.1)]:
        times = [in_process(within_limits, name, *problem) for name in ("k-means-constrained", "centra")]
        rows.append((*problem, *compared(*times)))
    seconds, _ = in_process(within_limits, "centra", 10**6, 100, 0.01)
    rows.append((10**6, 100, 0.01, "", f"{seconds:.1f}", "", ""))
    print_table(["rows of 16", "k", "slack in size", "k-means-constrained, s", *results], rows)


if __name__ == "__main__":
    main()
