"""What the job tells the user beside its result, and the phrases that it is told in."""

from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_LISTED = 8
MAX_EXCERPT = 40


@dataclass
class Remarks:
    """Sentences that each step adds to, in order."""

    decisions: list[str] = field(default_factory=list)  # what was settled without asking
    warnings: list[str] = field(default_factory=list)  # what may make the result misleading


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Iterable[object], limit: int = MAX_LISTED) -> str:
    """Return "a, b and c", cut short after `limit` items."""
    words = [str(item) for item in items]
    if len(words) > limit + 1:
        words[limit:] = [f"{len(words) - limit:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def quoted(names: Iterable[str], limit: int = MAX_LISTED) -> str:
    """List column names, each in quotes."""
    return listed((f'"{name}"' for name in names), limit)


def data_rows(positions: Iterable[int]) -> str:
    """Return "data rows 4 and 272" for positions counted from 0."""
    return numbered("data row", (position + 1 for position in positions))


def excerpt(text: str) -> str:
    """A user's text in quotes, cut short and with no control characters."""
    shown = "".join(char if char.isprintable() else " " for char in text[:MAX_EXCERPT]).strip()
    return f'"{shown}{"…" if len(text) > MAX_EXCERPT else ""}"'


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Return "line 4" or "lines 1 and 3"."""
    numbers = list(numbers)
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers, 5)}"


def first_few(texts: Iterable[str]) -> str:
    """Excerpts of the first three, and how many more there are."""
    return listed(map(excerpt, texts), 3)
