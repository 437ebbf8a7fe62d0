"""Turns a trace of the listing into a recording: a picture and a sentence for every line that ran."""

from math import dist
from types import SimpleNamespace
from typing import Any

from .. import listing, narration, source
from ..comparison import compare_starts
from ..recording import Recording, Round, View
from ..scene import Point, Scene
from ..wording import literal
from .line_sentences import SENTENCES, Moment
from .tracer import Call, trace


def record(scene: Scene) -> Recording:
    """Run the listing on the scene, line by line."""
    stepper = _Stepper(scene)
    stepper.record_start()
    trace(scene.points, scene.start.centers, stepper.record_line)
    stepper.recording.outcomes = compare_starts(scene)
    return stepper.recording


class _Stepper:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.recording = Recording(scene, source.script(scene.points, scene.start.centers))
        self.changed_labels = 0

    def record_start(self) -> None:
        start, names, recording = self.scene.start, self.scene.names, self.recording
        unassigned = [None] * len(names)
        for done, draw in enumerate(start.draws):
            recording.views.append(View(unassigned, start.centers[:done], chances=draw.chances))
            recording.add_step(narration.draws(start.draws[:done], names, len(start.draws)))
            recording.end_half_step("draw")
        recording.views.append(View(unassigned, start.centers))
        drawn = start.draws and narration.draws(start.draws, names, len(start.draws))
        recording.add_step(drawn or narration.start(start))
        recording.end_half_step("start")

    def record_line(self, stack: list[Call], entered: bool) -> None:
        call, recording = stack[-1], self.recording
        statement = source.statement(call.line)
        point, center = self._focus(stack, statement, entered)
        before = recording.views[-1]
        events = self._apply(statement, call.variables)
        recording.add_step(
            "",
            stack=[(caller.function, caller.line) for caller in stack],
            variables=[
                (name, literal(value), name in call.changed) for name, value in call.variables.items()
            ],
            events=events,
            point=point,
            center=center,
        )
        if statement == "labels = assign(points, centers)":
            recording.steps[-1].say = self._end_assignment(call.variables["labels"])
        elif statement == "centers = update(points, labels, centers)":
            recording.steps[-1].say = self._end_move(call.variables["labels"])
        else:
            moment = Moment(SimpleNamespace(**call.variables), entered, point, before, recording)
            recording.steps[-1].say = SENTENCES[statement](moment)

    def _focus(self, stack: list[Call], statement: str, entered: bool) -> tuple[int | None, int | None]:
        """The point and the centre that this line is about."""
        call = stack[-1]
        if statement.startswith("for") and not entered:
            center = None
        else:
            center = call.variables.get("best" if statement == "return best" else "j")
        if call.function == "nearest":
            return len(stack[-2].variables["labels"]), center
        if statement == "for point in points:" and entered:
            return len(call.variables["labels"]), None
        if statement.startswith("labels.append"):
            return len(call.variables["labels"]) - 1, call.variables["labels"][-1]
        return None, None if statement == "return centers" else center

    def _apply(self, statement: str, variables: dict[str, Any]) -> dict[str, int]:
        """Carry a new label or centre into the picture. Returns the events that the line caused."""
        view = self.recording.views[-1]
        if statement.startswith("labels.append"):
            labels = [*variables["labels"], *view.labels[len(variables["labels"]) :]]
            if labels != view.labels:
                self.changed_labels += 1
                self._show(labels, view.centers)
                return {"label": 1}
        elif statement.startswith("centers[j] =") and variables["centers"] != view.centers:
            self._show(list(view.labels), variables["centers"])
            return {"move": 1}
        return {"round": 1} if statement == "if labels == previous:" else {}

    def _show(self, labels: list[int | None], centers: list[Point]) -> None:
        inertia = None if None in labels else listing.inertia(self.scene.points, labels, centers)
        self.recording.views.append(View(labels, centers, inertia))

    def _end_assignment(self, labels: list[int]) -> str:
        recording, scene = self.recording, self.scene
        before = recording.view_at(recording.halves[-1])
        reasons = [
            narration.reason(name, point, before.centers, label)
            for name, point, label in zip(scene.names, scene.points, labels, strict=True)
        ]
        recording.end_half_step("assign", len(recording.rounds) + 1, reasons)
        after = listing.inertia(scene.points, labels, before.centers)
        return narration.assigned(self.changed_labels, before.inertia, after)

    def _end_move(self, labels: list[int]) -> str:
        recording, points = self.recording, self.scene.points
        old, new = recording.view_at(recording.halves[-1]).centers, recording.views[-1].centers
        row = Round(
            number=len(recording.rounds) + 1,
            labels=labels,
            changed=self.changed_labels,
            sizes=[labels.count(j) for j in range(len(new))],
            centers=new,
            shift=sum(map(dist, old, new)),
            inertia_after_assign=listing.inertia(points, labels, old),
            inertia_after_move=listing.inertia(points, labels, new),
        )
        self.changed_labels = 0
        recording.rounds.append(row)
        recording.end_half_step("move", row.number)
        return narration.moved(row)
