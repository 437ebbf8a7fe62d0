"""Tries a learner's function against the listing, on cases that each bring out one known mistake."""

from collections.abc import Callable
from copy import deepcopy
from math import isclose
from numbers import Real
from random import Random
from typing import Any

from .. import listing
from ..wording import literal

Function = Callable[..., Any]

FOUR_POINTS = [[0, 0], [2, 0], [8, 0], [10, 0]]
LINE = [[8], [10], [12], [13], [16], [19]]  # from [[8], [10]] it takes five rounds, three with equal shifts


class Mistake(Exception):
    """What is wrong with a learner's function, in words meant for them."""


def grade_assign(assign: Function) -> None:
    cases = [
        ("Wrong labels: each point needs the index of its nearest centre.", FOUR_POINTS, [[0, 0], [8, 0]]),
        (
            "Wrong distance: square the difference on every axis, then add.",
            [[0, 0]],
            [[0, 5], [3, 3], [1, 9]],
        ),
        (
            "Wrong tie: of equally near centres, the lowest index wins.",
            [[1, 0], [3, 0]],
            [[0, 0], [2, 0], [4, 0]],
        ),
        ("Wrong on far points: start the search from infinity.", [[0, 0]], [[9e9, 0], [8e9, 0]]),
        *(
            (f"Wrong labels on {len(points[0])}-D points.", points, centers)
            for points, centers in _random_cases()
        ),
    ]
    for mistake, *arguments in cases:
        _expect(mistake, "assign", arguments, _call(assign, "assign", arguments), listing.assign(*arguments))


def grade_update(update: Function) -> None:
    cases: list[tuple[str, Any, Any, Any]] = [
        ("Wrong centres: each is the mean of its own points.", FOUR_POINTS, [0, 0, 1, 1], [[0, 0], [8, 0]]),
        (
            "Wrong mean: divide each axis's sum with / and do not round.",
            [[0, 1], [0, 1], [1, 3]],
            [0, 0, 0],
            [[0, 0]],
        ),
        (
            "Wrong on an empty cluster: it keeps its old centre.",
            FOUR_POINTS,
            [0, 0, 2, 2],
            [[0, 0], [5, 7], [8, 0]],
        ),
        ("Wrong on an empty cluster: it keeps its old centre.", FOUR_POINTS, [0, 0, 0, 0], [[0, 0], [30, 0]]),
    ]
    for points, centers in _random_cases():
        cases.append(
            (f"Wrong centres on {len(points[0])}-D points.", points, listing.assign(points, centers), centers)
        )
    for mistake, *arguments in cases:
        _expect(mistake, "update", arguments, _call(update, "update", arguments), listing.update(*arguments))


def grade_kmeans(kmeans: Function) -> None:
    runs = [
        [FOUR_POINTS, [[0, 0], [8, 0]]],
        [LINE, [[8], [10]]],
        [FOUR_POINTS, [[0, 0], [8, 0], [30, 0]]],
        *_random_cases(),
    ]
    for arguments in runs:
        _grade_run(kmeans, arguments, "Wrong centres: go on until a round changes no label.")
    for max_iter in (1, 2):
        _grade_run(kmeans, [LINE, [[8], [10]], max_iter], "Wrong number of rounds: stop after max_iter.")
    for max_iter in (0, -1):
        accepted = f"Bad max_iter accepted: max_iter={max_iter} should raise ValueError."
        try:
            kmeans(deepcopy(FOUR_POINTS), [[0, 0], [8, 0]], max_iter)
        except ValueError:
            continue
        except Exception as error:
            raise Mistake(f"{accepted} It ran on into another error.") from error
        raise Mistake(accepted)


def _grade_run(kmeans: Function, arguments: list[Any], wrong_centers: str) -> None:
    result = _call(kmeans, "kmeans", arguments)
    if not isinstance(result, tuple | list) or len(result) != 3:
        raise Mistake("Wrong result: return three things, the centres, the labels and the history.")
    centers, labels, history = listing.kmeans(*arguments)
    _expect(wrong_centers, "kmeans", arguments, result[0], centers)
    _expect(
        "Wrong labels: they must belong to the centres that you return.",
        "kmeans",
        arguments,
        result[1],
        labels,
    )
    if _same(result[2], _history_after_reassigning(arguments[0], arguments[1], len(history))):
        return
    if _same(result[2], history[1:]):
        mistake = "The history lacks its starting value, the inertia before any centre moves."
    elif _same(result[2], history[:-1]):
        mistake = "The history lacks its last round: the one that changes no label counts too."
    elif isinstance(result[2], list) and _same(result[2][: len(history)], history):
        mistake = "The history runs on: stop after the first round that changes no label."
    else:
        mistake = "Made-up history: these are not the inertias of this run. Measure one in every round."
    _expect(mistake, "kmeans", arguments, result[2], history)


def _history_after_reassigning(points: Any, centers: Any, length: int) -> list[float]:
    """The other honest history, which measures each round's centres against fresh labels."""
    history = []
    for _ in range(length):
        labels = listing.assign(points, centers)
        history.append(listing.inertia(points, labels, centers))
        centers = listing.update(points, labels, centers)
    return history


def _random_cases() -> list[list[Any]]:
    """Points and centres in one to three dimensions, so that no answer can be learnt by heart."""
    random = Random(0)
    return [
        [[[random.randint(-900, 900) / 100 for _ in range(width)] for _ in range(n)] for n in (7, 3)]
        for width in (2, 2, 1, 3)
    ]


def _call(function: Function, name: str, arguments: list[Any]) -> Any:
    copies = deepcopy(arguments)
    try:
        result = function(*copies)
    except ZeroDivisionError as error:
        raise Mistake(
            "Division by zero: an empty cluster has no mean, so it must keep its old centre.\n"
            f"{_written(name, arguments)} raised"
        ) from error
    except Exception as error:
        empty = name == "update" and len(set(arguments[1])) < len(arguments[2])
        cause = "Fails on an empty cluster, which must keep its old centre." if empty else "Your code failed."
        raise Mistake(f"{cause}\n{_written(name, arguments)} raised") from error
    if copies != arguments:
        raise Mistake(
            "Changed inputs: the caller still needs its lists, so build new ones.\n"
            f"{_written(name, arguments)} left them as {', '.join(map(literal, copies))}"
        )
    return result


def _expect(mistake: str, name: str, arguments: list[Any], got: Any, expected: Any) -> None:
    if got is None:
        raise Mistake(f"{name} gave None: is a return missing?")
    if not _same(got, expected):
        raise Mistake(f"{mistake}\n{_written(name, arguments)}\ngave     {got!r:.400}\nexpected {expected!r}")


def _written(name: str, arguments: list[Any]) -> str:
    return f"{name}({', '.join(map(repr, arguments))})"


def _same(got: Any, expected: Any) -> bool:
    if isinstance(expected, list):
        return isinstance(got, list | tuple) and len(got) == len(expected) and all(map(_same, got, expected))
    return isinstance(got, Real) and isclose(got, expected, abs_tol=1e-12)
