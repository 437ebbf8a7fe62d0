"""Assignment for few features. docs/how-it-works.md derives each slack."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import prefetch_row, squared_distance
from centra.kernels.jit import inline, kernel, subroutine
from centra.kernels.narrow.boxes import gather, list_all, list_contenders, point_scores
from centra.kernels.narrow.leads import Leads, list_by_leads, renew_leads
from centra.kernels.narrow.scores import STRIP, rank_strip
from centra.kernels.narrow.tiles import REGION, TILE, Terms, Tiles
from centra.kernels.simd.lists import stack_list
from centra.kernels.simd.operations import (
    bits,
    fma,
    lane_max,
    load,
    lowest_bit,
    maximum,
    prefetch,
    splat,
    store,
    store_upto,
)

_REGION_ROWS = REGION * TILE


@inline
def _prefetch_tile(tiles: Tiles, placed: NDArray, tile: int) -> None:
    for line in range(0, TILE, 16):
        prefetch(tiles.order, tile * TILE + line)
        prefetch(placed, tile * TILE + line)
        for j in range(tiles.values.shape[1]):
            prefetch(tiles.values, (tile * tiles.values.shape[1] + j) * TILE + line)


@subroutine
def _settle(
    rows: NDArray, row: int, centers: NDArray, point: NDArray, near: Terms, count: int, ceiling: float
) -> int:
    """The nearest of the centres whose score for the row, packed as `point`, is at most `ceiling`."""
    least, label = np.inf, 0
    for first in range(0, count, 16):
        passed = bits(point_scores(near.terms, first, point) <= ceiling)
        while passed:
            center = np.int64(near.centers[first + lowest_bit(passed)])
            passed &= passed - 1
            distance = squared_distance(rows, row, centers, center)
            if distance < least:
                least, label = distance, center
    return label


@inline
def _place(tiles: Tiles, first: int, label: Any, placed: NDArray, labels: NDArray) -> None:
    """Label a strip of rows. If they are sorted, only those that change are looked up in `labels`."""
    if len(placed) == 0:
        store_upto(labels, first, len(labels) - first, label)
        return
    changed = bits(label != load(placed, first, STRIP))
    if changed:
        store(placed, first, label)
    while changed:
        place = np.uint64(first + lowest_bit(changed))
        changed &= changed - 1
        labels[np.uint32(tiles.order[place])] = placed[place]


@inline
def _rank_tile(
    tiles: Tiles,
    tile: int,
    by_row: NDArray,
    listed: NDArray,
    count: int,
    leads: Leads,
    placed: NDArray,
    labels: NDArray,
    ceilings: NDArray,
) -> int:
    """Give each row its best listed centre, and renew the leads. Returns a bit for each close call."""
    reach, close_calls = splat(np.float32(0), STRIP), 0
    for lane in range(0, TILE, STRIP):
        label, ceiling, close, norms = rank_strip(
            tiles.values[tile], lane, by_row, listed, count, leads.scores
        )
        _place(tiles, tile * TILE + lane, label, placed, labels)
        store(ceilings, lane, ceiling)
        reach, close_calls = maximum(fma(ceiling, 2, norms), reach), close_calls | close << lane
    if len(leads.over):
        renew_leads(leads, tile, listed, count, ceilings, lane_max(reach))
    return close_calls


@kernel
def assign_tiles(
    rows: NDArray,
    centers: NDArray,
    tiles: Tiles,
    everyone: Terms,
    by_row: NDArray,
    leads: Leads,
    labels: NDArray,
    placed: NDArray,
    near: Terms,
    scratch: tuple[NDArray, ...],
) -> None:
    """Bring `labels`, `placed` (their copy in tile order, if that differs) and `leads` up to date.

    Leads pick each tile's centres if there are any, or else boxes do. With boxes, `near` is scratch for a
    region's centres; otherwise it is `everyone`.
    """
    scores, listed, ceilings = scratch
    by_boxes = len(tiles.boxes) > 0 and len(leads.over) == 0
    n_near = count = len(centers)
    close_calls = stack_list(_REGION_ROWS)
    list_all(listed, count)
    for start in range(0, len(tiles.values), REGION):
        if by_boxes:
            n_near = list_contenders(
                tiles.regions[start // REGION], everyone.terms, len(centers), scores, listed
            )
            gather(everyone, listed, n_near, len(centers), near)
            count = 1
        n_close = 0
        for tile in range(start, min(start + REGION, len(tiles.values))):
            if by_boxes and n_near > 1:
                count = list_contenders(tiles.boxes[tile], near.terms, n_near, scores, listed)
                for at in range(count + 3):
                    listed[at] = near.centers[np.uint32(listed[at])]
            elif len(leads.over):
                count = list_by_leads(leads, tile, len(centers), listed)
            if count == 1:
                for first in range(tile * TILE, (tile + 1) * TILE, STRIP):
                    _place(tiles, first, splat(listed[0], STRIP), placed, labels)
                continue
            _prefetch_tile(tiles, placed, min(tile + 2, len(tiles.values) - 1))
            own_ceilings = ceilings[(tile - start) * TILE :]
            close = _rank_tile(tiles, tile, by_row, listed, count, leads, placed, labels, own_ceilings)
            while close:
                close_calls[n_close] = tile * TILE + lowest_bit(close)
                prefetch_row(rows, np.int64(tiles.order[close_calls[n_close]]))
                close, n_close = close & (close - 1), n_close + 1
        for each in range(n_close):
            at = np.int64(close_calls[each])
            row, point = np.int64(tiles.order[at]), tiles.values[at // TILE, :-1, at % TILE]
            labels[row] = _settle(rows, row, centers, point, near, n_near, ceilings[at - start * TILE])
            if len(placed):
                placed[at] = labels[row]
