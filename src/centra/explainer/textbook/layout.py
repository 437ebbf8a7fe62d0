"""The box that a picture covers, and the side of each point on which its name goes."""

from dataclasses import dataclass
from math import dist

from .scene import MAX_POINTS, Point

MARGIN = 0.1  # of the box's longer side
STRETCH_ABOVE = 12  # with equal units, a box more oblong than this would be drawn as a line
NAME_GAP = 0.04  # of the box: about how far from its point a name is drawn
_SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]


@dataclass(frozen=True)
class Layout:
    box: list[tuple[float, float]]  # the least and greatest value on each axis
    stretched: bool  # whether the axes have different units
    name_sides: list[tuple[float, float]]  # empty if there are too many points to name


def lay_out(points: list[Point], centers: list[Point]) -> Layout:
    """`centers` holds every spot where a centre will be drawn."""
    axes = list(zip(*points, *centers, strict=True))
    spans = [max(axis) - min(axis) for axis in axes]
    stretched = 0 < min(spans) * STRETCH_ABOVE < max(spans)
    if not stretched:
        spans = [max(spans) or max(1, *map(abs, points[0]))] * len(spans)
    box = [(min(a) - MARGIN * span, max(a) + MARGIN * span) for a, span in zip(axes, spans, strict=True)]
    if len(points) > MAX_POINTS:
        return Layout(box, stretched, [])
    spots = [(p[0] / spans[0], p[1] / spans[1] if len(p) > 1 else 0) for p in points + centers]
    return Layout(box, stretched, _name_sides(spots[: len(points)], spots[len(points) :]))


def _name_sides(
    spots: list[tuple[float, float]], crosses: list[tuple[float, float]]
) -> list[tuple[float, float]]:
    """Put each name on the first side that is clear of marks and earlier names, else the clearest."""
    numbers = [(x + NAME_GAP, y) for x, y in crosses]  # each centre's number stands to its right
    taken, sides = spots + [cross for cross in crosses if cross not in spots] + numbers, []
    for i, (x, y) in enumerate(spots):
        others = taken[:i] + taken[i + 1 :]
        options = [(x + NAME_GAP * dx, y + NAME_GAP * dy) for dx, dy in _SIDES]
        room = [min([2 * NAME_GAP, *(dist(option, other) for other in others)]) for option in options]
        best = room.index(max(room))
        taken.append(options[best])
        sides.append(_SIDES[best])
    return sides
