"""Where the screens work: float32 coordinates about a central origin, scaled clear of overflow."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.jit import inline
from centra.kernels.simd.operations import cast, load_upto

#: A length in frame units that covers all that float32 can lose to underflow.
TINY = 2.0**-50
#: The frame's scale brings the data's greatest value here, and nothing may pass `FARTHEST`.
TYPICAL, FARTHEST = 2.0**30, 2.0**45


class Frame(NamedTuple):
    origin: NDArray  #: (n_features,) in the centres' dtype, already scaled
    scale: float  #: a power of two, so multiplying by it loses nothing


@inline
def framed(frame: Frame, rows: NDArray, row: int, feature: int) -> Any:
    """Sixteen of a row's coordinates from `feature` on, each with one float32 rounding; zero past the end."""
    left = rows.shape[1] - feature
    values = cast(load_upto(rows, row * rows.shape[1] + feature, left, 16), frame.origin.dtype)
    return cast(values * frame.scale - load_upto(frame.origin, feature, left, 16), np.float32)
