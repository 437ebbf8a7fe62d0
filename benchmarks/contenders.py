"""Each library's call for a fixed number of rounds from a given start, on all rows. Each returns centres."""

import harness
import numpy as np

ROUNDS = 20


def centra(X, start):
    import centra

    return centra.fit(X, len(start), init=start, max_iter=ROUNDS, tol=0).centers


def scikit_learn(X, start):
    from sklearn.cluster import KMeans

    return KMeans(len(start), init=start, n_init=1, max_iter=ROUNDS, tol=0).fit(X).cluster_centers_


def faiss(X, start):
    import faiss

    model = faiss.Kmeans(
        X.shape[1], len(start), niter=ROUNDS, max_points_per_centroid=len(X), min_points_per_centroid=1
    )
    model.train(X, init_centroids=start.astype(np.float32))
    return model.centroids


def _superkmeans(quantizer):
    def run(X, start):  # it takes no start, and draws random rows as `start` was drawn
        from superkmeans import SuperKMeans

        whole = {"hierarchical": False, "sampling_fraction": 1, "max_points_per_cluster": len(X)}
        model = SuperKMeans(
            len(start), X.shape[1], quantizer=quantizer, iters=ROUNDS, early_termination=False, **whole
        )
        return model.train(X.astype(np.float32, copy=False))

    return run


FULL_PRECISION = {"scikit-learn": scikit_learn, "faiss": faiss, "SuperKMeans": _superkmeans("f32")}
APPROXIMATE = {"its sq8": _superkmeans("sq8"), "its rabitq": _superkmeans("rabitq")}
ALL = {"centra": centra} | FULL_PRECISION | APPROXIMATE


def environment_of(name):
    return harness.FAISS_ENV if name == "faiss" else {}
