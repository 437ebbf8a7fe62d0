"""What a model remembers of its training table, in order to treat new rows alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from centra.data.memory.scratch import on_disk, tiles
from centra.data.threads import run_parallel
from centra.tables.features.gaps import check_policy
from centra.tables.features.scaling import DESCRIPTIONS, Scaling

if TYPE_CHECKING:
    from centra.tables.reading import Table

_OWN_ARRAYS = ("fill", "low", "high")
_SCALING_ARRAYS = ("offset", "spread", "log_unit")


@dataclass(frozen=True, eq=False)
class Preparation:
    """Everything between a table's cells and the points that are clustered. It treats each row on its own."""

    features: list[str]
    n_unnamed_columns: int | None  # the table's width if it had no header, so that names are only positions
    units: dict[str, str]  # of the features whose cells carried one
    na: list[str]  # cell values that the user called missing
    codes: list[float]  # missing-value codes that were found; they count outside low..high only
    missing: str | None  # the policy for gaps, if one was asked for
    fill: np.ndarray  # (features,), what a gap becomes
    low: np.ndarray  # (features,), the training range in the file's units
    high: np.ndarray
    scaling: Scaling

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays = {name: getattr(self, name) for name in _OWN_ARRAYS}
        arrays |= {name: getattr(self.scaling, name) for name in _SCALING_ARRAYS}
        section = {
            "features": self.features,
            "n_unnamed_columns": self.n_unnamed_columns,
            "units": self.units,
            "na": self.na,
            "codes": self.codes,
            "missing": self.missing,
            "scale": self.scaling.method,
        }
        return {f"feature_{name}": array for name, array in arrays.items()}, {"preparation": section}

    @classmethod
    def from_stored(cls, arrays: dict[str, np.ndarray], sections: dict[str, Any]) -> Preparation:
        section = sections["preparation"]
        features = [str(name) for name in section["features"]]
        vectors = {name: arrays[f"feature_{name}"].astype(float) for name in _OWN_ARRAYS + _SCALING_ARRAYS}
        for name, vector in vectors.items():
            if vector.shape != (len(features),) or not np.isfinite(vector).all():
                raise ValueError(f"feature_{name} does not hold one finite number per feature")
        if (
            section["scale"] not in DESCRIPTIONS
            or min(vectors["spread"].min(), vectors["log_unit"].min()) <= 0
        ):
            raise ValueError("its scaling is not valid")
        check_policy(section["missing"])
        return cls(
            features=features,
            n_unnamed_columns=section["n_unnamed_columns"],
            units=dict(section.get("units", {})),
            na=[str(value) for value in section["na"]],
            codes=[float(code) for code in section["codes"]],
            missing=section["missing"],
            scaling=Scaling(section["scale"], *(vectors.pop(name) for name in _SCALING_ARRAYS)),
            **vectors,
        )


def feature_matrix(table: Table, features: list[str]) -> np.ndarray:
    """The named columns as (rows, features), NaN where missing. A whole array is passed on uncopied."""
    if table.array is not None and features == table.numbers.columns:
        return table.array
    shape = table.cells.height, len(features)
    values = np.empty(shape, order="F") if table.batches is None else on_disk(shape, np.float64, "F")
    if table.array is not None:
        columns = [table.cells.get_column_index(name) for name in features]
        for place, tile in tiles(table.array):
            values[place] = tile[:, columns]
        return values

    def copy(at: int) -> None:
        name = features[at]
        values[:, at] = np.nan if table.kinds[name] == "empty" else table.numbers[name].to_numpy()

    run_parallel(copy, range(len(features)))
    return values


def column_ranges(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and greatest of each column, gaps aside."""
    ends = np.array([(np.fmin.reduce(tile), np.fmax.reduce(tile)) for _, tile in tiles(values)], float)
    return np.fmin.reduce(ends[:, 0]), np.fmax.reduce(ends[:, 1])
