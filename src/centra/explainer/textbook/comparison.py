"""Runs other starts on the same points and says how their results differ."""

from math import isclose

from . import listing
from .recording import Outcome, View
from .scene import MAX_ROUNDS, Scene
from .starts import choose_start
from .wording import number, series

OWN = "This start"
REVERSED = "The same centres in reverse order"
REDRAWN = "A fresh draw by k-means++"


def compare_starts(scene: Scene) -> list[Outcome]:
    """The scene's own outcome, then those of its other starts."""
    own = scene.start.centers
    redrawn = choose_start(scene.points, len(own), "k-means++", scene.start.seed + 1).centers
    outcomes: list[Outcome] = []
    for title, initial in {OWN: own, **scene.other_starts, REVERSED: own[::-1], REDRAWN: redrawn}.items():
        centers, labels, history = listing.kmeans(scene.points, initial, MAX_ROUNDS)
        end = View(labels, centers, history[-1])
        judged = verdict(outcomes[0].view if outcomes else end, end)
        outcomes.append(Outcome(title, initial, end, len(history) - 1, judged))
    return outcomes


def verdict(first: View, second: View) -> str:
    pairs = sorted(set(zip(first.labels, second.labels, strict=True)))
    if len(pairs) == len(set(first.labels)) == len(set(second.labels)):
        renamed = [f"{a} is now {b}" for a, b in pairs if a != b]
        if not renamed:
            return "Both starts find the same groups, and happen to number them alike."
        return (
            f"The same groups under other numbers: cluster {series(renamed)}. "
            "A cluster's number only tells which starting centre it grew from."
        )
    a, b = first.inertia or 0, second.inertia or 0
    if isclose(a, b):
        return f"Different groups with the same inertia, {number(a)}: neither is better."
    return (
        f"Different groups. The {'first' if a < b else 'second'} start ends lower, "
        f"{number(min(a, b))} against {number(max(a, b))}, so the other is stuck in a local optimum."
    )
