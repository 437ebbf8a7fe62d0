"""Exact, fast k-means with better optima by default."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from centra.algorithms.lloyd import Round as Round
    from centra.clustering import Clustering as Clustering
    from centra.estimators import BisectingKMeans as BisectingKMeans
    from centra.estimators import KMeans as KMeans
    from centra.estimators import MiniBatchKMeans as MiniBatchKMeans
    from centra.estimators import k_means as k_means
    from centra.estimators import kmeans_plusplus as kmeans_plusplus
    from centra.explainer import explain as explain
    from centra.fitting import fit as fit
    from centra.fitting import rounds as rounds
    from centra.quality import choose_k as choose_k
    from centra.quality import silhouette_score as silhouette_score
    from centra.quality import stability as stability
    from centra.tables import Segmentation as Segmentation
    from centra.tables import load as load
    from centra.tables import segment as segment

__version__ = "0.2.0"

# Numba, polars and scikit-learn each take a good part of a second to import, so names load on first use.
_HOMES = {
    "algorithms.lloyd": ["Round"],
    "clustering": ["Clustering"],
    "estimators": ["BisectingKMeans", "KMeans", "MiniBatchKMeans", "k_means", "kmeans_plusplus"],
    "explainer": ["explain"],
    "fitting": ["fit", "rounds"],
    "quality": ["choose_k", "silhouette_score", "stability"],
    "tables": ["Segmentation", "load", "segment"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'centra' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"centra.{_HOME_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
