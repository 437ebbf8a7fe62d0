"""Rows and centres laid out for the screen of few features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF
from centra.kernels.jit import inline, kernel
from centra.kernels.rows.frame import TINY, Frame
from centra.kernels.simd.operations import lane_max, lane_min, load

#: Rows in a tile.
TILE = 64
#: Tiles in a region, which has a box of its own.
REGION = 16
#: The score of the centres that pad a list; no real score comes near it.
NEVER = 1e37


class Tiles(NamedTuple):
    values: NDArray  #: (n_tiles, n_features, TILE) float32
    boxes: NDArray  #: (n_tiles, 2, n_features) each tile's middle and half-width; empty if rows are unsorted
    regions: NDArray  #: the same for each region
    order: NDArray  #: (n_tiles * TILE,) the row in each place; the last row repeats to fill the last tile


class Terms(NamedTuple):
    """Centres as terms of the score |c|² / 2 - x·c, in columns, followed by 16 or more that never win."""

    terms: NDArray  #: (n_features + 1, width): minus the coordinates, then the constant
    centers: NDArray  #: (width,) int32, rising: which centre each column is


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


@inline
def _set_box(box: NDArray, feature: int, low: float, high: float) -> None:
    box[0, feature] = (low + high) / 2
    box[1, feature] = (high - low) / 2 + 4 * ROUNDOFF * (abs(low) + abs(high)) + TINY


@kernel
def pack_tiles(rows: NDArray, frame: Frame, tiles: Tiles) -> None:
    """Fill the values and boxes of `tiles` from its order."""
    n_tiles, n_features, _ = tiles.values.shape
    for first in range(0, n_tiles, REGION):
        last = min(first + REGION, n_tiles)
        for place in range(first * TILE, last * TILE):
            row, at = np.int64(tiles.order[place]), np.uint64(place)
            for j in range(n_features):
                tiles.values[at // np.uint64(TILE), j, at % np.uint64(TILE)] = _coordinate(
                    frame, rows, row, j
                )
        for j in range(n_features if len(tiles.boxes) else 0):
            lowest, highest = np.inf, -np.inf
            for tile in range(first, last):
                column = load(tiles.values, (tile * n_features + j) * TILE, TILE)
                low, high = np.float64(lane_min(column)), np.float64(lane_max(column))
                _set_box(tiles.boxes[tile], j, low, high)
                lowest, highest = min(lowest, low), max(highest, high)
            _set_box(tiles.regions[first // REGION], j, lowest, highest)


@kernel
def pack_terms(centers: NDArray, frame: Frame, terms: NDArray) -> None:
    """Fill the first columns of `terms`. The constant is lowered by the centre's share of the error."""
    n_features = centers.shape[1]
    for center in range(len(centers)):
        norm = 0.0
        for j in range(n_features):
            coordinate = _coordinate(frame, centers, center, j)
            terms[j, center] = -coordinate
            norm += np.float64(coordinate) * coordinate
        terms[n_features, center] = norm * (0.5 - score_error(n_features))
