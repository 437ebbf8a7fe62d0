"""Rows and centres as short codes, for the screen of many features.

A code stands for a point close to the row, `step * code`. Distances between such points are cheap, and
by the triangle inequality differ from the true ones by no more than the two `errors`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF, sum_error
from centra.kernels.jit import inline, kernel
from centra.kernels.rows.frame import TINY, Frame, drift_of, framed
from centra.kernels.simd.operations import (
    absolute,
    cast,
    fma,
    item_size,
    lane_max,
    lane_numbers,
    lane_sum,
    load,
    load_upto,
    maximum,
    splat,
    store,
    store_upto,
    where,
)
from centra.kernels.simd.target import HAS_VNNI
from centra.kernels.wide.products import BYTE_PEAK, PANEL, STRETCH

_ROUNDER = 1.5 * 2.0**23  # adding and subtracting this rounds a float32 to a whole number
_LONGEST_SHORT_CODE = 32000  # keeps every product of two codes within int32
#: The length of a half-stretch of bytes. With its rounding, products of two such are within int16.
_LONGEST_HALF_STRETCH = 178


class Codes(NamedTuple):
    codes: NDArray  #: (n, width) int8, int16 or float32, padded with zeros to whole words; see BYTE_PEAK
    steps: NDArray  #: (n,) float32, as are the next two
    norms: NDArray  #: the coded point's squared norm, lowered by its share of `product_error`
    errors: NDArray  #: at least the distance from the coded point to the row


class Panels(NamedTuple):
    """Centres in slots, PANEL to a panel. Neighbouring panels make up a group."""

    panels: NDArray  #: (n_panels, words, PANEL, codes in a word)
    biases: NDArray  #: what byte products start from: (n_panels, 1, PANEL, 1) int32 with VNNI, otherwise
    #: (n_panels, stretches, PANEL, 2) int16
    coded: Codes  #: by slot; a spare slot has a huge norm
    center_in: NDArray  #: (n_slots,) the centre in each slot; spare slots come last
    drifts: NDArray  #: (k,) at least how far each centre moved in the last step


@inline
def product_error(codes: NDArray) -> np.float32:
    """g such that a computed squared distance of coded points is within g times their squared norms' sum."""
    inexact_products = codes.shape[1] * 2 * ROUNDOFF if item_size(codes) == 4 else 0.0
    return np.float32(sum_error(codes.shape[1]) + inexact_products)


@inline
def _half_sums(values: Any) -> tuple[Any, Any]:
    """Of the lanes for the first two bytes of each word, and of the others."""
    is_first = (lane_numbers(16) & 2) == 0
    return lane_sum(where(is_first, values, 0)), lane_sum(where(is_first, 0, values))


@inline
def _byte_step(values: NDArray, width: int) -> np.float32:
    """The least step at which the products of byte codes cannot overflow."""
    peaks, longest = splat(np.float32(0), 16), np.float32(0)
    for first in range(0, width, 4 * STRETCH):
        squares = splat(np.float32(0), 16)
        for j in range(first, min(first + 4 * STRETCH, width), 16):
            part = load(values, j, 16)
            peaks, squares = maximum(absolute(part), peaks), fma(part, part, squares)
        if not HAS_VNNI:
            longest = max(longest, *_half_sums(squares))
    return max(lane_max(peaks) / np.float32(BYTE_PEAK), np.sqrt(longest) / np.float32(_LONGEST_HALF_STRETCH))


@inline
def _encode(
    rows: NDArray, row: int, frame: Frame, coded: Codes, place: int, offset: int, scratch: NDArray
) -> None:
    width, size = coded.codes.shape[1], item_size(coded.codes)
    squares = lengths = losses = splat(np.float32(0), 16)
    for j in range(0, width, 16):
        values = framed(frame, rows, row, j)
        store(scratch, j, values)
        squares = fma(values, values, squares)
    length = np.sqrt(lane_sum(squares))
    step = np.float32(1)
    if size < 4:
        step = _byte_step(scratch, width) if size == 1 else length / np.float32(_LONGEST_SHORT_CODE)
        step = max(step, np.float32(TINY))
    for j in range(0, width, 16):
        values = code = load(scratch, j, 16)
        if size < 4:
            code = (values * (np.float32(1) / step) + _ROUNDER) - _ROUNDER
        store_upto(coded.codes, place * width + j, width - j, code + offset if size == 1 else code)
        loss = fma(code, -step, values)
        lengths, losses = fma(code, code, lengths), fma(loss, loss, losses)
    coded.steps[place] = step
    coded.norms[place] = np.float64(lane_sum(lengths)) * step * step * (1.0 - product_error(coded.codes))
    coded.errors[place] = np.sqrt(lane_sum(losses)) * (1 + sum_error(width)) + 8 * ROUNDOFF * length + TINY


@kernel
def encode_rows(rows: NDArray, frame: Frame, coded: Codes, scratch: NDArray) -> None:
    """Fill `coded`. `scratch` holds a row of float32, and 16 more."""
    for row in range(len(rows)):
        _encode(rows, row, frame, coded, row, BYTE_PEAK, scratch)


@inline
def _set_biases(code: NDArray, biases: NDArray, lane: int) -> None:
    """What takes the rows' offset out of the sums of bytes: for all of them, or for each half-stretch."""
    span = len(code) if HAS_VNNI else 4 * STRETCH
    for stretch in range(len(biases)):
        totals = splat(np.int32(0), 16)
        for j in range(stretch * span, min((stretch + 1) * span, len(code)), 16):
            totals += cast(load_upto(code, j, len(code) - j, 16), np.int32)
        first, second = _half_sums(totals * -BYTE_PEAK)
        if HAS_VNNI:
            biases[0, lane, 0] = first + second
        else:
            biases[stretch, lane, 0], biases[stretch, lane, 1] = first, second


@inline
def _fill_slot(packed: Panels, slot: int) -> None:
    """Copy a centre's code into its panel."""
    code, panel, lane = packed.coded.codes[slot], packed.panels[slot // PANEL], slot % PANEL
    per_word = 4 // item_size(code)
    for word in range(len(panel)):
        store_upto(
            panel, (word * PANEL + lane) * per_word, per_word, load_upto(code, word * per_word, per_word, 4)
        )
    if item_size(code) == 1:
        _set_biases(code, packed.biases[slot // PANEL], lane)


@kernel
def encode_centers(
    centers: NDArray, before: NDArray, frame: Frame, packed: Panels, first: int, last: int, scratch: NDArray
) -> None:
    """Update slots first..last from the centres `before` (empty at first) to `centers`, noting the drifts."""
    for slot in range(first, last):
        center = np.int64(packed.center_in[slot])
        if len(before):
            drift = packed.drifts[center] = drift_of(frame, before, centers, center)
            if drift == TINY:
                continue
        _encode(centers, center, frame, packed.coded, slot, 0, scratch)
        _fill_slot(packed, slot)
