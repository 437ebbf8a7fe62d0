import sys
from collections import Counter
from itertools import pairwise

import pytest

from centra.explainer import explain
from centra.explainer.inputs.presets import PRESETS
from centra.explainer.textbook import source
from centra.explainer.textbook.starts import choose_start
from centra.explainer.textbook.tracing import tracer


def steps_of(preset):
    return explain(preset=preset).recording.steps


def step_saying(preset, words):
    return next(step for step in steps_of(preset) if words in step.say)


def test_a_step_holds_its_line_stack_and_changed_variables():
    step = step_saying("four-points", "from B to centre 1")
    assert step.say == "The squared distance from B to centre 1 is 6² + 0² = 36."
    assert [(function, source.statement(line)) for function, line in step.stack] == [
        ("kmeans", "labels = assign(points, centers)"),
        ("assign", "labels.append(nearest(point, centers))"),
        ("nearest", "distance = squared_distance(point, center)"),
    ]
    assert [(name, value) for name, value, changed in step.variables if changed] == [("distance", "36")]
    assert ("least", "4", False) in step.variables
    assert (step.point, step.center) == (1, 1)


def test_a_list_that_grows_in_place_counts_as_changed():
    assert ("labels", "[0, 0]", True) in step_saying("four-points", "B joins").variables


@pytest.mark.parametrize(
    ("preset", "words", "statement"),
    [
        ("tie-on-a-line", "A tie at 1", "if distance < least:"),
        ("empty-cluster", "centre 2 stays put", "if group:"),
        ("two-squares", "B leaves cluster 1 for cluster 0", "labels.append(nearest(point, centers))"),
        ("four-points", "Round 2 is done and changed no label", "if labels == previous:"),
    ],
)
def test_the_sentence_gives_the_reason_at_the_line_that_decides(preset, words, statement):
    assert source.statement(step_saying(preset, words).stack[-1][1]) == statement


def test_events_count_label_changes_centre_moves_and_rounds():
    events = sum((Counter(step.events) for step in steps_of("two-squares")), Counter())
    assert events == {"label": 8 + 2, "move": 2 + 2, "round": 3}


@pytest.mark.parametrize("preset", PRESETS)
def test_inertia_never_rises_from_one_line_to_the_next(preset):
    inertias = [view.inertia for view in explain(preset=preset).recording.views if view.inertia is not None]
    assert len(inertias) > 1
    assert all(after <= before * (1 + 1e-12) for before, after in pairwise(inertias))


def test_a_run_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_ROUNDS", 2)
    assert steps_of("equal-shifts")[-1].say.startswith("Stopped at the limit of 2 rounds")


def test_a_debugger_gets_its_tracer_back():
    def debugger(*_):
        return None

    outer = sys.gettrace()
    sys.settrace(debugger)
    try:
        explain()
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(outer)


def test_plus_plus_draws_in_proportion_to_squared_distance():
    starts = [choose_start([[0.0], [1.0], [3.0]], 2, "k-means++", seed) for seed in range(3000)]
    seconds = [start.draws[1] for start in starts if start.draws[0].chosen == 0]
    assert seconds[0].chances == [0, 0.1, 0.9]
    assert len(seconds) / len(starts) == pytest.approx(1 / 3, abs=0.03)
    assert sum(draw.chosen == 2 for draw in seconds) / len(seconds) == pytest.approx(0.9, abs=0.03)


def test_plus_plus_copes_with_identical_points():
    assert explain([[1, 1]] * 3, 3).rounds[-1].sizes == [3, 0, 0]


def test_comparing_starts_tells_other_numbers_from_other_groups():
    _, better, reversed_, _ = explain(preset="local-optimum").recording.outcomes
    assert "second start ends lower, 1 against 16" in better.verdict
    assert "cluster 0 is now 1 and 1 is now 0" in reversed_.verdict


def test_unequal_scales_and_the_ring_do_defeat_k_means():
    by_income = [0, 0, 0, 1, 1, 1]
    assert explain(preset="unequal-scales").rounds[-1].labels == by_income + by_income
    assert set(explain(preset="ring").rounds[-1].labels[6:]) == {0, 1}
