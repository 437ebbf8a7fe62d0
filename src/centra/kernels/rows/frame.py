"""Where the screens work: float32 coordinates about a central origin, scaled clear of overflow."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from centra.kernels.distance import squared_distance
from centra.kernels.jit import inline
from centra.kernels.simd.operations import cast, load_from, load_upto

#: A length in frame units that covers all that float32 can lose to underflow.
TINY = 2.0**-50
#: The frame's scale brings the data's greatest value here, and nothing may pass `FARTHEST`.
TYPICAL, FARTHEST = 2.0**30, 2.0**45
#: Factors that round a float32 bound outwards, with a margin far above float64's own rounding.
UP, DOWN = np.float32(1 + 2.0**-20), np.float32(1 - 2.0**-20)


class Frame(NamedTuple):
    origin: NDArray  #: (n_features,) in the centres' dtype, already scaled
    scale: float  #: a power of two, so multiplying by it loses nothing


@inline
def framed(frame: Frame, rows: NDArray, row: int, feature: int) -> Any:
    """Sixteen of a row's coordinates from `feature` on, each with one float32 rounding; zero past the end."""
    left = rows.shape[1] - feature
    values = cast(load_upto(rows, row * rows.shape[1] + feature, left, 16), frame.origin.dtype)
    return cast(values * frame.scale - load_upto(frame.origin, feature, left, 16), np.float32)


@inline
def framed_column(frame: Frame, rows: NDArray, numbers: Any, feature: int) -> Any:
    """The same coordinates, for one feature and a vector of row numbers."""
    values = cast(load_from(rows, feature, numbers * rows.shape[1]), frame.origin.dtype)
    return cast(values * frame.scale - frame.origin[feature], np.float32)


@inline
def drift_of(frame: Frame, before: NDArray, centers: NDArray, center: int) -> float:
    """At least how far a centre has moved, in frame units; exactly TINY if it has not."""
    return np.sqrt(squared_distance(before, center, centers, center)) * frame.scale * UP + TINY
