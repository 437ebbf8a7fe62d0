"""What a row, dense or sparse, would add to the inertia in each cluster."""

from typing import Any, NamedTuple

from numba.extending import overload
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline
from centra.kernels.simd.operations import fma, load, load_upto, splat, store_upto
from centra.kernels.sparse.rows import Outlined, Rows, Spread, accurate_distance
from centra.kernels.sparse.screen import WIDTH, Table, all_squares

_MERGED: Any = {"_nrt": False, "error_model": "numpy", "forceinline": True}


class DenseCosts(NamedTuple):
    rows: NDArray
    weights: NDArray  #: empty when every row weighs 1
    centers: NDArray
    columns: NDArray  #: (runs, d, WIDTH) float64; the centres in runs of WIDTH, each transposed
    stride: int = 1  #: only one row in so many takes part, and those are numbered from 0


class SparseCosts(NamedTuple):
    rows: Rows
    weights: NDArray
    outlined: Outlined
    table: Table
    spread: Spread
    stride: int = 1


Costs = DenseCosts | SparseCosts


def _square(costs: Any, row: int, center: int) -> float:
    raise NotImplementedError("only kernels call this")


def _squares(costs: Any, row: int, out: NDArray) -> None:
    raise NotImplementedError("only kernels call this")


@overload(_square, jit_options=_MERGED, strict=False)
def _square_by_kind(costs: Any, row: Any, center: Any) -> Any:
    if costs.instance_class is DenseCosts:
        return lambda costs, row, center: squared_distance(costs.rows, row, costs.centers, center)
    return lambda costs, row, center: accurate_distance(costs.rows, row, costs.outlined, center, costs.spread)


@overload(_squares, jit_options=_MERGED, strict=False)
def _squares_by_kind(costs: Any, row: Any, out: Any) -> Any:
    if costs.instance_class is DenseCosts:
        return lambda costs, row, out: _dense_squares(costs, row, out)
    return lambda costs, row, out: all_squares(
        costs.rows, row, costs.outlined, costs.table, costs.spread, out
    )


@inline
def _dense_squares(costs: DenseCosts, row: int, out: NDArray) -> None:
    values = costs.rows[row]
    for first in range(0, len(out), WIDTH):
        total = splat(0.0, WIDTH)
        for j in range(len(values)):
            gaps = load(costs.columns, first * len(values) + j * WIDTH, WIDTH) - values[j]
            total = fma(gaps, gaps, total)
        store_upto(out, first, len(out) - first, total)


@inline
def extra_cost(costs: Costs, row: int, source: int, goal: int) -> float:
    """How much more the row costs in cluster `goal` than in `source`."""
    row *= costs.stride
    extra = _square(costs, row, goal) - _square(costs, row, source)
    return extra * costs.weights[row] if len(costs.weights) else extra


@inline
def all_costs(costs: Costs, row: int, out: NDArray) -> None:
    """Write the row's cost in each cluster to `out`, (k,)."""
    row *= costs.stride
    _squares(costs, row, out)
    if len(costs.weights):
        for at in range(0, len(out), 8):
            store_upto(out, at, len(out) - at, load_upto(out, at, len(out) - at, 8) * costs.weights[row])
