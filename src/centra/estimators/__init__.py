"""The scikit-learn interface, and the only code that imports scikit-learn."""

from centra.estimators.bisecting import BisectingKMeans
from centra.estimators.functions import k_means, kmeans_plusplus
from centra.estimators.kmeans import KMeans
from centra.estimators.minibatch import MiniBatchKMeans

__all__ = ["BisectingKMeans", "KMeans", "MiniBatchKMeans", "k_means", "kmeans_plusplus"]
