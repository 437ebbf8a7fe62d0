"""Choose the columns to cluster on, with a reason for each one that is left out."""

from collections import defaultdict
from collections.abc import Collection

from centra.tables.features import roles
from centra.tables.features.repeated_ids import is_repeated_id
from centra.tables.reading import Table
from centra.tables.remarks import Remarks, counted, excerpt, quoted

MAX_EMPTY_SHARE = 2 / 3  # beyond this, a column would be mostly its own median
MAX_STRAY_SHARE = 0.05  # beyond this, text is part of the column, as in ticket numbers
MAX_TYPING_SLIPS = 3  # this many stray cells may be slips in however short a table

_NOT_NUMBERS = {"text": "text", "date": "a date", "empty": "empty"}
_MIXED = "numbers mixed with text"


def choose_features(
    table: Table, candidates: list[str], remarks: Remarks
) -> tuple[list[str], dict[str, str]]:
    """Return the candidates that measure something, and why each other one was left out."""
    left_out = {name: reason for name in candidates if (reason := _plain_reason(table, name))}
    if not table.is_array:
        left_out |= _guessed_reasons(table, [name for name in candidates if name not in left_out], remarks)
    left_out = {name: left_out[name] for name in candidates if name in left_out}
    features = [name for name in candidates if name not in left_out]
    if not features:
        reasons = f" ({_describe(left_out)})" if left_out else ""
        raise ValueError(f"no column is left to cluster on{reasons}; name numeric ones with --columns")
    if left_out:
        remarks.decisions.append(f"Left out {_describe(left_out)}. --columns chooses otherwise.")
    if mixed := [name for name, reason in left_out.items() if reason == _MIXED]:
        example = next(stray for stray in table.strays if stray.column == mixed[0])
        remarks.warnings.append(
            f"Left out {quoted(mixed)} for mixing numbers with text, such as {excerpt(example.text)} in "
            f"{example.place}. Fix the cells, or name the column in --columns and pass --missing median."
        )
    return features, left_out


def warn_of_serial_dates(table: Table, features: list[str], remarks: Remarks) -> None:
    if dates := [name for name in features if roles.may_be_serial_dates(name, table.numbers[name])]:
        remarks.warnings.append(
            f"The numbers in {quoted(dates)} could be a spreadsheet's dates. If they are, pass --exclude."
        )


def _plain_reason(table: Table, name: str) -> str | None:
    """A reason that holds whatever the other columns are."""
    if name == table.row_names:
        return "names the rows"
    if table.kinds[name] in _NOT_NUMBERS:
        return _NOT_NUMBERS[table.kinds[name]]
    column = table.numbers[name]
    if column.count() == 0:
        return "empty"
    if table.is_array:
        return None
    if name.startswith("distance") and name.replace("distance", "cluster") in _column_before(table, name):
        return "from an earlier clustering"
    if label := roles.label_by_name(name, column):
        return label
    if table.stray_counts.get(name, 0) > max(MAX_TYPING_SLIPS, MAX_STRAY_SHARE * len(column)):
        return _MIXED
    return None


def _column_before(table: Table, name: str) -> list[str]:
    position = table.cells.get_column_index(name)
    return table.cells.columns[position - 1 : position]


def _guessed_reasons(table: Table, names: list[str], remarks: Remarks) -> dict[str, str]:
    """Reasons read from the values. They give way where they would leave nothing to cluster."""
    reasons = {name: reason for name in names if (reason := _unusable(table, name, len(names)))}
    rest = [name for name in names if name not in reasons]
    if not rest:
        return {}
    codes = [name for name in rest if roles.looks_like_codes(name, table.numbers[name])]
    if codes and _mostly_small_integers(table, rest):
        remarks.decisions.append(
            f"Kept {counted(len(codes), 'column')} of a few small integers, as most of the table is "
            "like that. --exclude leaves out any that are codes."
        )
        return reasons
    for name in codes:
        reasons[name] = f"a code with {table.numbers[name].drop_nulls().n_unique()} values"
    return reasons


def _unusable(table: Table, name: str, n_numeric: int) -> str | None:
    column = table.numbers[name]
    if column.null_count() > MAX_EMPTY_SHARE * len(column):
        return f"{column.null_count() * 100 // len(column)}% empty"
    if column.min() == column.max():
        return "constant"
    # With a single column beside it, a short run of 1, 2, 3 is more likely a coordinate.
    is_first = table.cells.get_column_index(name) == 0 and n_numeric > 2
    is_id = roles.looks_like_id(name, column, table.cells[name], is_first) or is_repeated_id(table, name)
    return "an ID" if is_id else None


def _mostly_small_integers(table: Table, names: Collection[str]) -> bool:
    return sum(roles.is_small_integers(table.numbers[name]) for name in names) > len(names) / 2


def _describe(left_out: dict[str, str]) -> str:
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    return "; ".join(f"{quoted(names)}: {reason}" for reason, names in by_reason.items())
