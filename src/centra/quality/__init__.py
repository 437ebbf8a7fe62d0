"""How good a clustering is, and how many clusters the data holds."""

from centra.quality.choice import choose_k
from centra.quality.resampling import stability
from centra.quality.results import KChoice, KEvidence, Stability
from centra.quality.silhouette import silhouette_score

__all__ = ["KChoice", "KEvidence", "Stability", "choose_k", "silhouette_score", "stability"]
