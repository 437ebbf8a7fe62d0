"""An order of the centres in which neighbours come together, so that one bound serves a run of them."""

import numpy as np
from numpy.typing import NDArray

_POWER_STEPS = 2  # a rough principal axis splits as well as a true one


def neighbours_together(centers: NDArray, run: int) -> NDArray:
    """Split along the principal axis, again and again, into runs of `run` centres; only the last is short."""
    points = centers - centers.mean(axis=0, dtype=np.float64)
    points = (points / (np.abs(points).max() or 1)).astype(np.float32)
    order = np.arange(len(centers), dtype=np.int32)
    pending = [order]
    while pending:
        members = pending.pop()
        if len(members) > run:
            members[:] = members[_along_principal_axis(points[members]).argsort()]
            half = (-(-len(members) // run) // 2) * run
            pending += members[:half], members[half:]
    return order


def _along_principal_axis(points: NDArray) -> NDArray:
    # einsum, because a BLAS call would leave its threads spinning on our cores.
    points -= points.mean(axis=0)
    positions = np.einsum("ij,j->i", points, points[np.einsum("ij,ij->i", points, points).argmax()])
    for _ in range(_POWER_STEPS):
        axis = np.einsum("ij,i->j", points, positions / (np.abs(positions).max() or 1))
        positions = np.einsum("ij,j->i", points, axis)
    return positions
