"""Numbers, points and lists as people read them. Values are rounded here and nowhere else."""

from collections.abc import Sequence
from typing import Any

LISTED_POINTS = 8  # a longer list of points would push the other variables out of sight


def number(value: float) -> str:
    if 1e5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    if 1 <= abs(value) < 1e5:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.3g}"  # adding zero turns -0.0 into 0.0


def place(point: Sequence[float]) -> str:
    coordinates = ", ".join(map(number, point))
    return coordinates if len(point) == 1 else f"({coordinates})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def series(words: Sequence[str], limit: int = 6) -> str:
    """'A, B and C', cut short after `limit` words."""
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1} others"]
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def cut_short(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def literal(value: Any) -> str:
    """A variable's value, written like Python but rounded."""
    if isinstance(value, float):
        return number(value)
    if not isinstance(value, list):
        return repr(value)
    if len(value) > LISTED_POINTS and isinstance(value[0], list):
        return f"[{literal(value[0])}, {literal(value[1])}, … {len(value) - 2} more]"
    return f"[{', '.join(map(literal, value))}]"


def plain(text: object) -> str:
    """Users' text on one line, without the control characters that a terminal would obey."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
