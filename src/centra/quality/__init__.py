"""How good a clustering is, and how many clusters the data holds.

choose_k(X, candidates=range(1, 11), *, sample_weight, random_state, metric, n_threads) -> KChoice
stability(X, clustering_or_k, *, n_resamples, sample_weight, random_state, n_threads) -> Stability
"""

from centra.quality.results import KChoice, KEvidence, Stability

__all__ = ["KChoice", "KEvidence", "Stability"]
