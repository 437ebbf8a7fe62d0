"""The sentences for whole half-steps, which traced runs and replays share."""

from .listing import squared_distance
from .recording import Round
from .scene import Draw, Point, Start
from .wording import counted, number, place, series

_ORIGINS = {
    "given": "are placed by hand",
    "first": "are the first points in the list",
    "random": "are points picked at random",
    "uniform": "are random spots in the data's box",
    "k-means++": "are points drawn by k-means++",
}


def start(chosen: Start) -> str:
    places = series([place(center) for center in chosen.centers], limit=4)
    return f"The starting centres {_ORIGINS[chosen.method]}: {places}; no point has a cluster yet."


def draws(done: list[Draw], names: list[str], k: int) -> str:
    if not done:
        return (
            f"k-means++ draws the first centre from the points, each with the same chance: 1 in {len(names)}."
        )
    last = done[-1]
    drawn = f"{names[last.chosen]}, with a chance of {last.chances[last.chosen]:.1%}, is drawn as centre"
    if len(done) == k:
        return f"{drawn} {k - 1}, which completes the start."
    return f"{drawn} {len(done) - 1}; now chances go by squared distance to the nearest centre."


def assigned(changed: int, before: float | None, after: float) -> str:
    if before is None:
        return (
            f"Every point has joined its nearest centre, which gives a starting inertia of {number(after)}."
        )
    if not changed:
        return (
            f"No label changed, as every point was with its nearest centre; inertia stays at {number(after)}."
        )
    return f"{counted(changed, 'point')} switched to the nearest centre, so {_fall(before, after)}."


def moved(row: Round) -> str:
    if not row.shift:
        return "No centre moved, because each is already at the mean of its points or has none."
    return (
        "The centres moved to the means of their points, "
        f"so {_fall(row.inertia_after_assign, row.inertia_after_move)}."
    )


def _fall(before: float, after: float) -> str:
    if number(before) == number(after):
        return f"inertia is still about {number(after)}"
    return f"inertia falls from {number(before)} to {number(after)}"


def finished(rounds: list[Round], inertia: float) -> str:
    if rounds[-1].changed:
        return (
            f"Stopped at the limit of {len(rounds)} rounds with inertia {number(inertia)}, before converging."
        )
    return (
        f"Converged after {len(rounds)} rounds with inertia {number(inertia)}: "
        "neither assigning nor moving can lower it from here."
    )


def reason(name: str, point: Point, centers: list[Point], label: int) -> str:
    distances = [squared_distance(point, center) for center in centers]
    tied = [str(j) for j, distance in enumerate(distances) if distance == distances[label]]
    if len(tied) > 1:
        return f"{name} is equally near centres {series(tied)}, and a tie goes to the lowest number: {label}."
    listed = series([number(distance) for distance in distances], limit=len(distances))
    return f"{name} is nearest to centre {label} (squared distances: {listed})."
