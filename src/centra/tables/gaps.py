"""Deal with cells that hold no number."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from centra.tables.remarks import Remarks
from centra.tables.wording import counted, data_rows, listed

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
        cells = table.cells[name].drop_nulls().head(1000).to_list()
        example = next((cell for cell in cells if any(map(str.isalpha, str(cell)))), cells[0])
        kind = "text" if table.kinds[name] == "text" else "dates"
        raise ValueError(f'column "{name}" holds {kind}, such as "{example}", where numbers are needed')


def check_strays(table: Table, features: list[str], missing: str | None, remarks: Remarks) -> None:
    """Let text among a feature's numbers count as missing, unless that would lose a value unasked.

    "unknown" holds no value; "12k" and "inf" do, so they stop the job unless `missing` says what to do.
    """
    for name in (name for name in features if name in table.stray_counts):
        strays = [stray for stray in table.strays if stray.column == name]
        for stray in strays:
            if missing == "error" or (missing is None and _HOLDS_VALUE.search(stray.text)):
                raise ValueError(
                    f'column "{name}" holds text in {stray.place} ("{stray.text}"); fix the cell, or pass '
                    "--missing median or --missing drop to count such cells as missing"
                )
        remarks.warnings.append(
            f'Counted text as missing in {counted(table.stray_counts[name], "cell")} of "{name}", '
            f'such as "{strays[0].text}" in {strays[0].place}.'
        )


def complete_rows(
    values: np.ndarray, features: list[str], fill: np.ndarray | None, missing: str | None, remarks: Remarks
) -> CompleteRows:
    """Fill or drop the gaps (NaN) in `values`, which is neither changed nor, if it has none, copied.

    Without `fill`, the policy must be "drop" or "error".
    """
    if not np.isnan(values.min()):
        return CompleteRows(features, np.arange(len(values)), values, 0)
    gaps = np.isnan(values)
    if missing == "error":
        row, column = divmod(int(gaps.argmax()), len(features))
        raise ValueError(
            f'column "{features[column]}" has no value in {data_rows([row])}; '
            f"fill the cell, or pass {'' if fill is None else '--missing median or '}--missing drop"
        )
    unusable = gaps.any(axis=1) if missing == "drop" else gaps.all(axis=1)
    if unusable.any():
        remarks.warnings.append(
            f"Gave no cluster to {counted(int(unusable.sum()), 'row')} with "
            f"{'gaps' if missing == 'drop' else 'no values'} ({data_rows(np.flatnonzero(unusable))})."
        )
    values, gaps = values[~unusable], gaps[~unusable]
    if fill is not None and gaps.any():
        np.copyto(values, fill, where=gaps)
        remarks.warnings.append(_describe_filling(gaps, features))
    return CompleteRows(features, np.flatnonzero(~unusable), values, int(gaps.sum()))


def _describe_filling(gaps: np.ndarray, features: list[str]) -> str:
    counts, n_rows = gaps.sum(axis=0), int(gaps.any(axis=1).sum())
    worst = [f'{counts[j]:,} in "{features[j]}"' for j in np.argsort(-counts, kind="stable") if counts[j]]
    return (
        f"Filled {counted(int(counts.sum()), 'missing cell')} in {counted(n_rows, 'row')} "
        f"with the column's median ({listed(worst, 4)}). --missing drop leaves such rows out."
    )
