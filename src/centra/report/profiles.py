"""What each segment is like: its size, its centre against the whole, its typical and outlying rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from centra.data.memory.scratch import tiles
from centra.report.formatting import amount, distance_text
from centra.tables.segments.segmentation import Segmentation

# Past these the page names what it leaves out, so that it stays small enough to read and to mail.
MOST_SEGMENTS = 24
MOST_FEATURES = 60
MOST_TRAITS = 5
EXAMPLE_ROWS = 3
# A centre this many standard deviations from the whole gets the full colour and the full bar.
FULL_CONTRAST = 2.0


@dataclass(frozen=True)
class Trait:
    """A segment's centre in one feature."""

    feature: str
    value: str
    overall: str
    contrast: float  # from -1, far below the whole, to 1, far above


@dataclass(frozen=True)
class ExampleRow:
    name: str
    values: list[str]  # of the segment's leading traits
    distance: str


@dataclass(frozen=True)
class Segment:
    number: int
    name: str
    size: int
    share: float
    traits: list[Trait]  # in the features shown, in file order
    leading: list[Trait]  # those that set it apart most
    typical: list[ExampleRow]
    outlying: list[ExampleRow]


@dataclass(frozen=True)
class Profiles:
    segments: list[Segment]
    variation_explained: float


@dataclass(frozen=True, eq=False)
class _Whole:
    """All rows together, feature by feature."""

    middle: NDArray[np.float64]  # in the file's units
    spread: NDArray[np.float64]  # in the file's units
    contrasts: NDArray[np.float64]  # (k, features): each centre's distance from it, in standard deviations
    shown: NDArray[np.intp]  # the features that tell the segments apart best, in file order
    radius: float  # the usual distance of a row from the mean, in scaled units


def describe(segmentation: Segmentation) -> Profiles:
    weights = np.ones(len(segmentation.used)) if segmentation.weights is None else segmentation.weights
    scaled_mean, scaled_spread = _moments(segmentation.scaled, weights)
    # Under the cosine metric the clustering's own centres are mere directions.
    offsets = segmentation.preparation.scaling.apply(segmentation.centers) - scaled_mean
    contrasts = np.divide(offsets, scaled_spread, out=np.zeros(offsets.shape), where=scaled_spread > 0)
    shown = np.sort(np.argsort(-(segmentation.sizes @ contrasts**2), kind="stable")[:MOST_FEATURES])
    middle, spread = _moments(segmentation.values, weights)
    if segmentation.scale == "log":  # a mean of skewed values would lie above nearly every centre
        columns = segmentation.values.T
        middle = np.array([np.quantile(c, 0.5, weights=weights, method="inverted_cdf") for c in columns])
    whole = _Whole(middle, spread, contrasts, shown, np.hypot.reduce(scaled_spread))
    shares = np.bincount(segmentation.clustering.labels, weights, segmentation.k) / weights.sum()
    explained = shares @ ((offsets / (whole.radius or 1)) ** 2).sum(axis=1)
    return Profiles(
        segments=[
            _segment(segmentation, number, whole) for number in range(min(segmentation.k, MOST_SEGMENTS))
        ],
        variation_explained=min(round(float(explained), 9), 1.0),
    )


def _moments(rows: np.ndarray, weights: np.ndarray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Weighted means and standard deviations, without a float64 copy of all rows."""
    shares = weights / weights.sum(dtype=np.float64)
    first = rows[0].astype(np.float64)  # as the origin, it leaves a constant column no spread at all
    mean = first + sum(shares[place] @ (tile - first) for place, tile in tiles(rows))
    return mean, np.sqrt(sum(shares[place] @ (tile - mean) ** 2 for place, tile in tiles(rows)))


def _segment(segmentation: Segmentation, number: int, whole: _Whole) -> Segment:
    def trait(column: int) -> Trait:
        return Trait(
            feature=segmentation.features[column],
            value=amount(segmentation.centers[number, column], whole.spread[column]),
            overall=amount(whole.middle[column], whole.spread[column]),
            contrast=round(float(np.clip(whole.contrasts[number, column] / FULL_CONTRAST, -1, 1)), 2),
        )

    def example(position: int) -> ExampleRow:
        row = int(segmentation.used[position])
        name = None if segmentation.row_names is None else segmentation.row_names[row]
        values = [amount(float(segmentation.values[position, c]), whole.spread[c]) for c in leading]
        distance = distance_text(segmentation.distances[row], whole.radius)
        return ExampleRow(f"row {row + 1:,}" if name in (None, "") else str(name), values, distance)

    leading = np.argsort(-np.abs(whole.contrasts[number]).round(6), kind="stable")[:MOST_TRAITS]
    members = np.flatnonzero(segmentation.labels[segmentation.used] == number)
    nearest_first = members[np.argsort(segmentation.distances[segmentation.used[members]], kind="stable")]
    return Segment(
        number=number,
        name=segmentation.names[number],
        size=len(members),
        share=len(members) / len(segmentation.used),
        traits=[trait(column) for column in whole.shown],
        leading=[trait(column) for column in leading],
        typical=[example(position) for position in nearest_first[:EXAMPLE_ROWS]],
        outlying=[example(position) for position in nearest_first[EXAMPLE_ROWS:][::-1][:EXAMPLE_ROWS]],
    )
