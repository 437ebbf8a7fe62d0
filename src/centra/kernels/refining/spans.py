"""The weight, mean and inertia of any run of sorted values, in constant time and linear memory.

Differences of prefix sums would lose everything to a large offset, an outlier or a heavy weight. Here a
run is put together from at most four stored pieces, and no step subtracts one sum from another.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel

#: Values in a bundle. A run within one is added up directly; smaller bundles need more `bridges`.
BUNDLE = 32

#: Weight, mean less some nearby value, and inertia.
Piece = tuple[float, float, float]


class Spans(NamedTuple):
    values: NDArray  #: (n,) rising
    offsets: NDArray  #: (n,) where a value stands for a bin of them, how far their mean lies above it
    weights: NDArray  #: (n,) positive
    heads: NDArray  #: (n, 3) from the start of a value's bundle to the value, measured from that value
    tails: NDArray  #: (n, 3) from a value to the end of its bundle, measured from that value
    #: (levels, bundles, 3) what lies between a bundle and the middle of its group of 2 ** (level + 1)
    #: bundles, measured from the first value after that middle
    bridges: NDArray
    levels: NDArray  #: the position of the highest set bit of each index


@inline
def _joined(piece: Piece, weight: float, mean: float, inertia: float) -> Piece:
    total, gap = piece[0] + weight, mean - piece[1]
    share = weight / total
    return total, piece[1] + gap * share, piece[2] + inertia + gap * gap * (piece[0] * share)


@inline
def _read(pieces: NDArray, at: int, shift: float) -> Piece:
    place = np.uint64(at)
    return pieces[place, 0], pieces[place, 1] + shift, pieces[place, 2]


@inline
def _write(pieces: NDArray, at: int, piece: Piece, shift: float) -> None:
    place = np.uint64(at)
    pieces[place, 0], pieces[place, 1], pieces[place, 2] = piece[0], piece[1] + shift, piece[2]


@kernel
def fill_bundles(spans: Spans, first: int, last: int) -> None:
    """Fill the heads and tails of bundles first..last."""
    values, offsets, weights = spans.values, spans.offsets, spans.weights
    for start in range(first * BUNDLE, last * BUNDLE, BUNDLE):
        end = min(start + BUNDLE, len(values)) - 1
        head = tail = (0.0, 0.0, 0.0)
        for up in range(start, end + 1):
            down = end - (up - start)
            head = _joined(head, weights[up], values[up] - values[start] + offsets[up], 0.0)
            tail = _joined(tail, weights[down], values[down] - values[end] + offsets[down], 0.0)
            _write(spans.heads, up, head, values[start] - values[up])
            _write(spans.tails, down, tail, values[end] - values[down])


@kernel
def fill_bridges(spans: Spans) -> None:
    n_levels, n_bundles, _ = spans.bridges.shape
    for level in range(n_levels):
        for middle in range(1 << level, n_bundles, 2 << level):
            origin = spans.values[middle * BUNDLE]
            for side in range(2):
                piece = (0.0, 0.0, 0.0)
                for step in range(min(1 << level, n_bundles - middle) if side else 1 << level):
                    bundle = middle + step if side else middle - 1 - step
                    _write(spans.bridges[level], bundle, piece, 0.0)
                    start = bundle * BUNDLE
                    piece = _joined(piece, *_read(spans.tails, start, spans.values[start] - origin))


@inline
def span(spans: Spans, start: int, stop: int) -> Piece:
    """The piece for values[start:stop], with its mean measured from values[start]."""
    values, end = spans.values, stop - 1
    origin, left, right = values[np.uint64(start)], start // BUNDLE, end // BUNDLE
    if left == right:
        piece = (spans.weights[np.uint64(start)], spans.offsets[np.uint64(start)], 0.0)
        for at in range(np.uint64(start + 1), np.uint64(stop)):
            piece = _joined(piece, spans.weights[at], values[at] - origin + spans.offsets[at], 0.0)
        return piece
    level = spans.levels[np.uint64(left ^ right)]
    bridges, middle = spans.bridges[np.uint64(level)], values[np.uint64((right >> level << level) * BUNDLE)]
    before = _joined(_read(spans.tails, start, 0.0), *_read(bridges, left, middle - origin))
    after = _read(spans.heads, end, values[np.uint64(end)] - origin)
    return _joined(before, *_joined(after, *_read(bridges, right, middle - origin)))


@kernel
def measure_runs(spans: Spans, cuts: NDArray, out: NDArray) -> None:
    """Write the piece between each cut and the next to `out`, (len(cuts) - 1, 3)."""
    for run in range(len(out)):
        _write(out, run, span(spans, cuts[run], cuts[run + 1]), 0.0)


@kernel
def weigh_bins(values: NDArray, weights: NDArray, edges: NDArray, out: NDArray) -> None:
    """Fill `out`, (3, bins): each bin's weight, and how far its mean lies from its first and last values.

    `weights` is empty when every value weighs 1.
    """
    for at in range(len(edges) - 1):
        low, high = values[edges[at]], values[edges[at + 1] - 1]
        total = above = below = 0.0
        for place in range(np.uint64(edges[at]), np.uint64(edges[at + 1])):
            weight = weights[place] if len(weights) else 1.0
            total += weight
            above += weight * (values[place] - low)
            below += weight * (high - values[place])
        out[0, at], out[1, at], out[2, at] = total, above / total, below / total
