"""A run as the page, the handout and the terminal show it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .layout import Layout, lay_out
from .scene import Point, Scene
from .wording import counted, number, place

TABLE_HEADINGS = (
    "Round",
    "Changed",
    "Sizes",
    "Centres",
    "Shift",
    "Inertia after assign",
    "Inertia after move",
)


@dataclass
class View:
    """What the picture shows. A label is None until its point is first assigned."""

    labels: Sequence[int | None]
    centers: list[Point]
    inertia: float | None = None
    chances: list[float] | None = None
    sizes: list[int] | None = None  # given where `labels` may be those of a sample
    cost: str = field(init=False)
    places: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.cost = "–" if self.inertia is None else number(self.inertia)
        self.places = [place(center) for center in self.centers]


@dataclass
class Step:
    """One stop of the stepper. `view` indexes the recording's views; `point` and `center` are in focus."""

    say: str
    view: int
    stack: list[tuple[str, int]] = field(default_factory=list)
    variables: list[tuple[str, str, bool]] = field(default_factory=list)
    events: dict[str, int] = field(default_factory=dict)
    point: int | None = None
    center: int | None = None


@dataclass(frozen=True)
class HalfStep:
    """The step at which a draw, the start, an assignment or a move is complete."""

    kind: str
    round: int
    step: int
    reasons: Sequence[str] = ()  # for an assignment, why each point has its label


@dataclass(frozen=True)
class Round:
    """A row of the round table; the fields mean what they do in `centra.rounds`."""

    number: int
    labels: list[int]
    changed: int
    sizes: list[int]
    centers: list[Point]
    shift: float
    inertia_after_assign: float
    inertia_after_move: float

    def cells(self) -> list[str]:
        """The row's text under TABLE_HEADINGS, with one centre a line."""
        return [
            str(self.number),
            str(self.changed),
            "\n".join(map(str, self.sizes)),
            "\n".join(map(place, self.centers)),
            *map(number, (self.shift, self.inertia_after_assign, self.inertia_after_move)),
        ]


@dataclass(frozen=True)
class Outcome:
    """Where one start ends, and how that compares with the scene's own start."""

    title: str
    initial: list[Point]
    view: View
    n_rounds: int
    verdict: str


@dataclass
class Recording:
    scene: Scene
    script: str | None = None  # None for a replay, in which the listing did not run
    projected: bool = False
    views: list[View] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    halves: list[HalfStep] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    def add_step(self, say: str, **details: Any) -> None:
        self.steps.append(Step(say, len(self.views) - 1, **details))

    def end_half_step(self, kind: str, round_number: int = 0, reasons: Sequence[str] = ()) -> None:
        self.halves.append(HalfStep(kind, round_number, len(self.steps) - 1, reasons))

    def view_at(self, half: HalfStep) -> View:
        return self.views[self.steps[half.step].view]

    def layout(self) -> Layout:
        starts = [center for outcome in self.outcomes for center in outcome.initial]
        return lay_out(self.scene.points, starts + [center for row in self.rounds for center in row.centers])

    def summary(self) -> str:
        first = self.rounds[0]
        return (
            f"{counted(sum(first.sizes), 'point')}, k = {len(first.sizes)}, "
            f"{counted(len(self.rounds), 'round')}"
        )

    def to_json(self) -> str:
        shown = {
            "rounds": [row.cells() for row in self.rounds],
            "layout": self.layout(),
            "summary": self.summary(),
            "places": [place(point) for point in self.scene.points],
        }
        return json.dumps(vars(self) | shown, default=vars, separators=(",", ":"), allow_nan=False)
