"""float16 to float32 at the speed of memory. NumPy takes several times as long."""

from typing import Any

from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from centra.kernels.jit import kernel
from centra.kernels.simd.operations import load_upto, store_upto
from centra.kernels.simd.target import FEATURES, TRIPLE
from centra.kernels.simd.vector_type import Vector, primitive

#: Elsewhere LLVM would call a library function that Numba does not link.
CAN_WIDEN_HALVES = "f16c" in FEATURES or TRIPLE.startswith(("aarch64", "arm64"))


@primitive
def _widened(_: Any, patterns: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> ir.Value:
        halves = builder.bitcast(values[0], ir.VectorType(ir.HalfType(), patterns.lanes))
        return builder.fpext(halves, ir.VectorType(ir.FloatType(), patterns.lanes))

    return Vector(types.float32, patterns.lanes)(patterns), emit


@kernel
def widen_halves(patterns: NDArray, out: NDArray) -> None:
    """Write the float16 values whose bits `patterns` holds, as int16, to the float32 array `out`."""
    for at in range(0, patterns.size, 32):
        left = patterns.size - at
        store_upto(out, at, left, _widened(load_upto(patterns, at, left, 32)))
