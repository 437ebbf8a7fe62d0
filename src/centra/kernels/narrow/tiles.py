"""Rows and centres laid out for the screen of few features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF
from centra.kernels.jit import inline, kernel
from centra.kernels.rows.frame import TINY, Frame, drift_of, framed_column
from centra.kernels.simd.operations import fma, lane_max, lane_min, load, splat, store

#: Rows in a tile.
TILE = 64
#: Tiles in a region, which has a box of its own.
REGION = 16
#: The score of the centres that pad a list; no real score comes near it.
NEVER = 1e37


class Tiles(NamedTuple):
    values: NDArray  #: (n_tiles, n_features + 1, TILE) float32: the coordinates, then the squared norms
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
def pad_columns(listed: NDArray, count: int, n_centers: int) -> None:
    """Fill up a list of columns to a multiple of four, with one that never wins."""
    store(listed, count, splat(np.int32(n_centers), 4))


@inline
def _set_box(box: NDArray, feature: int, low: float, high: float) -> None:
    box[0, feature] = (low + high) / 2
    box[1, feature] = (high - low) / 2 + 4 * ROUNDOFF * (abs(low) + abs(high)) + TINY


@kernel
def pack_tiles(rows: NDArray, frame: Frame, tiles: Tiles) -> None:
    """Fill the values and boxes of `tiles` from its order."""
    n_tiles, n_features = len(tiles.values), rows.shape[1]
    for first in range(0, n_tiles, REGION):
        last = min(first + REGION, n_tiles)
        for place in range(first * TILE, last * TILE, 8):
            values, lane = tiles.values[place // TILE], place % TILE
            numbers, norms = load(tiles.order, place, 8), splat(np.float32(0), 8)
            for j in range(n_features):
                column = framed_column(frame, rows, numbers, j)
                store(values, j * TILE + lane, column)
                norms = fma(column, column, norms)
            store(values, n_features * TILE + lane, norms)
        for j in range(n_features if len(tiles.boxes) else 0):
            lowest, highest = np.inf, -np.inf
            for tile in range(first, last):
                column = load(tiles.values[tile], j * TILE, TILE)
                low, high = np.float64(lane_min(column)), np.float64(lane_max(column))
                _set_box(tiles.boxes[tile], j, low, high)
                lowest, highest = min(lowest, low), max(highest, high)
            _set_box(tiles.regions[first // REGION], j, lowest, highest)


@kernel
def pack_terms(centers: NDArray, before: NDArray, frame: Frame, by_row: NDArray, drifts: NDArray) -> None:
    """Write each centre's terms to a row of `by_row`, with the constant lowered by its share of the error."""
    n_features = centers.shape[1]
    for center in range(len(centers)):
        norm = 0.0
        for j in range(n_features):
            value = np.float32(centers[center, j] * frame.scale - frame.origin[j])
            by_row[center, j] = -value
            norm += np.float64(value) * value
        by_row[center, n_features] = norm * (0.5 - score_error(n_features))
        drifts[center] = drift_of(frame, before, centers, center)
