"""What `choose_k` returns."""

from dataclasses import dataclass, field

from centra.clustering import Clustering


@dataclass(frozen=True)
class KEvidence:
    """What the sweep measured at one number of clusters."""

    k: int
    inertia: float  # of the rows and columns swept; it never rises with k
    silhouette: float | None  # None for a single cluster
    gap: float  # log of how much tighter these clusters are than clusters cut from noise
    separation: float  # of the two closest clusters, in their summed spreads; above 2 is a clear space
    score: float  # silhouette * gap / k, which ranks the candidates whose clusters are distinct
    beats_noise: bool
    is_apart: bool  # clear space lies between every two clusters


@dataclass(frozen=True, eq=False)
class KChoice:
    """A number of clusters, its fit, and the evidence for it."""

    k: int
    runners_up: tuple[int, ...]  # the next best candidates, best first
    clustering: Clustering = field(repr=False)  # with k clusters, fitted on all rows
    evidence: tuple[KEvidence, ...] = field(repr=False)  # one per candidate tried, by rising k
    has_structure: bool  # False where no candidate beats noise
    reason: str  # a sentence or two for people, which state any sampling
    n_rows: int
    n_rows_swept: int  # fewer than n_rows where the sweep ran on a random sample
    ignored_columns: tuple[int, ...] = ()  # discrete and unrelated to the others, so left out of the sweep
