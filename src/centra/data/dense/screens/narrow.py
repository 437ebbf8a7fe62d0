"""The screen for few features."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.costs import MOST_IN_BOXES
from centra.data.memory.alignment import aligned
from centra.kernels.narrow.assign import assign_tiles
from centra.kernels.narrow.leads import Leads
from centra.kernels.narrow.order import PIVOTS, ROW_BITS, curve_keys, pivot_keys
from centra.kernels.narrow.tiles import NEVER, REGION, TILE, Terms, Tiles, pack_terms, pack_tiles
from centra.kernels.narrow.within import within_tiles
from centra.kernels.rows.frame import Frame
from centra.kernels.seeding.pairs import Found

#: What keeps a tile from seeing every centre. Both need the rows sorted, so that a tile's lie together.
Pruning = Literal["boxes", "leads"] | None

_MOST_BITS_A_FEATURE = 12
_NO_LEADS = np.empty((0, 0), np.float32)


class _Notes(NamedTuple):
    """What a block keeps between rounds, for `assign_tiles`."""

    screen: Screen
    step: int  #: of the screen, when the block last saw it
    leads: NDArray
    scores: NDArray
    placed: NDArray
    near: Terms | None
    scratch: tuple[NDArray, ...]


@cache
def _spread_bits(n_features: int) -> NDArray:
    powers = np.arange(min((63 - ROW_BITS) // n_features, _MOST_BITS_A_FEATURE))
    return ((np.arange(1 << len(powers))[:, None] >> powers & 1) << powers * n_features).sum(axis=1)


class NarrowScreen(Screen):
    """`radius` holds most rows in the frame. Leads are kept only to `follow` the centres."""

    def __init__(
        self, centers: NDArray, frame: Frame, radius: float, pruning: Pruning, *, follow: bool
    ) -> None:
        self.frame, self.radius, self.pruning, self.step = frame, radius, pruning, 0
        self._keeps_leads = pruning == "leads" and follow
        n_clusters, n_features = centers.shape
        width = n_clusters // 16 * 16 + 32
        self.by_row = np.zeros((width, n_features + 1), np.float32)
        self.by_row[:, -1] = NEVER
        self.everyone = Terms(aligned((n_features + 1, width), np.float32), np.arange(width, dtype=np.int32))
        self.centers, self.drifts = centers, np.zeros(-(-n_clusters // 16) * 16, np.float32)
        self.move_to(centers)

    def move_to(self, centers: NDArray) -> None:
        pack_terms(centers, self.centers, self.frame, self.by_row, self.drifts)
        self.everyone.terms[:] = self.by_row.T
        self.centers, self.step = centers, self.step + 1

    @property
    def outgrown(self) -> bool:
        return self.pruning == "leads" and not self._keeps_leads

    def _keys(self, rows: NDArray) -> NDArray:
        (n_samples, n_features), keys = rows.shape, np.empty(len(rows), np.int64)
        if n_features <= MOST_IN_BOXES:
            curve_keys(rows, self.frame, self.radius, _spread_bits(n_features), keys)
        else:
            pivots = rows[np.arange(PIVOTS) * n_samples // PIVOTS].astype(self.centers.dtype, copy=False)
            terms = np.empty((PIVOTS, n_features + 1), np.float32)
            pack_terms(pivots, pivots, self.frame, terms, np.empty(PIVOTS, np.float32))
            pivot_keys(rows, self.frame, terms.T.copy(), np.empty(n_features + 16, np.float32), keys)
        return keys

    def _pack(self, block: DenseBlock) -> Tiles:
        rows = block.rows
        n_samples, n_features = rows.shape
        n_tiles = -(-n_samples // TILE)
        order = np.arange(n_tiles * TILE, dtype=np.int32)
        if self.pruning:
            keys = self._keys(rows)
            keys.sort()
            np.bitwise_and(keys, (1 << ROW_BITS) - 1, out=order[:n_samples], casting="unsafe")
        order[n_samples:] = order[n_samples - 1]
        boxes = np.empty((n_tiles if self.pruning else 0, 2, n_features), np.float32)
        tiles = Tiles(
            block.room((n_tiles, n_features + 1, TILE), np.float32, TILE),
            boxes,
            boxes[::REGION].copy(),
            order,
        )
        pack_tiles(rows, self.frame, tiles)
        return tiles

    def _scratch(self) -> tuple[NDArray, NDArray]:
        room = len(self.by_row) + TILE
        return np.empty(room, np.float32), np.empty(room, np.int32)

    def _blank_notes(self, tiles: Tiles) -> _Notes:
        leads, scores, near = _NO_LEADS, _NO_LEADS, None
        if self._keeps_leads:
            leads = aligned((len(tiles.values), len(self.drifts)), np.float32, np.zeros)
            leads[:, len(self.centers) :] = np.inf
            scores = aligned((len(self.centers) + 3, TILE), np.float32)
        elif self.pruning:
            near = Terms(*map(np.copy, self.everyone))
        placed = np.full(len(tiles.boxes) * TILE, -1, np.int32)
        return _Notes(
            self,
            self.step,
            leads,
            scores,
            placed,
            near,
            (*self._scratch(), np.empty(REGION * TILE, np.float32)),
        )

    def assign(self, block: DenseBlock) -> None:
        tiles, notes = block.packed("tiles", self._pack), block.notes
        if notes is None or notes[:2] != (self, self.step - 1):
            notes = self._blank_notes(tiles)
        leads, near = Leads(notes.leads, self.drifts, notes.scores), notes.near or self.everyone
        screen = self.centers, tiles, self.everyone, self.by_row
        assign_tiles(block.rows, *screen, leads, block.labels, notes.placed, near, notes.scratch)
        block.notes = _Notes(self, self.step, *notes[2:])

    def within(self, block: DenseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        tiles, scale = block.packed("tiles", self._pack), self.frame.scale
        return within_tiles(
            block.rows,
            self.centers,
            limits,
            start,
            found,
            tiles,
            self.everyone.terms,
            self.by_row,
            scale,
            *self._scratch(),
        )
