"""Phrases for messages to the user."""

from collections.abc import Iterable

MAX_LISTED = 8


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
    numbers = [position + 1 for position in positions]
    return f"data {'row' if len(numbers) == 1 else 'rows'} {listed(numbers, 5)}"
