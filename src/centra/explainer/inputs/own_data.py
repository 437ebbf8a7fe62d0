"""A user's points: typed or named ones as they are, and tables prepared as `centra fit` prepares them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from centra.explainer.textbook.scene import MAX_FEATURES, MAX_POINTS, Point, check_points, parse_points
from centra.explainer.textbook.wording import counted, plain, series

if TYPE_CHECKING:
    from centra.tables.features.training import TrainingOptions
    from centra.tables.reading import Table

AS_GIVEN = "The points are taken as they are, without scaling."


@dataclass(frozen=True)
class Points:
    rows: Any  # (n_points, n_features), as lists or an array, ready to cluster
    names: Sequence[object] | None
    title: str = "Your points"
    note: str = AS_GIVEN
    axes: Sequence[str] = ()
    scale: Callable[[Any], Any] | None = None  # from the user's units to those of `rows`
    row_numbers: Sequence[int] | None = None  # where each point stood in its table, from 0
    decisions: Sequence[str] = ()
    warnings: Sequence[str] = ()


def gather_points(source: Any, names: Sequence[str] | None, table_options: dict[str, Any]) -> Points:
    if isinstance(source, str | os.PathLike) or hasattr(source, "shape"):
        return _from_table(source, names, dict(table_options))
    if table_options:
        raise ValueError(f"{', '.join(table_options)} cannot apply to typed points; give a file or a frame")
    if isinstance(source, Mapping):
        source, own_names = source.values(), list(source)
        rows = as_coordinates(source)
    else:
        rows, own_names = _from_sequence(source, "point")
    _check_names(names, len(rows))
    return Points(rows, own_names if names is None else list(names))


def as_coordinates(rows: Any, noun: str = "point") -> list[Point]:
    """Checked coordinates from rows of numbers, bare numbers (points on a line) or typed lines."""
    return _from_sequence(rows, noun)[0]


def _from_sequence(source: Any, noun: str) -> tuple[list[Point], Any]:
    try:
        rows = list(source)
    except TypeError:
        raise TypeError(f"the {noun}s must be a list of coordinates, not {type(source).__name__}") from None
    if all(isinstance(row, str) for row in rows):
        return parse_points(rows, noun)
    is_row = [hasattr(row, "__iter__") and not isinstance(row, str) for row in rows]
    return check_points((row if many else [row] for row, many in zip(rows, is_row, strict=True)), noun), None


def _check_names(names: Sequence[str] | None, n_points: int) -> None:
    if names is not None and len(names) != n_points:
        raise ValueError(f"got {counted(len(names), 'name')} for {counted(n_points, 'point')}")


def _from_table(source: Any, names: Any, options: dict[str, Any]) -> Points:
    import numpy as np

    from centra.tables.features.training import TrainingOptions, prepare
    from centra.tables.reading import parse_na, read_source, source_name
    from centra.tables.remarks import Remarks

    na, guess_codes = parse_na(options.pop("na", ()))
    chosen = {name: options.pop(name, None) for name in ("columns", "exclude", "scale", "missing")}
    remarks = Remarks()
    table = read_source(source, na, options, remarks)
    _check_names(names, table.cells.height)
    training = prepare(
        table, _for_lesson(table, TrainingOptions(**chosen, na=na, guess_codes=guess_codes)), remarks
    )
    features, scaling = [plain(name) for name in training.preparation.features], training.preparation.scaling
    used = training.rows.used
    names = table.cells[table.row_names].to_list() if names is None and table.row_names else names
    scaled = scaling.method != "none"
    how = f"after {scaling.method} scaling" if scaled else "without scaling"
    what = series(features, limit=5) if table.has_header else counted(len(features), "column")
    return Points(
        rows=training.scaled,
        names=None if names is None else [names[row] for row in used],
        title="Your points" if table.array is not None else plain(source_name(source)),
        note=" ".join([f"Clustered on {what}, {how}.", *map(plain, remarks.warnings)]),
        axes=[f"{name} (scaled)" if scaled else name for name in features] if table.has_header else (),
        scale=(lambda rows: scaling.apply(np.array(rows))) if scaled else None,
        row_numbers=used.tolist(),
        decisions=remarks.decisions,
        warnings=remarks.warnings,
    )


def _for_lesson(table: "Table", options: "TrainingOptions") -> "TrainingOptions":
    """Take a short list of points with one or two features literally: nothing scaled, filled or guessed."""
    from centra.tables.features.roles import label_by_name
    from centra.tables.features.training import prepare
    from centra.tables.remarks import Remarks

    if table.is_array:
        options = replace(options, missing=options.missing or "error")
    if table.cells.height > MAX_POINTS:
        return options
    numeric = [name for name, kind in table.kinds.items() if kind == "number" and name != table.row_names]
    numeric = [name for name in numeric if not label_by_name(name, table.numbers[name])]
    if options.columns is None and 0 < len(numeric) <= MAX_FEATURES:
        options = replace(options, columns=numeric)
    elif len(prepare(table, options, Remarks()).preparation.features) > MAX_FEATURES:
        return options
    return replace(
        options, scale=options.scale or "none", missing=options.missing or "error", guess_codes=False
    )
