"""Ways to choose the starting centres."""

from random import Random

from .listing import squared_distance
from .scene import Draw, Point, Start
from .wording import counted

METHODS = ("k-means++", "first", "random", "uniform")


def check_start(init: str | list[Point], k: int, n_features: int) -> None:
    if isinstance(init, str):
        if init not in METHODS:
            raise ValueError(f"the start must be one of {', '.join(METHODS)}, or coordinates; got {init!r}")
    elif len(init) != k:
        raise ValueError(f"k = {k}, but the start has {counted(len(init), 'centre')}")
    elif len(init[0]) != n_features:
        raise ValueError(
            f"the centres have {counted(len(init[0]), 'coordinate')}, but the points have {n_features}"
        )


def choose_start(points: list[Point], k: int, init: str | list[Point], seed: int = 0) -> Start:
    check_start(init, k, len(points[0]))
    if not isinstance(init, str):
        return Start(init, seed=seed)
    random = Random(seed)
    if init == "first":
        return Start(points[:k], init, seed)
    if init == "random":
        return Start(random.sample(points, k), init, seed)
    if init == "uniform":
        axes = list(zip(*points, strict=True))
        return Start([[random.uniform(min(axis), max(axis)) for axis in axes] for _ in range(k)], init, seed)
    draws = _plus_plus(points, k, random)
    return Start([points[draw.chosen] for draw in draws], init, seed, draws)


def _plus_plus(points: list[Point], k: int, random: Random) -> list[Draw]:
    """k-means++ (Arthur and Vassilvitskii, 2007): draw in proportion to squared distance from the centres."""
    draws: list[Draw] = []
    for _ in range(k):
        weights = [min((squared_distance(p, points[d.chosen]) for d in draws), default=0) for p in points]
        if not any(weights):  # the first draw, or every point already lies under a centre
            weights = [1] * len(points)
        total = sum(weights)
        chances = [weight / total for weight in weights]
        draws.append(Draw(chances, random.choices(range(len(points)), chances)[0]))
    return draws
