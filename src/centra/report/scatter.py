"""The map of the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from centra.data.dense.sphere import unit_rows
from centra.quality.projection import Projection, principal_components
from centra.report.axes import Axis
from centra.report.formatting import percent
from centra.report.profiles import MOST_SEGMENTS
from centra.tables.segments.segmentation import Segmentation

# More dots only darken the picture. A small segment keeps FEWEST_DOTS, so that it never vanishes.
MOST_DOTS = 4000
FEWEST_DOTS = 20


@dataclass(frozen=True)
class Scatter:
    x: Axis
    y: Axis | None  # None for one feature, whose dots are spread out at random
    dots: list[tuple[int, str]]  # a segment and the SVG path of its dots
    centers: list[tuple[int, float, float]]  # a segment and its place
    n_dots: int
    variance_kept: float | None  # None where the axes are the features themselves


def scatter(segmentation: Segmentation) -> Scatter:
    rng = np.random.default_rng(0)
    labels = segmentation.labels[segmentation.used]
    drawn = _rows_to_draw(labels, segmentation.sizes, rng)
    features, variance_kept = segmentation.features, None
    if len(features) > 2 and len(drawn) > 1:
        rows = segmentation.scaled[drawn]
        rows = unit_rows(rows, drawn) if segmentation.clustering.metric == "cosine" else rows
        projection = principal_components(rows)
        points = projection.transform(rows)
        centers = projection.transform(segmentation.clustering.centers)
        titles = [_component_title(projection, index, features) for index in range(2)]
        variance_kept = float(projection.variance_share.sum())
    elif segmentation.scale == "log":
        points, centers = segmentation.scaled[drawn], segmentation.clustering.centers
        titles = [(feature, "standardised logarithm of") for feature in features]
    else:
        points, centers = segmentation.values[drawn], segmentation.centers
        titles = [(feature, "") for feature in features]

    both = np.vstack([points, centers])
    x = Axis.around(both[:, 0], *titles[0])
    y = Axis.around(both[:, 1], *titles[1]) if len(features) > 1 else None
    heights = y.place(both[:, 1]) if y else np.append(rng.uniform(15, 85, len(points)), [50] * len(centers))
    places = np.column_stack([x.place(both[:, 0]), 100 - heights])
    dots, pins = places[: len(points)], places[len(points) :][:MOST_SEGMENTS]
    return Scatter(
        x=x,
        y=y,
        dots=[(label, _path(dots[labels[drawn] == label])) for label in range(len(centers))],
        centers=[(label, across, down) for label, (across, down) in enumerate(pins.tolist())],
        n_dots=len(drawn),
        variance_kept=variance_kept,
    )


def _rows_to_draw(
    labels: NDArray[np.integer], sizes: NDArray[np.integer], rng: np.random.Generator
) -> np.ndarray:
    """Each segment's share of the dots, at random."""
    fewest = min(FEWEST_DOTS, MOST_DOTS // len(sizes))
    quotas = np.minimum(sizes, np.maximum(sizes * MOST_DOTS // len(labels), fewest))
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    return np.concatenate(
        [rng.choice(own, quota, replace=False) for own, quota in zip(members, quotas, strict=True)]
    )


def _component_title(projection: Projection, index: int, features: list[str]) -> tuple[str, str]:
    leading = features[int(np.argmax(projection.axes[index]))]
    return leading, f"component {index + 1}, {percent(projection.variance_share[index])} of variation, led by"


def _path(places: NDArray[np.float64]) -> str:
    """Lines of no length, which round caps turn into dots."""
    return "".join(f"M{x:.1f} {y:.1f}h0" for x, y in places.tolist())
