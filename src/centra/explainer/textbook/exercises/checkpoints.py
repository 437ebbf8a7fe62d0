"""The three exercises: what each asks, and running a learner's code."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import listing
from . import grading

_LEARNER_FILE = "<your code>"


@dataclass(frozen=True)
class Checkpoint:
    task: str
    example: str
    starter: str
    hint: str
    answer: str
    provided: tuple[str, ...]  # functions of the listing that the learner may call
    grade: Callable[[Callable[..., Any]], None]


CHECKPOINTS = {
    "assign": Checkpoint(
        task="Return a list with, for each point, the index of its nearest centre. "
        "A tie goes to the lowest index. Leave the inputs unchanged.",
        example="assign([[0, 0], [2, 0], [8, 0]],\n       [[0, 0], [8, 0]])\n→ [0, 0, 1]",
        starter="def assign(points, centers):\n    labels = []\n    # Find each point's nearest centre.\n"
        "    return labels\n",
        hint="For one point, list its squared distance to every centre. "
        "distances.index(min(distances)) finds the first of the smallest, as the tie rule asks.",
        answer="from math import inf\n\n\n"
        + "\n\n".join(map(inspect.getsource, (listing.assign, listing.nearest))),
        provided=("squared_distance",),
        grade=grading.grade_assign,
    ),
    "update": Checkpoint(
        task="Return a new list of centres, each the mean of its cluster's points. "
        "A cluster without points keeps its old centre. Leave the inputs unchanged.",
        example="update([[0, 0], [2, 0]], [0, 0],\n       [[0, 0], [8, 0]])\n→ [[1.0, 0.0], [8, 0]]",
        starter="def update(points, labels, old_centers):\n    centers = []\n"
        "    # Find each cluster's mean.\n    return centers\n",
        hint="Gather the points whose label is j. If there are any, zip(*group) gives their values one axis "
        "at a time, ready to average; if there are none, use old_centers[j].",
        answer="from statistics import fmean\n\n\n" + inspect.getsource(listing.update),
        provided=("squared_distance",),
        grade=grading.grade_update,
    ),
    "kmeans": Checkpoint(
        task="Assign and update until a round changes no label, or for max_iter rounds. Return the centres, "
        "the labels for those centres, and the inertia history: the starting value, then one value a round. "
        "Raise ValueError if max_iter is below 1. Leave the inputs unchanged.",
        example="kmeans([[0, 0], [2, 0], [8, 0], [10, 0]],\n       [[0, 0], [8, 0]])\n"
        "→ [[1, 0], [9, 0]], [0, 0, 1, 1], [8, 4, 4]",
        starter="def kmeans(points, initial, max_iter=20):\n    centers, labels, history = initial, [], []\n"
        "    # Alternate assign and update.\n    return centers, labels, history\n",
        hint="Assign once before the loop, to get the starting inertia. In each round update, record the "
        "inertia, stop if the labels equal the last round's, and otherwise assign again.",
        answer=inspect.getsource(listing.kmeans),
        provided=("assign", "update", "inertia", "squared_distance"),
        grade=grading.grade_kmeans,
    ),
}


def provided_signatures(name: str) -> list[str]:
    return [f"{f}{inspect.signature(getattr(listing, f))}" for f in CHECKPOINTS[name].provided]


def run(name: str, code: str, check: bool) -> tuple[bool, str]:
    """Run a learner's code and, if `check`, grade it. Returns whether all went well, and a message."""
    checkpoint = CHECKPOINTS[name]
    namespace: dict[str, Any] = {f: getattr(listing, f) for f in checkpoint.provided}
    namespace["__name__"] = "__main__"
    try:
        exec(compile(code, _LEARNER_FILE, "exec"), namespace)
        if not check:
            return True, "Finished."
        if not callable(namespace.get(name)):
            return False, f"There is no function named {name} yet."
        checkpoint.grade(namespace[name])
    except grading.Mistake as mistake:
        cause = mistake.__cause__
        return False, f"{mistake} {_describe(cause)}" if cause else str(mistake)
    except (Exception, SystemExit) as error:
        return False, _describe(error)
    return True, f"Passed: {name} is right on every case, the awkward ones included."


def _describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__} on line {error.lineno}: {error.msg}"
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == _LEARNER_FILE]
    return f"{type(error).__name__}{f' on line {lines[-1]}' if lines else ''}: {error}"
