"""Give new rows the clusters of a model."""

from typing import Any

import numpy as np

from centra.clustering import Clustering
from centra.data.memory.scratch import empty_beside, tiles
from centra.tables.column_names import find_columns, folded
from centra.tables.features import gaps
from centra.tables.features.preparation import Preparation, feature_matrix
from centra.tables.features.selection import choose_features
from centra.tables.reading import MissingValues, Table, parse_na, read_source, source_name, source_path
from centra.tables.remarks import Remarks, counted, quoted
from centra.tables.segments.assignment import Assignment, spread_over_rows
from centra.tables.segments.diagnostics import check_directions
from centra.tables.segments.novelty import far_rows


def assign(
    source: Any,
    clustering: Clustering,
    preparation: Preparation | None,
    *,
    missing: str | None = None,
    na: MissingValues = (),
    memory: float | str | None = None,
    **reading: Any,
) -> Assignment:
    """Assign each row of `source`. Without a preparation, the numbers are taken as they are."""
    gaps.check_policy(missing)
    remarks = Remarks()
    na, use_codes = parse_na(na)
    table = read_source(source, [*na, *(preparation.na if preparation else [])], reading, remarks, memory)
    if preparation is None:
        rows = _plain_rows(table, clustering.centers.shape[1], missing, remarks)
    else:
        rows = _prepared_rows(table, preparation, missing or preparation.missing, use_codes, remarks)
    if not len(rows.used):
        raise ValueError(f"no row of {source_name(source)} has the values that the model needs")

    points = preparation.scaling.apply(rows.values) if preparation else rows.values
    check_directions(points, rows.used, clustering.metric)
    labels, distances = clustering.nearest(points)
    far = far_rows(rows, distances, clustering, preparation, remarks)
    labels, distances = spread_over_rows(labels, distances, rows.used, table.cells.height)
    return Assignment(
        features=rows.features,
        labels=labels,
        distances=distances,
        used=rows.used,
        decisions=remarks.decisions,
        warnings=remarks.warnings,
        n_filled=rows.n_filled,
        table=table,
        source_path=source_path(source),
        far_rows=far,
    )


def _prepared_rows(
    table: Table, preparation: Preparation, missing: str | None, use_codes: bool, remarks: Remarks
) -> gaps.CompleteRows:
    columns = _match_columns(table, preparation, remarks)
    for feature, name in zip(preparation.features, columns, strict=True):
        gaps.check_numeric(table, name)
        _check_unit(name, table.units.get(name), preparation.units.get(feature), remarks)
    gaps.check_strays(table, columns, missing, remarks)
    values = feature_matrix(table, columns)
    for code in preparation.codes if use_codes else []:
        outside = (code < preparation.low) | (code > preparation.high)
        if count := sum(np.count_nonzero((tile == code) & outside) for _, tile in tiles(values)):
            blanked = empty_beside(values, values.shape, values.dtype)
            for place, tile in tiles(values):
                blanked[place] = np.where((tile == code) & outside, np.nan, tile)
            values = blanked
            remarks.warnings.append(
                f"Took {code:.15g} for missing in {counted(int(count), 'cell')}, as in training."
            )
    return gaps.complete_rows(values, columns, preparation.fill, missing, remarks)


def _check_unit(name: str, unit: str | None, trained: str | None, remarks: Remarks) -> None:
    if unit and trained and unit != trained:
        raise ValueError(
            f'column "{name}" is in "{unit}", but the model was fitted on "{trained}"; convert it'
        )
    if unit and not trained:
        remarks.warnings.append(f'Column "{name}" is in "{unit}"; check that the training data was too.')


def _match_columns(table: Table, preparation: Preparation, remarks: Remarks) -> list[str]:
    """The table's column for each feature: by name, or by position if the training data had no names."""
    features, width = preparation.features, preparation.n_unnamed_columns
    if width is not None and (table.has_header or table.cells.width != width):
        named_alike = set(map(folded, features)) <= set(map(folded, table.cells.columns))
        if not (table.has_header and named_alike):
            return _columns_in_order(table, len(features), remarks)
    try:
        return find_columns(features, table.cells.columns)
    except ValueError as error:
        raise ValueError(f"the table does not fit the model: {error}") from None


def _plain_rows(table: Table, n_features: int, missing: str | None, remarks: Remarks) -> gaps.CompleteRows:
    if missing == "median":
        raise ValueError("this model was fitted on a plain array and holds no medians; pass --missing drop")
    columns = _columns_in_order(table, n_features, remarks)
    gaps.check_strays(table, columns, missing or "error", remarks)
    return gaps.complete_rows(feature_matrix(table, columns), columns, None, missing or "error", remarks)


def _columns_in_order(table: Table, n_features: int, remarks: Remarks) -> list[str]:
    columns = table.numbers.columns
    if len(columns) > n_features:
        columns, _ = choose_features(table, table.cells.columns, remarks)
    if len(columns) != n_features:
        raise ValueError(
            f"the model has {counted(n_features, 'unnamed feature')}, "
            f"and the table has {counted(len(columns), 'column')} of measurements"
        )
    if table.has_header:
        remarks.decisions.append(
            f"The model has no column names, so it took {quoted(columns)} in that order."
        )
    return columns
