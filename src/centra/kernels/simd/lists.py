"""Short lists of indices: room for one, and turning a mask into one without a branch."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from centra.kernels.jit import inline
from centra.kernels.simd.operations import count_bits, load, store
from centra.kernels.simd.vector_type import primitive

#: For each byte, the positions of its set bits come first.
_SET_BITS = np.argsort(1 - (np.arange(256)[:, None] >> np.arange(8) & 1), kind="stable").astype(np.int32)


@primitive
def stack_list(_: Any, size: Any) -> Any:
    """An int32 array of a constant size on the calling function's stack."""
    kind = types.Array(types.int32, 1, "C")

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        data = cgutils.alloca_once(builder, context.get_value_type(types.int32), size.literal_value)
        count, step = (context.get_constant(types.intp, number) for number in (size.literal_value, 4))
        context.populate_array(array, data=data, shape=[count], strides=[step], itemsize=step, meminfo=None)
        return array._getvalue()

    return kind(size), emit


@inline
def append_lanes(listed: NDArray, count: int, mask: int, first: int) -> int:
    """Append first + lane for each set bit of a 16-bit mask. `listed` needs 16 places to spare."""
    low, high = mask & 255, mask >> 8
    store(listed, count, load(_SET_BITS, low * 8, 8) + first)
    count += count_bits(low)
    store(listed, count, load(_SET_BITS, high * 8, 8) + (first + 8))
    return count + count_bits(high)
