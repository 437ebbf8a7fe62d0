"""The names and number of the columns that an estimator was fitted to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from centra.data.checks import as_matrix, is_dask


def _compare_or_record_names(estimator: BaseEstimator, X: Any, *, record: bool) -> None:
    # A Dask collection keeps an empty one of its kind, which has the names and computes nothing.
    heading = X._meta if is_dask(X) else X
    validate_data(estimator, heading, reset=record, skip_check_array=True, ensure_2d=False)


def column_names(X: Any) -> NDArray | None:
    """What `feature_names_in_` should hold, by scikit-learn's rules."""
    if type(X) is np.ndarray:
        return None
    blank = BaseEstimator()
    _compare_or_record_names(blank, X, record=True)
    return getattr(blank, "feature_names_in_", None)


def check_columns(estimator: BaseEstimator, X: Any, n_features: int) -> Any:
    """Refuse rows whose columns are not those of the fit. The values are left for the engine to check."""
    if type(X) is not np.ndarray or hasattr(estimator, "feature_names_in_"):
        _compare_or_record_names(estimator, X, record=False)
        X = X if hasattr(X, "shape") else as_matrix(X)
    if len(X.shape) == 2 and X.shape[1] != n_features:
        raise ValueError(
            f"X has {X.shape[1]} features, but {type(estimator).__name__} is expecting "
            f"{n_features} features as input."
        )
    return X
