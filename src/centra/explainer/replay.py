"""Data too large to trace: `centra.rounds`, recorded by half-step and drawn on principal components."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from centra.explainer.inputs.own_data import Points
from centra.explainer.marks import MAX_STYLES
from centra.explainer.textbook import comparison, narration
from centra.explainer.textbook.recording import Outcome, Recording, Round, View
from centra.explainer.textbook.scene import (
    MAX_CLUSTERS,
    MAX_FEATURES,
    MAX_POINTS,
    MAX_ROUNDS,
    Point,
    Scene,
    Start,
    complete_names,
)
from centra.fitting import fit, rounds
from centra.quality.projection import principal_components

MAX_DRAWN = 1500  # more marks would hide one another and slow each step
_TEXTBOOK: dict[str, Any] = {"empty": "keep", "tol": 0, "max_iter": MAX_ROUNDS}


def replay(data: Points, k: int, init: str | list[Point], seed: int) -> Recording:
    if k > MAX_STYLES:
        raise ValueError(f"k = {k} is more clusters than the {MAX_STYLES} that the picture can tell apart")
    X = np.asarray(data.rows, dtype=np.float64)
    drawn = np.sort(np.random.default_rng(0).choice(len(X), min(len(X), MAX_DRAWN), replace=False))
    projected = X.shape[1] > MAX_FEATURES
    flatten, axes = _plane(X[drawn], data.axes)
    initial = _starting_centers(X, k, init, seed)
    start = Start(flatten(initial), init if isinstance(init, str) else "given", seed)
    teaches = f"{_notice(len(X), projected)} {data.note}"
    recording = Recording(Scene(flatten(X[drawn]), _names(data, drawn), start, data.title, teaches, axes))
    recording.projected = projected
    recording.views.append(View([None] * len(drawn), start.centers))
    recording.add_step(narration.start(start))
    recording.end_half_step("start")
    for done in rounds(X, k, init=initial, **_TEXTBOOK):
        counts = (done.number, done.labels[drawn].tolist(), int(done.changed), done.sizes.tolist())
        measures = (done.shift, done.inertia_after_assign, done.inertia_after_move)
        _record_round(recording, Round(*counts, flatten(done.centers), *map(float, measures)))
    recording.add_step(narration.finished(recording.rounds, recording.rounds[-1].inertia_after_move))
    others = {
        comparison.REVERSED: initial[::-1],
        comparison.REDRAWN: _starting_centers(X, k, "k-means++", seed + 1),
    }
    recording.outcomes = _compare(X, {comparison.OWN: initial, **others}, drawn, flatten)
    return recording


def _starting_centers(X: np.ndarray, k: int, init: str | list[Point], seed: int) -> np.ndarray:
    if not isinstance(init, str):
        return np.array(init)
    return fit(X, k, init=init, n_init=1, max_iter=0, refine=False, random_state=seed).centers


def _plane(
    sample: np.ndarray, features: Sequence[str]
) -> tuple[Callable[[np.ndarray], list[Point]], list[str]]:
    """The function that flattens rows for drawing, and its axes' titles."""
    if sample.shape[1] <= MAX_FEATURES:
        return np.ndarray.tolist, list(features)
    projection = principal_components(sample)
    titles = [
        f"component {i} ({share:.0%} of the variance)" for i, share in enumerate(projection.variance_share, 1)
    ]
    return lambda rows: projection.transform(rows).tolist(), titles


def _names(data: Points, drawn: np.ndarray) -> list[str]:
    if data.names is not None:
        return complete_names([data.names[i] for i in drawn])
    return [f"row {(data.row_numbers[i] if data.row_numbers else i) + 1}" for i in drawn]


def _notice(n_rows: int, projected: bool) -> str:
    sentences = [
        f"The code is traced only up to {MAX_POINTS} points, {MAX_FEATURES} features and k = {MAX_CLUSTERS}, "
        "so this run is replayed by half-step."
    ]
    if projected:
        sentences.append("Positions are on principal components; inertia and shift use every feature.")
    if n_rows > MAX_DRAWN:
        sentences.append(f"All {n_rows:,} rows are clustered, and a random {MAX_DRAWN:,} drawn.")
    return " ".join(sentences)


def _record_round(recording: Recording, row: Round) -> None:
    before = recording.views[-1]
    recording.rounds.append(row)
    recording.views.append(View(row.labels, before.centers, row.inertia_after_assign, sizes=row.sizes))
    recording.add_step(
        narration.assigned(row.changed, before.inertia, row.inertia_after_assign),
        events={"label": row.changed},
    )
    recording.end_half_step("assign", row.number)
    moves = sum(old != new for old, new in zip(before.centers, row.centers, strict=True))
    recording.views.append(View(row.labels, row.centers, row.inertia_after_move, sizes=row.sizes))
    recording.add_step(narration.moved(row), events={"move": moves, "round": 1})
    recording.end_half_step("move", row.number)


def _compare(
    X: np.ndarray,
    starts: dict[str, np.ndarray],
    drawn: np.ndarray,
    flatten: Callable[[np.ndarray], list[Point]],
) -> list[Outcome]:
    ends = [fit(X, len(initial), init=initial, **_TEXTBOOK) for initial in starts.values()]
    whole = [View(end.labels.tolist(), flatten(end.centers), float(end.inertia)) for end in ends]
    outcomes = []
    for (title, initial), end, view in zip(starts.items(), ends, whole, strict=True):
        shown = replace(view, labels=end.labels[drawn].tolist())
        outcomes.append(
            Outcome(title, flatten(initial), shown, end.n_iter, comparison.verdict(whole[0], view))
        )
    return outcomes
