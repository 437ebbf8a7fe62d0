"""How good a clustering is, and how many clusters the data holds."""

from centra.quality.choosing.choice import choose_k
from centra.quality.choosing.evidence import KChoice, KEvidence
from centra.quality.resampling import Stability, stability
from centra.quality.silhouette.score import silhouette_score

__all__ = ["KChoice", "KEvidence", "Stability", "choose_k", "silhouette_score", "stability"]
