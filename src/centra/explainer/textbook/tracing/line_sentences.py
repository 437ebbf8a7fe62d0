"""For each line of the listing, the sentence that says what it has just done and why."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

from .. import narration
from ..recording import Recording, View
from ..wording import counted, number, place, series


@dataclass(frozen=True)
class Moment:
    """The state just after a line has run."""

    local: SimpleNamespace  # the running function's variables
    entered: bool  # whether a `for` or an `if` entered its body
    point: int | None
    before: View
    recording: Recording

    @property
    def name(self) -> str:
        return "" if self.point is None else self.recording.scene.names[self.point]

    @property
    def round(self) -> int:
        return len(self.recording.rounds)


def _comparison(m: Moment) -> str:
    distance, least = number(m.local.distance), number(m.local.least)
    if m.local.best is None:
        return f"{distance} is less than infinity, so the first centre always takes the lead."
    if m.entered:
        return f"{distance} is less than {least}, so centre {m.local.j} is nearer than centre {m.local.best}."
    if m.local.distance == m.local.least:
        return (
            f"A tie at {distance}: the test is strictly “less than”, so centre {m.local.best} keeps the lead."
        )
    return f"{distance} is more than {least}, so centre {m.local.best} keeps the lead."


def _labelled(m: Moment) -> str:
    old, new = m.before.labels[len(m.local.labels) - 1], m.local.labels[-1]
    if old is None:
        return f"{m.name} joins cluster {new}, because no other centre is nearer."
    if old == new:
        return f"{m.name} stays in cluster {new}, because no other centre is nearer."
    return f"{m.name} leaves cluster {old} for cluster {new}, whose centre is now its nearest."


def _group(m: Moment) -> str:
    pairs = zip(m.recording.scene.names, m.local.labels, strict=True)
    members = [name for name, label in pairs if label == m.local.j]
    return f"Cluster {m.local.j} holds {series(members) if members else 'no points'}."


def _mean(m: Moment) -> str:
    old, new = m.local.old_centers[m.local.j], m.local.centers[m.local.j]
    if old == new:
        return f"Centre {m.local.j} stays at {place(new)}, which is already the mean of its points."
    return (
        f"Centre {m.local.j} moves from {place(old)} to the mean, {place(new)}, "
        "the spot with the least summed squared distance to its points."
    )


SENTENCES: dict[str, Callable[[Moment], str]] = {
    "def kmeans(points, initial, max_iter=20):": lambda m: (
        f"kmeans is called with {counted(len(m.local.points), 'point')} "
        f"and {counted(len(m.local.initial), 'starting centre')}."
    ),
    "if max_iter < 1:": lambda m: (
        f"max_iter is {m.local.max_iter}, a valid limit on rounds, so the run goes on."
    ),
    "centers, previous = initial, None": lambda m: (
        "The centres begin at the start, and there are no earlier labels to compare with."
    ),
    "history = [inertia(points, labels, centers)]": lambda m: (
        f"The history opens with the starting inertia, {number(m.local.history[0])}: "
        "the squared distances from points to their centres, summed."
    ),
    "for _ in range(max_iter):": lambda m: (
        f"The labels of round {m.round + 1} are set, so the loop goes on to move the centres."
        if m.entered
        else "The limit on rounds is reached, so the loop ends."
    ),
    "history.append(inertia(points, labels, centers))": lambda m: (
        f"The inertia after the move, {number(m.local.history[-1])}, is added to the history."
    ),
    "if labels == previous:": lambda m: (
        f"Round {m.round} is done and changed no label, so every further round would only repeat it."
        if m.entered
        else f"Round {m.round} is done; it changed labels, so another round may lower the inertia."
    ),
    "break": lambda m: "The loop ends, because nothing can change any more.",
    "previous = labels": lambda m: "These labels are kept, to see whether the next round changes any.",
    "return centers, labels, history": lambda m: narration.finished(
        m.recording.rounds, m.before.inertia or 0
    ),
    "def assign(points, centers):": lambda m: (
        f"Round {m.round + 1} begins: assign holds the centres still and finds each point's nearest."
    ),
    "labels = []": lambda m: "The new list of labels starts empty, and will get one for each point.",
    "for point in points:": lambda m: (
        f"It is the turn of {m.name}, at {place(m.local.point)}."
        if m.entered
        else "Every point has had its turn, so the loop ends."
    ),
    "labels.append(nearest(point, centers))": _labelled,
    "return labels": lambda m: "assign hands the labels back to kmeans.",
    "def nearest(point, centers):": lambda m: f"nearest is called to measure {m.name} against each centre.",
    "best, least = None, inf": lambda m: "Nothing is measured yet, so the distance to beat is infinity.",
    "for j, center in enumerate(centers):": lambda m: (
        f"The next candidate for {m.name} is centre {m.local.j}, at {place(m.local.center)}."
        if m.entered
        else f"{m.name} has been measured against every centre, so the loop ends."
    ),
    "distance = squared_distance(point, center)": lambda m: (
        f"The squared distance from {m.name} to centre {m.local.j} is "
        + " + ".join(f"{number(abs(a - b))}²" for a, b in zip(m.local.point, m.local.center, strict=True))
        + f" = {number(m.local.distance)}."
    ),
    "if distance < least:": _comparison,
    "best, least = j, distance": lambda m: (
        f"Centre {m.local.j} is the nearest so far, and {number(m.local.least)} is the distance to beat."
    ),
    "return best": lambda m: narration.reason(m.name, m.local.point, m.local.centers, m.local.best),
    "def update(points, labels, old_centers):": lambda m: (
        "update holds the labels still and finds the best spot for each centre."
    ),
    "centers = list(old_centers)": lambda m: (
        "The centres are copied, so the caller's list is left as it was."
    ),
    "for j in range(len(centers)):": lambda m: (
        f"It is the turn of centre {m.local.j}."
        if m.entered
        else "Every centre has had its turn, so the loop ends."
    ),
    "group = [p for p, c in zip(points, labels) if c == j]": _group,
    "if group:": lambda m: (
        f"The cluster has {counted(len(m.local.group), 'point')}, so it has a mean."
        if m.entered
        else f"An empty cluster has no mean (that would divide by zero), so centre {m.local.j} stays put."
    ),
    "centers[j] = [fmean(axis) for axis in zip(*group)]": _mean,
    "return centers": lambda m: "update hands the centres back to kmeans.",
}
