"""From a table to the points to cluster, and to the `Preparation` that repeats the same for new rows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from centra.data.memory.scratch import tiles
from centra.tables.column_names import find_columns, split_names
from centra.tables.features import gaps
from centra.tables.features.missing_codes import blank_missing_codes, warn_of_lone_codes
from centra.tables.features.preparation import Preparation, column_ranges, feature_matrix
from centra.tables.features.scaling import DESCRIPTIONS, Scaling
from centra.tables.features.selection import choose_features, warn_of_serial_dates
from centra.tables.reading import Table
from centra.tables.remarks import Remarks, data_rows


@dataclass(frozen=True)
class TrainingOptions:
    """The user's word on each step; None leaves the step to decide."""

    columns: str | Iterable[str] | None = None
    exclude: str | Iterable[str] | None = None
    weights: str | None = None
    scale: str | None = None
    missing: str | None = None
    na: tuple[str, ...] = ()
    guess_codes: bool = True
    metric: str = "euclidean"

    def __post_init__(self) -> None:
        gaps.check_policy(self.missing)
        if self.scale is not None and self.scale not in DESCRIPTIONS:
            raise ValueError(f"scale must be one of {', '.join(DESCRIPTIONS)}, not {self.scale!r}")
        if not isinstance(self.weights, str | None):
            raise TypeError(f"weights must be the name of a column, not a {type(self.weights).__name__}")


@dataclass(frozen=True, eq=False)
class TrainingSet:
    preparation: Preparation
    rows: gaps.CompleteRows
    scaled: np.ndarray  # (used, features)
    weights: np.ndarray | None  # (used,)
    left_out: dict[str, str]  # column to reason


def prepare(table: Table, options: TrainingOptions, remarks: Remarks) -> TrainingSet:
    """Choose features, deal with gaps and scale, noting each decision in `remarks`."""
    table, features, left_out, codes = _select(table, options, remarks)
    values = feature_matrix(table, features)
    fill = _typical_values(table, features, values)
    rows = gaps.complete_rows(values, features, fill, options.missing, remarks)
    if not len(rows.used):
        raise ValueError("every row has a gap; pass --missing median, or --exclude the emptiest columns")
    weights = _row_weights(table, options.weights, rows.used, remarks) if options.weights else None
    scaling = Scaling.learn(_scale(table, options, remarks), rows.values, weights)
    low, high = column_ranges(values)
    preparation = Preparation(
        features=features,
        n_unnamed_columns=None if table.has_header else table.cells.width,
        units={name: table.units[name] for name in features if name in table.units},
        na=list(options.na),
        codes=codes,
        missing=options.missing,
        fill=fill,
        low=low,
        high=high,
        scaling=scaling,
    )
    return TrainingSet(preparation, rows, scaling.apply(rows.values), weights, left_out)


def _select(
    table: Table, options: TrainingOptions, remarks: Remarks
) -> tuple[Table, list[str], dict[str, str], list[float]]:
    """The table with its missing-value codes blanked, the features, the columns left out, and those codes."""
    candidates = _candidates(table, options)
    codes: list[float] = []
    if options.guess_codes and not table.is_array:
        table, codes = blank_missing_codes(table, candidates, remarks)
    if options.columns is None:
        features, left_out = choose_features(table, candidates, remarks)
    else:
        features, left_out = [_require_numbers(table, name) for name in candidates], {}
    if options.guess_codes and not table.is_array:
        warn_of_lone_codes(table, features, remarks)
    if not table.is_array:
        warn_of_serial_dates(table, features, remarks)
    gaps.check_strays(table, features, options.missing, remarks)
    return table, features, left_out, codes


def _candidates(table: Table, options: TrainingOptions) -> list[str]:
    """The columns that the options leave open, in file order."""
    names = table.cells.columns

    def find(wanted: str | Iterable[str] | None) -> set[str]:
        return set() if wanted is None else set(find_columns(split_names(wanted, names), names))

    allowed = set(names) if options.columns is None else find(options.columns)
    allowed -= find(options.exclude) | find(options.weights)
    if not allowed:
        raise ValueError("--columns, --exclude and --weights leave no column to cluster on")
    return [name for name in names if name in allowed]


def _require_numbers(table: Table, name: str) -> str:
    gaps.check_numeric(table, name)
    if table.kinds[name] == "empty" or not table.numbers[name].count():
        raise ValueError(f'column "{name}" is empty')
    return name


def _typical_values(table: Table, features: list[str], values: np.ndarray) -> np.ndarray:
    """Column medians. An array without gaps settles for means, as sorting it could outlast the fit."""
    if table.array is None:
        return np.array([table.numbers[name].median() for name in features], dtype=float)
    if values is table.array:
        means = np.sum([tile.sum(axis=0, dtype=float) for _, tile in tiles(values)], axis=0) / len(values)
        if np.isfinite(means).all():
            return means
    return np.array([np.nanmedian(column.astype(float)) for column in values.T])


def _row_weights(table: Table, wanted: str, used: np.ndarray, remarks: Remarks) -> np.ndarray:
    name = _require_numbers(table, find_columns([wanted], table.cells.columns)[0])
    weights = feature_matrix(table, [name])[used, 0].astype(float)
    if len(bad := used[~(weights >= 0)]):
        raise ValueError(f'the weight in column "{name}" is missing or negative in {data_rows(bad)}')
    if not weights.any():
        raise ValueError(f'every weight in column "{name}" is zero')
    remarks.decisions.append(f'Weighted each row by "{name}"; sizes still count rows.')
    return weights


def _scale(table: Table, options: TrainingOptions, remarks: Remarks) -> str:
    # Centring would turn the very directions that the cosine compares.
    scale = options.scale or ("none" if table.is_array or options.metric == "cosine" else "standard")
    remarks.decisions.append(DESCRIPTIONS[scale] + ("" if options.scale else " --scale chooses otherwise."))
    return scale
