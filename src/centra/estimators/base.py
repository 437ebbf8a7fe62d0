"""What the three estimators share: all that follows from `cluster_centers_`."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import Tags

from centra.clustering import beside, predict
from centra.data.checks import as_matrix, center_dtype
from centra.estimators.columns import check_columns
from centra.fitting import FewDistinctRowsWarning
from centra.options import one_of, thread_count, whole_number


class FewClustersWarning(FewDistinctRowsWarning, ConvergenceWarning):
    """centra's warning, in the form that scikit-learn programs catch."""


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def is_verbose(verbose: Any) -> bool:
    return bool(verbose if isinstance(verbose, bool | np.bool_) else whole_number("verbose", verbose, 0))


def check_idle_options(algorithm: Any, copy_x: Any) -> None:
    """These change nothing, but a typing error in one is still an error."""
    one_of("algorithm", algorithm, ("lloyd", "elkan"))
    flag("copy_x", copy_x)


class CentersEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """Each method reads `cluster_centers_` afresh, since programs assign and edit it."""

    cluster_centers_: NDArray
    labels_: NDArray
    inertia_: float
    init: Any
    n_init: int | str
    n_threads: int | None
    metric = "euclidean"

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray:
        """Fit, and return each row's cluster."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray:
        """Fit, and return the distance from each row to each centre."""
        return self.fit(X, sample_weight=sample_weight)._distances(X)

    def predict(self, X: Any) -> NDArray:
        """The nearest centre of each row."""
        centers, X = self._centers_and_rows(X)
        return predict(centers, X, self.metric, thread_count(self.n_threads))

    def transform(self, X: Any) -> NDArray:
        """The distance from each row to each centre."""
        return self._distances(X)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the inertia of these rows about their nearest centres, so that more is better."""
        centers, X = self._centers_and_rows(X)
        data, centers = beside(centers, X, self.metric, thread_count(self.n_threads), sample_weight)
        return -data.costs(centers).inertia

    def _distances(self, X: Any) -> NDArray:
        # `set_output` wraps both `transform` and `fit_transform`, so one cannot call the other.
        centers, X = self._centers_and_rows(X)
        data, centers = beside(centers, X, self.metric, thread_count(self.n_threads))
        return data.transform(centers)

    def _centers_and_rows(self, X: Any) -> tuple[NDArray, Any]:
        if not hasattr(self, "cluster_centers_"):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")
        centers = as_matrix(self.cluster_centers_, "cluster_centers_")
        centers = np.ascontiguousarray(centers, center_dtype(centers.dtype))
        return centers, check_columns(self, X, centers.shape[1])

    def _adopt(self, centers: NDArray, names: NDArray | None) -> None:
        """Called only once a fit has succeeded, so that one that fails leaves the last model whole."""
        self.cluster_centers_, self.n_features_in_ = centers, centers.shape[1]
        if names is None:
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = names

    def _warn_of_idle_restarts(self) -> None:
        if not isinstance(self.init, str) and not callable(self.init) and self.n_init not in ("auto", 1):
            warnings.warn(
                "Explicit initial center position passed: performing only one init in "
                f"{type(self).__name__} instead of n_init={self.n_init}.",
                RuntimeWarning,
                stacklevel=3,
            )

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
