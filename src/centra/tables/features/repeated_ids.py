"""Recognise an ID that repeats, as a customer's does on each of their order lines, under any name."""

import numpy as np

from centra.tables.features import roles
from centra.tables.reading import Table
from centra.tables.reading.spelling import has_leading_zeros
from centra.tables.reading.streaming import HEAD_ROWS

LEADING_COLUMNS = 30  # IDs stand to the left, and comparing every pair of a wide table's columns is slow
MIN_DISTINCT = 20
MIN_COVERAGE = 0.9  # of the integers in its range; a measurement thins out towards its ends
LEAST_SERIAL = 1000  # numbering often starts here or above; few measurements fill such a range
MOST_AGREEMENT = 0.6  # between neighbouring keys; a band such as "20-24" follows an age more closely
MOST_CHANCE = 1e-6


def is_repeated_id(table: Table, name: str) -> bool:
    """Whether the column numbers groups of rows: it is shaped like an ID, and runs on or keys another."""
    position, column = table.cells.get_column_index(name), table.numbers[name]
    if position >= LEADING_COLUMNS or roles.names_a_quantity(name) or not roles.is_whole(column):
        return False
    n_distinct = column.drop_nulls().n_unique()
    if not MIN_DISTINCT <= n_distinct < column.count():
        return False
    low, high = roles.extremes(column)
    is_dense = n_distinct >= MIN_COVERAGE * (high - low + 1)
    if position == 0 and is_dense and (low >= LEAST_SERIAL or (low in (0, 1) and column.is_sorted())):
        return True
    has_one_length = position == 0 and low >= LEAST_SERIAL and len(f"{low:.0f}") == len(f"{high:.0f}")
    return (is_dense or has_one_length or has_leading_zeros(table.cells[name])) and _keys_a_column(
        table, name
    )


def _keys_a_column(table: Table, name: str) -> bool:
    """Whether rows of one value always agree in some other column, though not in all, as copies would."""
    keys = table.numbers[name].head(HEAD_ROWS).to_numpy()
    order = np.argsort(keys, kind="stable")[: np.count_nonzero(~np.isnan(keys))]
    same_key = np.diff(keys[order]) == 0
    if same_key.all() or not same_key.any():
        return False
    others = (other for other in table.cells.columns[:LEADING_COLUMNS] if other != name)
    steps = {other: np.diff(_comparable(table, other)[order]) for other in others}
    steady = [other for other, step in steps.items() if not step[same_key].any()]
    return len(steady) < len(steps) and any(
        _is_unrelated(steps[other][~same_key], int(same_key.sum()), other in table.numbers)
        for other in steady
    )


def _comparable(table: Table, name: str) -> np.ndarray:
    """The first rows as numbers that are equal where the cells are."""
    if name in table.numbers:
        return np.nan_to_num(table.numbers[name].head(HEAD_ROWS).to_numpy())
    cells = table.cells[name].head(HEAD_ROWS)
    return np.unique(list(map(str, cells.to_list())), return_inverse=True)[1]


def _is_unrelated(steps: np.ndarray, n_repeats: int, is_number: bool) -> bool:
    """Whether a column jumps about from key to key. One computed from a measurement follows it instead."""
    agreement = np.mean(steps == 0)
    turns = np.diff(np.sign(steps[steps != 0])) != 0
    jumps = not is_number or turns.sum() > len(turns) / 3
    return bool(agreement <= MOST_AGREEMENT and agreement**n_repeats < MOST_CHANCE and jumps)
