"""The cost model: which screen suits n rows of d features, k centres and this processor."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.checks import FLOAT32, read_only
from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.narrow import NarrowScreen
from centra.data.dense.screens.plain import PlainScreen, StopgapScreen
from centra.data.dense.screens.two import TwoScreen
from centra.data.dense.screens.wide import WideScreen
from centra.kernels.rows.frame import FARTHEST, TYPICAL, Frame
from centra.kernels.rows.survey import magnitudes
from centra.kernels.simd.target import HAS_BYTE_PRODUCTS, HAS_SHORT_PRODUCTS, LANES
from centra.kernels.wide.products import PANEL

#: The codes that this processor can multiply, coarsest and fastest first.
CODES = [
    np.dtype(code)
    for code, usable in [(np.int8, HAS_BYTE_PRODUCTS), (np.int16, HAS_SHORT_PRODUCTS), (np.float32, True)]
    if usable
]
#: Past these many features, integer products could overflow, and float32's error bounds say nothing.
_MOST_INTEGER_FEATURES, _MOST_FEATURES = 1 << 16, 1 << 20
_MOST_SORTED_FEATURES, _FEWEST_SORTED_CENTERS = 6, 24
_FEWEST_FEATURES_FOR_TWO = 16  # with fewer, the narrow screen is quicker
_FRAME_SAMPLE = 64
#: Nanoseconds to set up any screen and to move it, and the rounds that a fit spreads the first over.
_SETUP, _EACH_ROUND, _MOST_ROUNDS = 100e3, 5e3, 10


def _plain_cost(n_features: int, n_clusters: int) -> float:
    """Nanoseconds a row, as are the next two."""
    return n_clusters * (2.2 + n_features % 8 * 0.3 + min(n_features * 0.06, 1 + n_features * 0.045))


def _narrow_cost(n_features: int, n_clusters: int) -> float:
    return 0.5 + n_features * 0.25 + n_clusters * (n_features + 4) * 0.14 / LANES


def _wide_cost(n_features: int, n_clusters: int, once: bool) -> float:
    """Between rounds, bounds skip about a third of the rows and two thirds of the other panels."""
    rows, others = (1, 1) if once else (0.65, 0.35)
    panel = 2 + n_features * CODES[0].itemsize * 0.64 / LANES
    close_calls = min(max(n_clusters, 14), 32)
    return rows * (15 + close_calls + n_features * 0.05 + panel) + others * ((n_clusters - 1) // 16) * panel


def round_cost(n_samples: int, n_features: int, n_clusters: int, once: bool = True) -> float:
    """Roughly, the nanoseconds that one thread needs to assign the rows."""
    return n_samples * min(_narrow_cost(n_features, n_clusters), _wide_cost(n_features, n_clusters, once))


def is_trifling(n_samples: int, n_features: int, n_clusters: int) -> bool:
    """Whether labelling the rows once, on one thread, is over before anything cleverer could start."""
    return n_samples <= 4 or n_samples * _plain_cost(n_features, n_clusters) < 2 * _SETUP


def _screen_pays(n_samples: int, n_features: int, n_clusters: int, *, once: bool) -> bool:
    rounds = 1 if once else min(2 + n_samples // 100, _MOST_ROUNDS)
    setup = (_SETUP + (n_samples + 8 * n_clusters + 1000) * n_features * 0.15) / rounds + _EACH_ROUND
    saving = n_samples * _plain_cost(n_features, n_clusters) - setup
    return (
        saving > 0
        and n_features <= _MOST_FEATURES
        and saving > round_cost(n_samples, n_features, n_clusters, once)
    )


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
        self.kind = "plain"
        if _screen_pays(n_samples, n_features, n_clusters, once=once):
            few_features = n_features <= _MOST_SORTED_FEATURES
            sorts = few_features and n_clusters >= _FEWEST_SORTED_CENTERS * (8 if once else 1)
            narrow = _narrow_cost(n_features, n_clusters) < _wide_cost(n_features, n_clusters, once)
            self.kind = "sorted" if sorts else "narrow" if narrow else "wide"
        self.code = CODES[0] if n_features <= _MOST_INTEGER_FEATURES else FLOAT32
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
        return NarrowScreen(centers, frame, radius if self.kind == "sorted" else None)

    def _too_coarse(self, code: np.dtype, scanned: int, measured: int, n_samples: int) -> bool:
        """Move to finer codes if these left so much to measure that doubling the products pays."""
        if code == self.code != FLOAT32 and measured > n_samples + scanned * code.itemsize * PANEL / 16:
            self.code = CODES[CODES.index(code) + 1]
        return code != self.code
