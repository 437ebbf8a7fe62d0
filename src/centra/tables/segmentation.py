"""The result of segmenting a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from centra.clustering import Clustering
    from centra.quality import KChoice

NO_CLUSTER = -1


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    """Segments of a table, with every decision that led to them.

    Clusters are numbered from 0 by falling size. Rows that have no cluster are absent from the
    arrays marked "used": `labels[used]` lines up with `values` and `scaled`.
    """

    source: str  # the file's name, or "data frame" or "array"
    features: list[str]  # in file order
    scale: str  # "standard", "robust", "log" or "none"
    clustering: Clustering  # in scaled units, over the used rows
    centers: np.ndarray  # (k, features), in the file's units
    names: list[str]  # (k,), such as "high income, low spending"
    labels: np.ndarray  # (rows,), NO_CLUSTER for a row that was left out
    distances: np.ndarray  # (rows,), to the row's centre in scaled units; NaN for a row that was left out
    used: np.ndarray  # (used,), positions of the rows that have a cluster
    values: np.ndarray  # (used, features), in the file's units with gaps filled; any numeric dtype
    scaled: np.ndarray  # (used, features), what was clustered; any numeric dtype
    weights: np.ndarray | None  # (used,)
    row_names: Sequence[str] | None  # (rows,), from a column of names or IDs
    decisions: list[str]  # sentences: how the file was read, columns left out, gaps, scaling, k
    warnings: list[str]  # sentences: what the reader should check, each with the option that deals with it
    choice: KChoice | None  # the evidence for k, unless k was given
    seed: int | None

    @property
    def k(self) -> int:
        return len(self.centers)

    @property
    def sizes(self) -> np.ndarray:
        """Rows in each cluster."""
        return np.bincount(self.labels[self.used], minlength=self.k)

    @property
    def inertia(self) -> float:
        """Sum of squared distances, in scaled units."""
        return self.clustering.inertia
