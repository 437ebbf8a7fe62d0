"""The screen for few features."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.dense.block import DenseBlock
from centra.data.memory.alignment import aligned
from centra.kernels.narrow.screen import assign_tiles, within_tiles
from centra.kernels.narrow.tiles import NEVER, REGION, TILE, Terms, Tiles, curve_keys, pack_terms, pack_tiles
from centra.kernels.rows.frame import Frame
from centra.kernels.seeding.pairs import Found

_KEY_BITS, _MOST_BITS_A_FEATURE = 39, 12


@cache
def _spread_bits(n_features: int) -> NDArray:
    powers = np.arange(min(_KEY_BITS // n_features, _MOST_BITS_A_FEATURE))
    return ((np.arange(1 << len(powers))[:, None] >> powers & 1) << powers * n_features).sum(axis=1)


class NarrowScreen(Screen):
    """With a `radius` that holds most rows, they are sorted so that a tile sees only nearby centres."""

    def __init__(self, centers: NDArray, frame: Frame, radius: float | None) -> None:
        self.frame, self.radius = frame, radius
        self.terms = aligned((centers.shape[1] + 1, len(centers) // 16 * 16 + 32), np.float32, np.zeros)
        self.terms[-1] = NEVER
        self.everyone = Terms(self.terms, np.arange(self.terms.shape[1], dtype=np.int32))
        self.move_to(centers)

    def move_to(self, centers: NDArray) -> None:
        self.centers = centers
        pack_terms(centers, self.frame, self.terms)

    def _pack(self, rows: NDArray) -> Tiles:
        n_samples, n_features = rows.shape
        n_tiles = -(-n_samples // TILE)
        order = np.arange(n_tiles * TILE, dtype=np.int32)
        if self.radius is not None:
            keys = np.empty(n_samples, np.int64)
            curve_keys(rows, self.frame, self.radius, _spread_bits(n_features), keys)
            keys.sort()
            np.bitwise_and(keys, (1 << 24) - 1, out=order[:n_samples], casting="unsafe")
        order[n_samples:] = order[n_samples - 1]
        boxes = np.empty((0 if self.radius is None else n_tiles, 2, n_features), np.float32)
        tiles = Tiles(aligned((n_tiles, n_features, TILE), np.float32), boxes, boxes[::REGION].copy(), order)
        pack_tiles(rows, self.frame, tiles)
        return tiles

    def _scratch(self) -> tuple[NDArray, NDArray]:
        room = self.terms.shape[1] + TILE
        return np.empty(room, np.float32), np.empty(room, np.int32)

    def assign(self, block: DenseBlock) -> None:
        tiles = block.packed("tiles", self._pack)
        if block.notes is None or block.notes[0] is not self:
            near = self.everyone if self.radius is None else Terms(*map(np.copy, self.everyone))
            block.notes = (
                self,
                np.full(len(tiles.order), -1, np.int32),
                near,
                *self._scratch(),
                np.empty(REGION * TILE, np.float32),
            )
        _, placed, *scratch = block.notes
        assign_tiles(block.rows, self.centers, tiles, self.everyone, placed, block.labels, *scratch)

    def within(self, block: DenseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        tiles, scale = block.packed("tiles", self._pack), self.frame.scale
        return within_tiles(
            block.rows, self.centers, limits, start, found, tiles, self.terms, scale, *self._scratch()
        )
