"""The screen for many features."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.data.block import Screen
from centra.data.dense.block import DenseBlock
from centra.data.dense.screens.grouping import neighbours_together
from centra.data.memory.alignment import aligned
from centra.data.threads import run_in_parts
from centra.kernels.narrow.tiles import NEVER
from centra.kernels.rows.frame import Frame
from centra.kernels.seeding.pairs import Found
from centra.kernels.simd.target import HAS_VNNI
from centra.kernels.wide.assign import Bounds, Groups, assign_panels
from centra.kernels.wide.codes import Codes, Panels, encode_centers, encode_rows
from centra.kernels.wide.contest import ENTRANTS
from centra.kernels.wide.panel_scan import CHUNK, Scan, within_panels
from centra.kernels.wide.products import PANEL, STRETCH

#: Bytes a row that bounds may take, beyond what the codes save on a float32 copy.
_BOUND_BYTES = 80
_MOST_GROUPS = 256  # beyond this, keeping the bounds costs more than they save
#: After the third round, groups are formed anew if that round still scanned this share of all pairs.
_STEP_TO_REGROUP, _HARDLY_PRUNED = 4, 0.97


class _Work(NamedTuple):
    scanned: int  #: (row, panel) pairs
    measured: int  #: distances
    n_samples: int


class _Scratch(threading.local):
    """Each thread's working space for a chunk of rows."""

    @cached_property
    def arrays(self) -> tuple[NDArray, ...]:
        room = CHUNK + 3 * PANEL
        listed, hits, by_home, ends, homes, counts = aligned((6, room), np.int32, np.zeros)
        squares, floors = aligned((room, PANEL), np.float32), aligned((room,), np.float32)
        entrants, entrant_floors = (
            np.zeros((ENTRANTS, CHUNK), np.int32),
            np.zeros((ENTRANTS, CHUNK), np.float32),
        )
        return listed, squares, floors, hits, by_home, ends, homes, counts, entrants, entrant_floors


_SCRATCH = _Scratch()


def _blank_codes(count: int, n_features: int, code: np.dtype, room: Callable[..., NDArray]) -> Codes:
    per_word = 4 // code.itemsize
    steps, norms, errors = aligned((3, count), np.float32, np.zeros)
    codes = room((count, -(-n_features // per_word) * per_word), code)
    return Codes(codes, steps, norms, errors)


def _blank_biases(n_panels: int, n_words: int) -> NDArray:
    if HAS_VNNI:
        return aligned((n_panels, 1, PANEL, 1), np.int32, np.zeros)
    return aligned((n_panels, -(-n_words // STRETCH), PANEL, 2), np.int16, np.zeros)


def _row_scratch(n_features: int) -> NDArray:
    return aligned((n_features + 32,), np.float32)


class WideScreen(Screen):
    """`code` is int8, int16 or float32. To `follow` the centres, it keeps bounds in each block."""

    def __init__(
        self,
        centers: NDArray,
        frame: Frame,
        code: np.dtype,
        n_threads: int,
        *,
        follow: bool,
        too_coarse: Callable[[np.dtype, int, int, int], bool],
    ) -> None:
        self.frame, self.code, self.n_threads, self.follow = frame, code, n_threads, follow
        self._too_coarse, self.step = too_coarse, 0
        n_clusters, n_features = centers.shape
        most_groups = (
            min((_BOUND_BYTES + n_features * (4 - code.itemsize)) // 4, _MOST_GROUPS) if follow else 1
        )
        self._span = -(-n_clusters // (PANEL * most_groups))
        self._group_starts = np.arange(0, n_clusters, self._span * PANEL)
        several = len(self._group_starts) > 1
        self._arrange(centers, neighbours_together(centers, PANEL) if several else np.arange(n_clusters))
        self.move_to(centers)

    def _arrange(self, centers: NDArray, order: NDArray) -> None:
        """Give the centres their slots, in blank panels. Bounds from before no longer count."""
        (n_clusters, n_features), per_word = centers.shape, 4 // self.code.itemsize
        self.groups = Groups(
            self._span, np.empty(n_clusters, np.int32), np.zeros(len(self._group_starts), np.float32)
        )
        self.groups.of_center[order] = np.arange(n_clusters) // (self._span * PANEL)
        n_panels = -(-n_clusters // PANEL)
        coded = _blank_codes(n_panels * PANEL, n_features, self.code, aligned)
        coded.norms[n_clusters:] = NEVER
        panels = aligned((n_panels, coded.codes.shape[1] // per_word, PANEL, per_word), self.code, np.zeros)
        self.packed = Panels(
            panels,
            _blank_biases(*panels.shape[:2]),
            coded,
            order.astype(np.int32),
            np.zeros(n_clusters, np.float32),
        )
        self.centers, self.step = centers[:0], self.step + 1
        self.work: list[_Work] = []  #: by block, since the last move

    def _work_done(self) -> _Work:
        return _Work(*map(sum, zip((0, 0, 0), *self.work, strict=True)))

    def move_to(self, centers: NDArray) -> None:
        def encode(first: int, last: int) -> None:
            scratch = _row_scratch(centers.shape[1])
            encode_centers(centers, self.centers, self.frame, self.packed, first, last, scratch)

        if self.step == _STEP_TO_REGROUP and len(self._group_starts) > 1:
            scanned, _, n_samples = self._work_done()
            if scanned > _HARDLY_PRUNED * n_samples * len(self.packed.panels):
                # Neighbourhoods mean little here, so keep the restless centres from spoiling every group.
                self._arrange(centers, self.packed.drifts.argsort())
        run_in_parts(encode, len(centers), centers.shape[1], self.n_threads)
        np.maximum.reduceat(
            self.packed.drifts[self.packed.center_in], self._group_starts, out=self.groups.drifts
        )
        self.centers, self.step, self.work = centers, self.step + 1, []

    @property
    def outgrown(self) -> bool:
        return not self.follow or self._too_coarse(self.code, *self._work_done())

    def _encode(self, block: DenseBlock) -> Codes:
        rows = block.rows
        coded = _blank_codes(len(rows), rows.shape[1], self.code, block.room)
        encode_rows(rows, self.frame, coded, _row_scratch(rows.shape[1]))
        return coded

    def assign(self, block: DenseBlock) -> None:
        coded = block.packed(self.code.name, self._encode)
        afresh = block.notes is None or block.notes[:2] != (self, self.step - 1)
        if afresh:
            block.notes = None
            n_chunks = -(-block.n_samples // CHUNK) if self.follow and block.keep else 1
            floors = aligned((n_chunks, len(self.groups.drifts), CHUNK), np.float32)
            bounds = Bounds(floors, aligned((n_chunks, CHUNK), np.float32))
        else:
            bounds = block.notes[2]
        screen = self.centers, self.frame.scale, coded, self.packed, self.groups
        scanned, measured = assign_panels(block.rows, *screen, bounds, afresh, block.labels, _SCRATCH.arrays)
        self.work.append(_Work(scanned, measured, block.n_samples))
        if self.follow:
            block.notes = self, self.step, bounds

    def within(self, block: DenseBlock, limits: NDArray, start: int, found: Found) -> tuple[int, int]:
        coded = block.packed(self.code.name, self._encode)
        scan = Scan._make((*_SCRATCH.arrays[:4], np.empty(CHUNK, np.float32)))
        return within_panels(
            block.rows, self.centers, limits, start, found, coded, self.packed, self.frame.scale, scan
        )
