"""Find numbers such as -200 or 999 that stand for "not measured"."""

import re
from collections import defaultdict
from dataclasses import replace

import polars as pl

from centra.tables.features.roles import extremes
from centra.tables.reading import Table
from centra.tables.remarks import Remarks, counted, quoted

MIN_OTHER_CELLS = 10  # fewer say too little about a column's usual range
MIN_DISTINCT_FOR_SUSPECTS = 10
# The gap between a value and the rest of its column, as a share of the range of the rest, from which
# any value is far outside, and from which a suspect one (-1 among positives, 999) is.
FAR_GAP = 1.0
SUSPECT_GAP = 0.2


def blank_missing_codes(table: Table, names: list[str], remarks: Remarks) -> tuple[Table, list[float]]:
    """Return the table with missing-value codes made missing in the named columns, and those codes."""
    codes = []
    while found := _find_code(table, names):  # a survey may use 98 as well as 99
        code, columns = found
        n_cells = sum((table.numbers[name] == code).sum() for name in columns)
        remarks.warnings.append(
            f"Took {code:.15g} for a missing-value code: it lies far outside the other values, in "
            f"{counted(int(n_cells), 'cell')} of {counted(len(columns), 'column')}. --na none keeps it."
        )
        blanked = table.numbers.with_columns(table.numbers[name].replace(code, None) for name in columns)
        table = replace(table, numbers=blanked)
        codes.append(code)
    return table, codes


def warn_of_lone_codes(table: Table, features: list[str], remarks: Remarks) -> None:
    """Name a code-like value that only one column has, which is too little evidence to act on."""
    for value, names in _columns_by_extreme(table, features).items():
        columns = [table.numbers[name] for name in names if _is_nines(value)]
        # One 99 may well be a true maximum; one 9999 hardly.
        suspects = [column for column in columns if abs(value) >= 999 or (column == value).sum() > 1]
        if far := [column.name for column in suspects if _is_far(column, value)]:
            remarks.warnings.append(
                f"{value:.15g} lies far outside the other values of {quoted(far)}. "
                f"If it means missing, pass --na={value:.15g}."
            )


def _find_code(table: Table, names: list[str]) -> tuple[float, list[str]] | None:
    for value, holders in _columns_by_extreme(table, names).items():
        if len(holders) < 2:
            continue
        columns = [table.numbers[name] for name in holders]
        far = [column for column in columns if _is_far(column, value)]
        if sum(_is_nines(value) or (column == value).sum() > 1 for column in far) >= 2:
            return value, [column.name for column in columns if _stands_apart(column, value)]
    return None


def _columns_by_extreme(table: Table, names: list[str]) -> dict[float, list[str]]:
    """The columns in which each value is the least or the greatest."""
    holders = defaultdict(list)
    for name in (name for name in names if table.kinds[name] == "number"):
        for value in dict.fromkeys(extremes(table.numbers[name])):
            if value:  # an empty column has None, and zero is too often a true amount
                holders[value].append(name)
    return holders


def _is_far(column: pl.Series, value: float) -> bool:
    rest = column.filter(column != value)
    if len(rest) < MIN_OTHER_CELLS or (gap := _gap(rest, value)) < SUSPECT_GAP:
        return False
    if _is_nines(value) or _is_only_negative(rest, value):
        return rest.n_unique() >= (2 if gap >= FAR_GAP * 2 else MIN_DISTINCT_FOR_SUSPECTS)
    return gap >= FAR_GAP and rest.n_unique() > 2


def _stands_apart(column: pl.Series, value: float) -> bool:
    """Whether a known code is one in this column too, and not just where its true values end."""
    rest = column.filter(column != value)
    return rest.is_empty() or _is_only_negative(rest, value) or _gap(rest, value) >= SUSPECT_GAP


def _gap(rest: pl.Series, value: float) -> float:
    low, high = extremes(rest)
    return max(low - value, value - high) / (high - low) if high > low else float("inf")


def _is_only_negative(rest: pl.Series, value: float) -> bool:
    return value < 0 <= extremes(rest)[0]


def _is_nines(value: float) -> bool:
    return re.fullmatch(r"-9+(\.9+)?|99+(\.9+)?", f"{value:.15g}") is not None
