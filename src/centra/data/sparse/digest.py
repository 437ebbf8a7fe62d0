"""Dense centres in the forms that sparse rows are measured against."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centra.data.checks import read_only
from centra.data.memory.alignment import aligned
from centra.data.threads import run_in_parts
from centra.kernels.sparse.rows import (
    WORD_COLUMNS,
    Outlined,
    Spread,
    outline_centers,
)
from centra.kernels.sparse.screen import (
    WIDTH,
    Table,
    transpose_centers,
)


class Digest:
    """What is worked out once for a set of centres, since it takes a pass over all their features."""

    def __init__(self, centers: NDArray, n_threads: int) -> None:
        self.centers, self.n_threads = centers, n_threads
        n_clusters, n_features = centers.shape
        self.outlined = Outlined(
            read_only(centers),
            np.full(-(-n_clusters // WIDTH) * WIDTH, np.inf),
            np.empty((n_clusters, -(-n_features // WORD_COLUMNS)), np.int64),
        )
        run_in_parts(partial(outline_centers, self.outlined), n_clusters, n_features, n_threads)

    def blank_columns(self, dtype: DTypeLike) -> NDArray:
        return aligned((self.centers.shape[1], len(self.outlined.norms)), dtype)

    def table(self, columns: NDArray) -> Table:
        """The centres, written by column into `columns`."""
        run_in_parts(
            partial(transpose_centers, self.outlined, columns),
            self.outlined.outlines.shape[1],
            WORD_COLUMNS * len(self.centers),
            self.n_threads,
        )
        lengths = np.sqrt(self.outlined.norms)
        lengths[len(self.centers) :] = 0
        return Table(columns, lengths, float(lengths.max()))

    @cached_property
    def precise_table(self) -> Table:
        return self.table(self.blank_columns(np.float64))

    def spread(self) -> Spread:
        return Spread(np.zeros(self.centers.shape[1]), np.zeros(self.outlined.outlines.shape[1], np.int64))


class LatestDigest:
    """Lets the blocks of one operation share a digest."""

    def __init__(self, n_threads: int) -> None:
        self._n_threads = n_threads
        self._digest: Digest | None = None

    def of(self, centers: NDArray) -> Digest:
        if (digest := self._digest) is None or digest.centers is not centers:
            digest = self._digest = Digest(centers, self._n_threads)
        return digest

    def forget(self) -> None:
        self._digest = None
