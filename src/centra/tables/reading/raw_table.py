"""What each format's reader hands over: the data rows, before their numbers are parsed."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

NO_ROWS = "the table has no data rows"


@dataclass(frozen=True, eq=False)
class RawTable:
    cells: pl.DataFrame
    unit: str = "row"
    """What the source calls a row."""
    lines: pl.Series | None = None
    """Each row's number in the source; None where they count from 1."""
    has_header: bool = True
    is_array: bool = False
    row_names: str | None = None
    separator: str | None = None

    def place(self, row: int) -> str:
        return f"{self.unit} {row + 1 if self.lines is None else self.lines[row]}"


def made_up_name(position: int) -> str:
    return f"column_{position + 1}"


def unique_names(names: Iterable[str]) -> list[str]:
    """Tidy names, with blanks filled in and repeats numbered."""
    tidy = [" ".join(name.split()) or made_up_name(position) for position, name in enumerate(names)]
    # polars takes these for patterns wherever a column is asked for by name.
    tidy = [f"({name})" if name == "*" or (name[0], name[-1]) == ("^", "$") else name for name in tidy]
    taken, repeats = set(tidy), dict.fromkeys(tidy, 0)
    unique = []
    for name in tidy:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name}_{repeats[name]}" in taken:
            repeats[name] += 1
        unique.append(name if repeats[name] == 1 else f"{name}_{repeats[name]}")
        taken.add(unique[-1])
    return unique
