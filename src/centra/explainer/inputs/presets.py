"""The built-in examples: worked lessons from lessons.json, and four that are generated."""

import json
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from math import cos, sin, tau
from random import Random
from typing import Any

from centra.explainer.textbook.scene import Point, Scene, check_points, complete_names
from centra.explainer.textbook.starts import choose_start

DEFAULT_PRESET = "two-squares"


def preset_scene(name: str, seed: int = 0) -> Scene:
    if name not in PRESETS:
        raise ValueError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    return PRESETS[name](seed)


def _scene(points: Any, init: Any, seed: int, k: int = 2, names: str = "", **details: Any) -> Scene:
    checked = check_points(points)
    start = choose_start(checked, k, init if isinstance(init, str) else check_points(init), seed)
    return Scene(checked, complete_names(names or [""] * len(checked)), start, **details)


def _lesson(lesson: dict[str, Any], seed: int) -> Scene:
    return _scene(seed=seed, k=len(lesson["init"]), **lesson)


def _random_letters(seed: int) -> Scene:
    random = Random(seed)
    points = [[corner + random.randint(0, 40) for _ in "xy"] for corner in (0, 60) for _ in range(13)]
    teaches = "26 random points in two groups, from a random start. The --seed option draws others."
    return _scene(points, "random", seed, title="Random letters", teaches=teaches)


def _plus_plus(seed: int) -> Scene:
    group = [(0, 0), (2, 1), (0.5, 2.5), (3, 3)]
    points = [[x + dx, y + dy] for x, y in ((1, 1), (13, 2), (7, 10)) for dx, dy in group]
    teaches = "Far points are likelier to be drawn as centres, so the start tends to spread over the groups."
    crowded = {"The first three points": points[:3]}
    return _scene(points, "k-means++", seed, 3, title="k-means++", teaches=teaches, other_starts=crowded)


def _unequal_scales(seed: int) -> Scene:
    young = [(31, 22), (38, 26), (44, 23), (53, 28), (61, 24), (68, 27)]
    old = [(33, 61), (40, 66), (46, 59), (55, 64), (63, 60), (70, 65)]
    points = [[1000 * income, age] for income, age in young + old]
    teaches = (
        "The groups are young and old, but incomes differ by thousands and ages by tens, so income alone "
        "decides. Scale features first."
    )
    init = [points[2], points[9]]
    return _scene(points, init, seed, title="Unequal scales", teaches=teaches, axes=("income", "age"))


def _ring(seed: int) -> Scene:
    def circle(radius: float, count: int) -> list[Point]:
        angles = [tau * i / count + 0.2 for i in range(count)]
        return [[round(radius * cos(angle), 1), round(radius * sin(angle), 1)] for angle in angles]

    points = circle(1.5, 6) + circle(7, 18)
    teaches = "Two centres always have a straight border, so no start can part a ring from its core."
    return _scene(points, [points[0], points[8]], seed, title="A ring and its core", teaches=teaches)


_LESSONS = json.loads(files(__package__).joinpath("lessons.json").read_text(encoding="utf-8"))
PRESETS: dict[str, Callable[[int], Scene]] = {
    **{name: partial(_lesson, lesson) for name, lesson in _LESSONS.items()},
    "random-letters": _random_letters,
    "k-means++": _plus_plus,
    "unequal-scales": _unequal_scales,
    "ring": _ring,
}
