"""Rows and centres as short codes, for the screen of many features.

A code stands for a point close to the row, `step * code`. Distances between such points are cheap, and
by the triangle inequality differ from the true ones by no more than the two `errors`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import ROUNDOFF, squared_distance, sum_error
from centra.kernels.jit import inline, kernel
from centra.kernels.rows.frame import TINY, Frame, framed
from centra.kernels.simd.operations import (
    absolute,
    fma,
    item_size,
    lane_max,
    lane_sum,
    load,
    maximum,
    splat,
    store,
    store_upto,
)
from centra.kernels.wide.products import PANEL

#: Factors that round a float32 bound outwards, with a margin far above float64's own rounding.
UP, DOWN = np.float32(1 + 2.0**-20), np.float32(1 - 2.0**-20)
_ROUNDER = 1.5 * 2.0**23  # adding and subtracting this rounds a float32 to a whole number
_LONGEST_SHORT_CODE = 32000  # keeps every product of two codes within int32


class Codes(NamedTuple):
    codes: NDArray  #: (n, width) int8, int16 or float32, padded with zeros to whole 32-bit words
    steps: NDArray  #: (n,) float32, as are the next two
    norms: NDArray  #: the coded point's squared norm, lowered by its share of `product_error`
    errors: NDArray  #: at least the distance from the coded point to the row
    biases: NDArray  #: (n,) int32: -128 times the sum of a byte code


class Panels(NamedTuple):
    """Centres in slots, PANEL to a panel. Neighbouring panels make up a group."""

    panels: NDArray  #: (n_panels, words, PANEL, codes in a word)
    coded: Codes  #: by slot; a spare slot has a huge norm
    center_in: NDArray  #: (n_slots,) the centre in each slot; spare slots come last
    drifts: NDArray  #: (k,) at least how far each centre moved in the last step


@inline
def product_error(codes: NDArray) -> np.float32:
    """g such that a computed squared distance of coded points is within g times their squared norms' sum."""
    inexact_products = codes.shape[1] * 2 * ROUNDOFF if item_size(codes) == 4 else 0.0
    return np.float32(sum_error(codes.shape[1]) + inexact_products)


@inline
def _encode(rows: NDArray, row: int, frame: Frame, coded: Codes, place: int, scratch: NDArray) -> None:
    width, size = coded.codes.shape[1], item_size(coded.codes)
    peaks = squares = lengths = losses = totals = splat(np.float32(0), 16)
    for j in range(0, width, 16):
        values = framed(frame, rows, row, j)
        store(scratch, j, values)
        peaks, squares = maximum(absolute(values), peaks), fma(values, values, squares)
    length = np.sqrt(lane_sum(squares))
    step = np.float32(1)
    if size < 4:
        step = (
            lane_max(peaks) * np.float32(1 / 127)
            if size == 1
            else length * np.float32(1 / _LONGEST_SHORT_CODE)
        )
        step = max(step, np.float32(TINY))
    for j in range(0, width, 16):
        values = code = load(scratch, j, 16)
        if size < 4:
            code = (values * (np.float32(1) / step) + _ROUNDER) - _ROUNDER
        store_upto(coded.codes, place * width + j, width - j, code)
        loss = fma(code, -step, values)
        lengths, losses, totals = fma(code, code, lengths), fma(loss, loss, losses), totals + code
    coded.steps[place] = step
    coded.norms[place] = np.float64(lane_sum(lengths)) * step * step * (1.0 - product_error(coded.codes))
    coded.errors[place] = np.sqrt(lane_sum(losses)) * (1 + sum_error(width)) + 8 * ROUNDOFF * length + TINY
    coded.biases[place] = -128 * np.int32(lane_sum(totals)) if size == 1 else 0


@kernel
def encode_rows(rows: NDArray, frame: Frame, coded: Codes, scratch: NDArray) -> None:
    """Fill `coded`. `scratch` holds a row of float32, and 16 more."""
    for row in range(len(rows)):
        _encode(rows, row, frame, coded, row, scratch)


@kernel
def encode_centers(
    centers: NDArray, before: NDArray, frame: Frame, packed: Panels, first: int, last: int, scratch: NDArray
) -> None:
    """Update slots first..last from the centres `before` (empty at first) to `centers`, noting the drifts."""
    codes = packed.coded.codes
    _, n_words, _, per_word = packed.panels.shape
    for slot in range(first, last):
        center = np.int64(packed.center_in[slot])
        if len(before):
            drift = np.sqrt(squared_distance(before, center, centers, center)) * frame.scale
            packed.drifts[center] = drift * UP + TINY
            if drift == 0:
                continue
        _encode(centers, center, frame, packed.coded, slot, scratch)
        for word in range(n_words):
            for part in range(per_word):
                code = codes[slot, word * per_word + part]
                packed.panels[slot // PANEL, word, slot % PANEL, part] = code + (
                    128 if item_size(codes) == 1 else 0
                )
