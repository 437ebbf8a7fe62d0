"""Rows and centres laid out for the screen of few features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF
from centra.kernels.frame import TINY, Frame
from centra.kernels.jit import inline, kernel
from centra.kernels.simd import fma, lane_max, lane_min, load, splat, store

#: Rows in a tile.
TILE = 64
#: The score of the centres that pad a list; no real score comes near it.
NEVER = 1e37


class Tiles(NamedTuple):
    values: NDArray  #: (n_tiles, n_features + 1, TILE) float32: coordinates, then the squared norm
    boxes: NDArray  #: (n_tiles, 2, n_features) each tile's middle and half-width; empty if rows are unsorted
    order: NDArray  #: (n_tiles * TILE,) the row in each place; the last row repeats to fill the last tile


@inline
def score_error(n_features: int) -> np.float32:
    """g such that a float32 score is within g (|centre|² + |row|² / 2) of the true one."""
    return np.float32((n_features + 6) * ROUNDOFF)


@inline
def _coordinate(frame: Frame, rows: NDArray, row: int, feature: int) -> np.float32:
    return np.float32(rows[np.uint64(row), np.uint64(feature)] * frame.scale - frame.origin[feature])


@kernel
def curve_keys(rows: NDArray, frame: Frame, radius: float, spread: NDArray, keys: NDArray) -> None:
    """Write each row's place on a Z-order curve above its row number, which takes the low 24 bits.

    `spread[cell]` holds a cell number's bits n_features apart. Rows beyond `radius` share the edge cells.
    """
    cells_per_unit, last = np.float32(len(spread) / (2 * radius)), np.float32(len(spread) - 1)
    for row in range(len(rows)):
        key = 0
        for j in range(rows.shape[1]):
            cell = (_coordinate(frame, rows, row, j) + np.float32(radius)) * cells_per_unit
            key = key << 1 | spread[np.uint32(min(max(cell, np.float32(0)), last))]
        keys[row] = key << 24 | row


@kernel
def pack_tiles(rows: NDArray, frame: Frame, tiles: Tiles) -> None:
    """Fill the values and boxes of `tiles` from its order."""
    n_features = rows.shape[1]
    for tile in range(len(tiles.values)):
        values = tiles.values[tile]
        for lane in range(TILE):
            row = np.int64(tiles.order[tile * TILE + lane])
            for j in range(n_features):
                values[j, lane] = _coordinate(frame, rows, row, j)
        norms = splat(np.float32(0), TILE)
        for j in range(n_features):
            column = load(values, j * TILE, TILE)
            norms = fma(column, column, norms)
            if len(tiles.boxes):
                low, high = np.float64(lane_min(column)), np.float64(lane_max(column))
                tiles.boxes[tile, 0, j] = (low + high) / 2
                tiles.boxes[tile, 1, j] = (high - low) / 2 + 4 * ROUNDOFF * (abs(low) + abs(high)) + TINY
        store(values, n_features * TILE, norms)


@kernel
def pack_terms(centers: NDArray, frame: Frame, terms: NDArray) -> None:
    """Write the centres' terms of the score |c|² / 2 - x·c to the columns of `terms`, (n_features + 1, >k).

    The constant term is lowered by the centre's share of the rounding error.
    """
    n_features = centers.shape[1]
    for center in range(len(centers)):
        norm = 0.0
        for j in range(n_features):
            coordinate = _coordinate(frame, centers, center, j)
            terms[j, center] = -coordinate
            norm += np.float64(coordinate) * coordinate
        terms[n_features, center] = norm * (0.5 - score_error(n_features))
