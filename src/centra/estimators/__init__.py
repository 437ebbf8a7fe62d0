"""The scikit-learn interface, and the only code that imports scikit-learn."""

from centra.estimators.functions import k_means, kmeans_plusplus
from centra.estimators.kmeans import KMeans

__all__ = ["KMeans", "k_means", "kmeans_plusplus"]
