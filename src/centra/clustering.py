"""A fitted model."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.data.checks import FLOAT32, FLOAT64, LARGEST_VALUE, as_matrix, checked_magnitudes, read_only
from centra.data.dataset import Dataset
from centra.data.dense.screens import is_trifling
from centra.data.opening import open_dataset
from centra.kernels.distance import nearest_by_brute_force


@dataclass(frozen=True, eq=False)
class Clustering:
    """Centres, and how the rows that they were fitted to fall among them.

    Attributes
    ----------
    centers : (n_clusters, n_features); float32 for float32 or float16 data, otherwise float64.
    labels : (n_samples,) each row's nearest centre, unless sizes were limited.
    inertia : the weighted sum of squared distances from the rows to their centres.
    sizes : (n_clusters,) the number of rows with each label.
    n_iter : rounds in the first descent.
    converged : whether the run ended by itself, rather than at `max_iter`.
    """

    centers: NDArray
    labels: NDArray
    inertia: float
    sizes: NDArray
    n_iter: int
    converged: bool
    metric: str = "euclidean"
    size_min: int | None = None
    size_max: int | None = None

    def predict(self, X: Any, *, n_threads: int | None = None) -> NDArray:
        """The nearest centre of each row."""
        return predict(self.centers, X, self.metric, n_threads)

    def nearest(self, X: Any, *, n_threads: int | None = None) -> tuple[NDArray, NDArray]:
        """The nearest centre of each row, and the distance to it."""
        data, centers = beside(self.centers, X, self.metric, n_threads)
        return data.nearest(centers)

    def transform(self, X: Any, *, n_threads: int | None = None) -> NDArray:
        """The distance from each row to each centre."""
        data, centers = beside(self.centers, X, self.metric, n_threads)
        return data.transform(centers)

    def score(self, X: Any, sample_weight: Any = None, *, n_threads: int | None = None) -> float:
        """Minus the inertia of these rows, so that more is better."""
        data, centers = beside(self.centers, X, self.metric, n_threads, sample_weight)
        return -data.costs(centers).inertia

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which `centra.load` reads."""
        from centra import model_file

        model_file.write(path, *self.stored())

    def stored(self) -> tuple[dict[str, NDArray], dict[str, Any]]:
        fields = dict(vars(self))
        return {name: fields.pop(name) for name in ("centers", "labels", "sizes")}, {"clustering": fields}

    @classmethod
    def from_stored(cls, arrays: dict[str, NDArray], sections: dict[str, Any]) -> "Clustering":
        centers, labels, sizes = arrays["centers"], arrays["labels"], arrays["sizes"]
        model = cls(
            centers=as_matrix(centers, "centers"), labels=labels, sizes=sizes, **sections["clustering"]
        )
        if centers.dtype.kind != "f" or not np.isfinite(centers).all() or sizes.shape != centers.shape[:1]:
            raise ValueError("its centres are not finite numbers, one row a cluster")
        if model.metric not in ("euclidean", "cosine"):
            raise ValueError(f"its metric, {model.metric!r}, is unknown")
        return model


def beside(
    centers: NDArray, X: Any, metric: str, n_threads: int | None, sample_weight: Any = None
) -> tuple[Dataset, NDArray]:
    """New rows, and the centres in the form in which the two are compared."""
    checked_magnitudes(read_only(np.ascontiguousarray(centers)), 0, "cluster_centers_")
    unit = metric == "cosine"
    data = open_dataset(X, len(centers), sample_weight, unit=unit, n_threads=n_threads, centers=centers)
    if data.n_features != centers.shape[1]:
        raise ValueError(
            f"X has {data.n_features} features, but the model is expecting {centers.shape[1]} features"
        )
    return data, np.array(centers, data.dtype, order="C")


def predict(centers: NDArray, X: Any, metric: str, n_threads: int | None) -> NDArray:
    """The nearest centre of each row. A few plain rows skip the set-up, which would be most of their cost."""
    plain = type(X) is np.ndarray and X.dtype in (FLOAT32, FLOAT64) and X.shape[1:] == centers.shape[1:]
    if (
        plain
        and metric == "euclidean"
        and centers.flags.carray
        and is_trifling(len(X), X.shape[1], len(centers))
    ):
        labels = np.empty(len(X), np.int32)
        if 0 < nearest_by_brute_force(read_only(np.ascontiguousarray(X)), centers, labels) < LARGEST_VALUE:
            return labels
    data, centers = beside(centers, X, metric, n_threads)
    return data.labels(centers)
