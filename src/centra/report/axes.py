"""Axes that place values in percent of a chart, so that a chart stretches and its text does not."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from centra.report.formatting import tick

PADDING = 0.06


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    note: str = ""

    @classmethod
    def around(cls, values: ArrayLike, title: str = "", note: str = "") -> "Axis":
        low, high = float(np.min(values)), float(np.max(values))
        margin = (high - low) * PADDING or abs(high) * PADDING or 1.0
        return cls(low - margin, high + margin, title, note)

    def place(self, values: ArrayLike) -> NDArray[np.float64]:
        """From 0 at the low end to 100 at the high end."""
        return np.round((np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low) * 100, 1)

    def ticks(self, most: int = 6) -> list[tuple[float, str]]:
        """Round values inside the axis, as places and labels."""
        least = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
        values = [
            step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        return [(float(self.place(value)), tick(value, step)) for value in values]
