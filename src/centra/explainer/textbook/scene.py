"""What is to be explained: points, their names and a start. Also reads points as people type them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from string import ascii_uppercase

from .wording import counted, plain

Point = list[float]

# A trace takes about 3·k steps for each point in each round; past these limits nobody could follow it.
MAX_POINTS = 60
MAX_CLUSTERS = 8
MAX_FEATURES = 2
MAX_ROUNDS = 300
MAX_COORDINATE = 1e100  # squares and their sums stay finite
_CELL = re.compile(r"[^\s,=()\[\]]+")


@dataclass(frozen=True)
class Draw:
    """One draw of k-means++: each point's chance, and the point that was drawn."""

    chances: list[float]
    chosen: int


@dataclass(frozen=True)
class Start:
    centers: list[Point]
    method: str = "given"
    seed: int = 0
    draws: list[Draw] = field(default_factory=list)


@dataclass(frozen=True)
class Scene:
    points: list[Point]
    names: list[str]
    start: Start
    title: str = "Your points"
    teaches: str = ""
    axes: Sequence[str] = ()
    other_starts: dict[str, list[Point]] = field(default_factory=dict)


def complete_names(names: Sequence[object]) -> list[str]:
    """Make the names plain text, and give each missing one a letter that is still free."""
    given = ["" if name is None else plain(name) for name in names]
    taken = set(given)
    letters = (f"{ascii_uppercase[i % 26]}{i // 26 or ''}" for i in range(2 * len(given)))
    free = (letter for letter in letters if letter not in taken)
    return [name or next(free) for name in given]


def check_cluster_count(n_clusters: object, n_points: int) -> int:
    if isinstance(n_clusters, bool) or not hasattr(n_clusters, "__index__") or n_clusters.__index__() < 1:
        raise ValueError(f"k must be a whole number of at least 1, not {n_clusters!r}")
    k: int = n_clusters.__index__()
    if k > n_points:
        raise ValueError(f"k = {k} is more than the {counted(n_points, 'point')}; lower k or add points")
    return k


def is_traceable(n_points: int, n_features: int, n_clusters: int) -> bool:
    return n_points <= MAX_POINTS and n_features <= MAX_FEATURES and n_clusters <= MAX_CLUSTERS


def check_points(rows: Iterable[Iterable[object]], noun: str = "point") -> list[Point]:
    """Turn rows into lists of finite floats of one length, or name the row that is at fault."""
    points: list[Point] = []
    for position, row in enumerate(rows, 1):
        point = [_coordinate(cell, f"{noun} {position}") for cell in row]
        if not point:
            raise ValueError(f"{noun} {position} has no coordinates; write it like A: 1, 2")
        if points and len(point) != len(points[0]):
            raise ValueError(
                f"{noun} {position} has {counted(len(point), 'coordinate')}, "
                f"but {noun} 1 has {len(points[0])}"
            )
        points.append(point)
    if not points:
        raise ValueError(f"there are no {noun}s; write them like A: 1, 2")
    return points


def _coordinate(cell: object, where: str) -> float:
    try:
        value = float(cell)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f'{where} holds "{plain(cell)[:40]}", which is not a number') from None
    if not abs(value) <= MAX_COORDINATE:
        raise ValueError(f"{where} holds {value}; coordinates must be finite and within ±{MAX_COORDINATE:g}")
    return value


def parse_points(lines: Iterable[str], noun: str = "point") -> tuple[list[Point], list[str]]:
    """Read a point a line, such as `1 2`, `(1, 2)`, `A 1 2` or `Route 66: 1, 2`. Returns points and names."""
    rows, names = [], []
    for line in filter(str.strip, lines):
        name, colon, rest = line.rpartition(":")
        cells = _CELL.findall(rest)
        if not colon:
            # Past a comma, a word is a mistyped coordinate; so is the last word before one.
            n_words = max(len(_CELL.findall(rest.partition(",")[0])) - 1, 1)
            words = list(takewhile(_is_word, cells[:n_words]))
            name, cells = " ".join(words), cells[len(words) :]
        rows.append(cells)
        names.append(name)
    return check_points(rows, noun), complete_names(names)


def _is_word(cell: str) -> bool:
    return cell[0].isalpha() and cell.lower() not in ("nan", "inf")
