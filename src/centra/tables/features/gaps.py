"""Deal with cells that hold no number."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from centra.data.checks import row_dtype
from centra.data.memory.scratch import empty_beside, tiles
from centra.tables.remarks import Remarks, counted, data_rows, excerpt, listed

if TYPE_CHECKING:
    from centra.tables.reading import Table

POLICIES = ("median", "drop", "error")
_HOLDS_VALUE = re.compile(r"\d|∞|\binf(inity)?\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class CompleteRows:
    """The rows that can be given a cluster."""

    features: list[str]
    used: np.ndarray  # their positions in the table
    values: np.ndarray  # (used, features), without gaps
    n_filled: int  # cells that took a median


def check_policy(missing: str | None) -> None:
    if missing is not None and missing not in POLICIES:
        raise ValueError(f"missing must be one of {', '.join(POLICIES)}, not {missing!r}")


def check_numeric(table: Table, name: str) -> None:
    """Refuse a column of text or dates where numbers are needed."""
    if table.kinds[name] in ("text", "date"):
        cells = table.cells[name].drop_nulls().head(1000).to_list() or [""]
        example = next((cell for cell in cells if any(map(str.isalpha, str(cell)))), cells[0])
        kind = "text" if table.kinds[name] == "text" else "dates"
        raise ValueError(
            f'column "{name}" holds {kind}, such as {excerpt(str(example))}, where numbers are needed'
        )


def check_strays(table: Table, features: list[str], missing: str | None, remarks: Remarks) -> None:
    """Let text among a feature's numbers count as missing, unless that would lose a value unasked.

    "unknown" holds no value; "12k" and "inf" do, so they stop the job unless `missing` says what to do.
    """
    for name in (name for name in features if name in table.stray_counts):
        strays = [stray for stray in table.strays if stray.column == name]
        for stray in strays:
            if missing == "error" or (missing is None and _HOLDS_VALUE.search(stray.text)):
                fault = f'is in "{table.units[name]}", but not' if name in table.units else "holds text"
                raise ValueError(
                    f'column "{name}" {fault} in {stray.place} ({excerpt(stray.text)}); fix the cell, '
                    "or pass --missing median or --missing drop to count such cells as missing"
                )
        remarks.warnings.append(
            f'Counted text as missing in {counted(table.stray_counts[name], "cell")} of "{name}", '
            f"such as {excerpt(strays[0].text)} in {strays[0].place}."
        )


def complete_rows(
    values: np.ndarray, features: list[str], fill: np.ndarray | None, missing: str | None, remarks: Remarks
) -> CompleteRows:
    """Fill or drop the gaps (NaN) in `values`, which is neither changed nor, if it has none, copied.

    Without `fill`, the policy must be "drop" or "error".
    """
    if not any(np.isnan(tile.min()) for _, tile in tiles(values)):
        return CompleteRows(features, np.arange(len(values)), values, 0)
    gaps = np.concatenate([np.isnan(tile).sum(axis=1, dtype=np.int32) for _, tile in tiles(values)])
    if missing == "error":
        row = int(np.argmax(gaps > 0))
        column = np.isnan(values[row]).argmax()
        raise ValueError(
            f'column "{features[column]}" has no value in {data_rows([row])}; '
            f"fill the cell, or pass {'' if fill is None else '--missing median or '}--missing drop"
        )
    unusable = gaps > 0 if missing == "drop" else gaps == len(features)
    if unusable.any():
        remarks.warnings.append(
            f"Gave no cluster to {counted(int(unusable.sum()), 'row')} with "
            f"{'gaps' if missing == 'drop' else 'no values'} ({data_rows(np.flatnonzero(unusable))})."
        )
    kept, counts = _filled(values, ~unusable, fill)
    if counts.any():
        remarks.warnings.append(_describe_filling(counts, int(np.count_nonzero(gaps[~unusable])), features))
    return CompleteRows(features, np.flatnonzero(~unusable), kept, int(counts.sum()))


def _filled(values: np.ndarray, usable: np.ndarray, fill: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The usable rows, and how many cells of each column were filled."""
    kept = empty_beside(values, (int(usable.sum()), values.shape[1]), row_dtype(values.dtype))
    counts, first = np.zeros(values.shape[1], int), 0
    for place, tile in tiles(values):
        rows = tile[usable[place]]
        if fill is not None:
            gaps = np.isnan(rows)
            np.copyto(rows, fill, where=gaps)
            counts += gaps.sum(axis=0)
        kept[first : first + len(rows)] = rows
        first += len(rows)
    return kept, counts


def _describe_filling(counts: np.ndarray, n_rows: int, features: list[str]) -> str:
    worst = [f'{counts[j]:,} in "{features[j]}"' for j in np.argsort(-counts, kind="stable") if counts[j]]
    return (
        f"Filled {counted(int(counts.sum()), 'missing cell')} in {counted(n_rows, 'row')} "
        f"with the column's median ({listed(worst, 4)}). --missing drop leaves such rows out."
    )
