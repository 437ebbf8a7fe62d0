"""Positions along principal axes, for putting neighbouring centres together."""

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline, kernel
from centra.kernels.simd.operations import fma, lane_sum, load, splat, store

_POWER_STEPS = 3  # a rough principal axis splits as well as a true one


@inline
def _dot(points: NDArray, point: int, vector: NDArray) -> float:
    total = splat(np.float32(0), 16)
    for j in range(0, len(vector), 16):
        total = fma(load(points, point * len(vector) + j, 16), load(vector, j, 16), total)
    return lane_sum(total)


@kernel
def along_principal_axes(
    points: NDArray, order: NDArray, cuts: NDArray, axis: NDArray, positions: NDArray
) -> None:
    """For each part order[cuts[p] : cuts[p + 1]], write where its points lie along its principal axis.

    `points` are float32, at most 1 in size, with a multiple of 16 features; `axis` is scratch for one.
    """
    for part in range(len(cuts) - 1):
        first, last = cuts[part], cuts[part + 1]
        for at in range(first, last):
            positions[at] = at == first
        for _ in range(_POWER_STEPS):
            # Centring the positions centres the points too, as far as the next axis is concerned.
            mean, peak = 0.0, 1e-30
            for at in range(first, last):
                mean += positions[at] / (last - first)
            for at in range(first, last):
                peak = max(peak, abs(positions[at] - mean))
            for j in range(len(axis)):
                axis[j] = 0
            for at in range(first, last):
                share = (positions[at] - mean) / peak
                for j in range(0, len(axis), 16):
                    store(axis, j, fma(load(points, order[at] * len(axis) + j, 16), share, load(axis, j, 16)))
            for at in range(first, last):
                positions[at] = _dot(points, np.int64(order[at]), axis)
