"""The screens for one dense data set, and the frame that they share."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.checks import FLOAT32, read_only
from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.costs import CODES, cheapest_kind, first_code
from centra.data.dense.screens.narrow import NarrowScreen
from centra.data.dense.screens.plain import PlainScreen, StopgapScreen
from centra.data.dense.screens.two import TwoScreen
from centra.data.dense.screens.wide import WideScreen
from centra.kernels.rows.frame import FARTHEST, TYPICAL, Frame
from centra.kernels.rows.survey import magnitudes
from centra.kernels.wide.products import PANEL

_FEWEST_FEATURES_FOR_TWO = 16  # with fewer, the narrow screen is quicker
_FRAME_SAMPLE = 64


class DensePlan:
    """The choice for one data set. It never changes a label, only the time that finding it takes."""

    def __init__(
        self,
        blocks: Sequence[DenseBlock],
        n_clusters: int,
        dtype: np.dtype,
        greatest: float,
        n_threads: int,
        *,
        once: bool,
    ) -> None:
        n_samples, n_features = sum(block.n_samples for block in blocks), blocks[0].source.shape[1]
        self.n_threads = n_threads
        keeps_tiles = not once and blocks[0].ration is None
        self.kind = cheapest_kind(
            n_samples, n_features, n_clusters, dtype, once=once, keeps_tiles=keeps_tiles
        )
        self.code = first_code(n_features, n_clusters)
        self._blocks, self._dtype, self._greatest = blocks, dtype, greatest
        self._frame: tuple[Frame, float] | None = None

    def _framing(self) -> tuple[Frame, float]:
        """The frame, and a radius in it that holds most rows. Its origin is a trimmed mean of a few rows."""
        if self._frame is None:
            blocks = self._blocks[:: -(-len(self._blocks) // _FRAME_SAMPLE)]
            each = -(-_FRAME_SAMPLE // len(blocks))
            sample = np.concatenate(
                [block.take(np.arange(each) * block.n_samples // each) for block in blocks]
            )
            power = math.frexp(TYPICAL)[1] - math.frexp(self._greatest)[1]
            scale = 2.0 ** (min(power, 120) if self._dtype == FLOAT32 else power)
            sample = sample.astype(self._dtype, copy=False) * self._dtype.type(scale)
            gaps = sample - sample.mean(axis=0)
            sample = sample[np.einsum("ij,ij->i", gaps, gaps).argsort()[: len(sample) * 7 // 8]]
            origin = sample.mean(axis=0)
            self._frame = Frame(origin, scale), 2 * float(np.abs(sample - origin).max()) or 1.0
        return self._frame

    def fits(self, centers: NDArray) -> bool:
        return (
            self.kind == "plain" or magnitudes(read_only(centers))[1] * self._framing()[0].scale <= FARTHEST
        )

    def screen(self, centers: NDArray, *, follow: bool) -> Screen:
        if follow and len(centers) == 2 and centers.shape[1] >= _FEWEST_FEATURES_FOR_TWO:
            return TwoScreen(centers)
        if self.kind == "plain":
            return PlainScreen(centers)
        if not self.fits(centers):
            return StopgapScreen(centers)
        frame, radius = self._framing()
        if self.kind == "wide":
            return WideScreen(
                centers, frame, self.code, self.n_threads, follow=follow, too_coarse=self._too_coarse
            )
        pruning = None if self.kind == "narrow" else self.kind
        return NarrowScreen(centers, frame, radius, pruning, follow=follow)

    def _too_coarse(self, code: np.dtype, scanned: int, measured: int, n_samples: int) -> bool:
        """Move to finer codes if these left so much to measure that doubling the products pays."""
        if code == self.code != FLOAT32 and measured > n_samples + scanned * code.itemsize * PANEL / 16:
            self.code = CODES[CODES.index(code) + 1]
            for block in self._blocks:  # at once, since their slab goes only with the last of them
                block.unpack()
        return code != self.code
